"""What to try in an open case, the cheapest first."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal as OneOf
from typing import TypeAlias

from verify.kernel.branch import Clause, Literal
from verify.language.terms import Num, Term
from verify.search import handover
from verify.search.arithmetic import elimination, nonlinear, rows
from verify.search.arithmetic.laurent import Poly
from verify.search.arithmetic.linear import Linear
from verify.search.arithmetic.products import Products
from verify.search.arithmetic.rows import Conflict, Row
from verify.search.atoms import integers
from verify.search.atoms.catalogue import Catalogue, Tier
from verify.search.atoms.equality import Equalities, trichotomy
from verify.search.atoms.hints import Hint
from verify.search.case import is_comparison, parts_of
from verify.search.deadline import Deadline
from verify.search.splitting import Decide, Imply, Move, Tree

Effort: TypeAlias = OneOf["quick", "normal", "full"]
Stage: TypeAlias = Callable[[], Move | None]

# The number of products in one linear programme. Only the last two need floating point.
GUARD, FEW, SOME, MANY, MOST = 12, 30, 120, 700, 4000
# A search that needs more splits than this is lost, whatever time is left.
MAX_SPLITS: dict[Effort, int] = {"quick": 60, "normal": 600, "full": 20_000}
# How far from the goal a decision counts as being, when products are priced.
DECISION_PRICE = 3
# Branching on fractional values need not end.
MAX_BRANCHINGS = 24
MAX_REFINEMENTS = 24

# A move that changes nothing but lets the tree take in new hints.
_AGAIN = Imply(())


class Strategy:
    """The routine steps are tried in every case. The `stages` are passed once on each path."""

    def __init__(self, tree: Tree, catalogue: Catalogue, effort: Effort, deadline: Deadline):
        self.tree, self.catalogue, self.effort, self.deadline = tree, catalogue, effort, deadline
        self._pending: list[Literal] = []
        self._branchings = self._refinements = 0
        self._routine: list[Stage] = [
            self._linear,
            self._signs,
            self._pending_guard,
            self._basic_facts,
            partial(self._release, 0),
            self._violated_clause,
            self._congruences,
            partial(self._release, GUARD),
        ]
        self._stages = list(self._plan())

    def _plan(self) -> Iterator[Stage]:
        full = self.effort == "full"
        yield partial(self._products, FEW)
        yield partial(self._facts, Tier.LAWS)
        yield self._branch_on_integers
        yield partial(self._products, FEW)
        if self.effort == "quick":
            return
        yield partial(self._commit, Tier.BASIC)
        yield partial(self._products, SOME)
        if full:
            yield partial(self._semidefinite, 0.3, vectors_only=True)
        yield partial(self._facts, Tier.BOUNDS)
        yield self._split_on_factors
        yield partial(self._products, SOME)
        yield self._suppose_congruences
        yield partial(self._commit, Tier.BOUNDS)
        yield partial(self._products, MANY if full else SOME)
        if full:
            yield partial(self._semidefinite, 0.4, vectors_only=False)
            yield partial(self._facts, Tier.SHARP)
            yield self._refine
            yield partial(self._products, MANY)
            yield partial(self._commit, Tier.SHARP)
            yield self._split_on_signs
            yield partial(self._products, MOST)
            yield partial(self._semidefinite, 0.9, vectors_only=False)

    def choose(self) -> Move | None:
        tree = self.tree
        for step in self._routine:
            if self.deadline.passed or tree.splits > MAX_SPLITS[self.effort]:
                return None
            if (move := step()) is not None:
                return move
        while tree.node.stage < len(self._stages) and not self.deadline.passed:
            if (move := self._stages[tree.node.stage]()) is not None:
                return move
            tree.node = replace(tree.node, stage=tree.node.stage + 1)
        return None

    def _tell(self, hints: Sequence[Hint]) -> Move | None:
        return _AGAIN if self.tree.tell(hints) else None

    def _conflict(self, linear: Linear, absurd: Row | None) -> Conflict | None:
        return None if absurd is None else rows.conclude(linear.algebra, absurd, linear.nonzero)

    def _linear(self) -> Move | None:
        linear = self.tree.node.linear
        return self._conflict(linear, linear.absurd or elimination.identities(linear))

    def _signs(self) -> Move | None:
        linear = self.tree.node.linear
        while linear.find_signs():
            pass
        return self._conflict(linear, linear.absurd)

    def _basic_facts(self) -> Move | None:
        node = self.tree.node
        unequal = [trichotomy(row.literal[0]) for row in node.linear.unequal if row.literal]
        cuts = integers.cuts(self.catalogue.inventory, node.case, node.linear)
        return self._tell([*self.catalogue.hints(Tier.BASIC), *unequal, *cuts])

    def _facts(self, tier: Tier) -> Move | None:
        move = self._tell(self.catalogue.hints(tier))
        if move is not None:
            self.tree.node = replace(self.tree.node, probed=frozenset())
        return move

    def _congruences(self) -> Move | None:
        node = self.tree.node
        return self._tell([*Equalities(self.catalogue.inventory, node.case, node.linear).hints()])

    def _suppose_congruences(self) -> Move | None:
        """Arguments may be equal for reasons that only the whole search can find."""
        node = self.tree.node
        return self._tell(self.catalogue.supposed_congruences(node.case, node.linear))

    def _release(self, size: int) -> Move | None:
        """Settle the guards of implications, where at most `size` products show that they hold."""
        return self._release_from([clause for clause, _ in self.tree.node.case.clauses], size)

    def _release_from(self, clauses: Sequence[Clause], size: int) -> Move | None:
        tree, refuted = self.tree, dict[Literal, Conflict]()
        for clause in clauses:
            all(self._refutes(literal, size, refuted) for literal in clause[:-1])
        implied = []
        for (formula, truth), conflict in refuted.items():
            if (closed := tree.closing(conflict, (formula, truth))) is not None:
                implied.append(((formula, not truth), closed))
            else:
                tree.conflicts.append(conflict)
                self._pending.append((formula, truth))
        return Imply(implied) if implied else self._pending_guard()

    def _pending_guard(self) -> Move | None:
        """A guard whose proof divides by something doubtful takes a case of its own."""
        while self._pending:
            if self.tree.node.case.holds(*(literal := self._pending.pop())) is None:
                return Decide(literal)
        return None

    def _refutes(self, literal: Literal, size: int, refuted: dict[Literal, Conflict]) -> bool:
        tree = self.tree
        if (known := tree.node.case.holds(*literal)) is not None:
            return not known[0]
        if (compound := parts_of(*literal)) is not None:
            needs_all, parts = compound
            return (any if needs_all else all)(self._refutes(part, size, refuted) for part in parts)
        untried = (literal, size) not in tree.node.probed and not self.deadline.passed
        if untried and is_comparison(literal[0]):
            tree.node = replace(tree.node, probed=tree.node.probed | {(literal, size)})
            if (conflict := self._probe(literal, size)) is not None:
                refuted[literal] = conflict
        return literal in refuted

    def _probe(self, literal: Literal, size: int) -> Conflict | None:
        linear = self.tree.node.linear
        if (
            not size
            and literal[0].name == "le"
            and self._guess(*literal)
            and linear.knows(literal[0])
        ):
            return None
        linear = linear.extended([literal])
        row = linear.stated.get(literal[0])
        if row is None or linear.absurd is not None:
            return self._conflict(linear, linear.absurd)
        if literal[0].name == "eq" and not literal[1]:
            return self._conflict(linear, elimination.identity(linear, row))
        absurd = nonlinear.by_factors(linear, row)
        if size and absurd is None and linear.is_nonlinear_in(row.poly):
            absurd = Products(linear, {row: 0}, aside=False).refute(size)
        return self._conflict(linear, absurd)

    def _guess(self, formula: Term, truth: bool) -> bool:
        """Whether a literal holds at the point of the linear programme. Predicates fail there."""
        node = self.tree.node
        if (known := node.case.holds(formula, truth)) is not None:
            return known[0]
        if (compound := parts_of(formula, truth)) is not None:
            return (all if compound[0] else any)(self._guess(*part) for part in compound[1])
        return bool(is_comparison(formula) and node.linear.guess(formula)) == truth

    def _violated_clause(self) -> Move | None:
        node = self.tree.node
        for clause, reasons in sorted(node.case.clauses, key=lambda c: not c[1] & node.central):
            if not any(self._guess(*literal) for literal in clause):
                move = self._release_from([clause], GUARD)
                return move or Decide(next(node.case.open_atoms(clause[0])), reasons)
        return None

    def _commit(self, tier: Tier) -> Move | None:
        """Products may break a clause that holds at the point, so it is split all the same."""
        node = self.tree.node
        later = sum(bit for hint, bit in self.tree.hints if self.catalogue.tier_of(hint) > tier)
        for clause, reasons in node.case.clauses:
            if not reasons & later:
                atoms = [atom for literal in clause for atom in node.case.open_atoms(literal)]
                return Decide(next((a for a in atoms if self._guess(*a)), atoms[0]), reasons)
        return None

    def _focus(self) -> dict[Row, int]:
        node = self.tree.node
        return {
            row: 0 if reasons & node.central else DECISION_PRICE
            for formula, row in node.linear.stated.items()
            if (reasons := node.case.truth[formula][1]) & (node.central | node.decided)
            and row not in node.linear.unequal
        }

    def _products(self, size: int) -> Move | None:
        linear = self.tree.node.linear
        if linear.searched >= size or not linear.is_nonlinear_in():
            return None
        linear.searched = size
        return self._conflict(linear, nonlinear.refute(linear, self._focus(), size, self.deadline))

    def _split_on_factors(self) -> Move | None:
        linear = self.tree.node.linear
        central = [row for row, price in self._focus().items() if not price]
        return self._split_at_zero([f for row in central for f in nonlinear.factors(linear, row)])

    def _split_on_signs(self) -> Move | None:
        """A monomial can multiply an inequality only once its sign is known."""
        linear = self.tree.node.linear
        central = [row for row, price in self._focus().items() if not price]
        return self._split_at_zero(nonlinear.unsigned_atoms(linear, central))

    def _split_at_zero(self, polys: Sequence[Poly]) -> Move | None:
        node = self.tree.node
        for poly in polys:
            if nonlinear.signed(node.linear, poly) is None:
                formula = Num(0) <= node.linear.algebra.term(poly)
                if node.case.holds(formula) is None:
                    return Decide((formula, False), node.central)
        return None

    def _branch_on_integers(self) -> Move | None:
        node = self.tree.node
        if self._branchings >= MAX_BRANCHINGS:
            return None
        move = self._tell([*integers.branchings(self.catalogue.inventory, node.case, node.linear)])
        self._branchings += move is not None
        return move

    def _refine(self) -> Move | None:
        if self._refinements >= MAX_REFINEMENTS:
            return None
        move = self._tell(self.catalogue.refinements(self.tree.node.linear))
        self._refinements += move is not None
        return move

    def _semidefinite(self, share: float, *, vectors_only: bool) -> Move | None:
        linear = self.tree.node.linear
        if not linear.is_nonlinear_in() and not linear.has_vectors:
            return None
        if vectors_only and not linear.has_vectors:
            return None
        return handover.semidefinite(self.tree.node, self.deadline.share(share))
