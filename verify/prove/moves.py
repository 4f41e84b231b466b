"""What to try in an open case, the cheapest first."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal, TypeAlias

from verify.deadline import Deadline
from verify.logic.terms import Num, Term, is_op
from verify.prove import handover
from verify.prove.arithmetic import elimination, nonlinear, rows
from verify.prove.arithmetic.laurent import Poly, atoms_of, degree
from verify.prove.arithmetic.rows import Conflict, Row
from verify.prove.atoms import integers
from verify.prove.atoms.catalogue import Catalogue, Tier
from verify.prove.atoms.equality import Equalities, trichotomy
from verify.prove.atoms.hints import Hint
from verify.prove.case import Reasons, is_comparison, parts_of
from verify.prove.guards import Guards
from verify.prove.splitting import GOAL, Decide, Imply, Move, Tree

Effort: TypeAlias = Literal["quick", "normal", "full", "squares"]
Stage: TypeAlias = Callable[[], Move | None]

# The number of products in one linear programme. Only the last two need floating point.
FEW, SOME, MANY, MOST = 30, 120, 600, 2500
# A search that needs more splits than this is lost, whatever time is left.
MAX_SPLITS: dict[Effort, int] = {"quick": 60, "normal": 600, "full": 20_000, "squares": 60}
# How far from the goal a linear decision or consequence counts as being, when products are priced.
DECISION_PRICE = 3
# Neither branching on fractional values nor adding tangents need ever end.
MAX_BRANCHINGS = 24
MAX_REFINEMENTS = 24
# The bounds on these symbols have high degree, so sums of squares are only tried for few atoms.
CURVED, MAX_CURVED_ATOMS = ("exp", "log", "pow"), 4
# Shares of the time left for a semidefinite search. On vectors it only runs long when it is
# about to succeed.
NUMBERS_SHARE, VECTORS_SHARE, LAST_SHARE = 0.35, 0.7, 0.95

# A move that changes nothing but lets the tree take in new hints.
_AGAIN = Imply(())


class Moves:
    """The routine steps are tried in every case. The stages are passed once on each path.

    Cases are split early only where the problem itself has them. Splitting on the guards of lemmas
    comes late, since a proof that leans on such a split has to be found again in its other half.
    """

    def __init__(self, tree: Tree, catalogue: Catalogue, effort: Effort, deadline: Deadline):
        self.tree, self.catalogue, self.effort, self.deadline = tree, catalogue, effort, deadline
        self._branchings = self._refinements = 0
        self._handed_over: set[frozenset[Row]] = set()
        self._guards = Guards(tree, deadline)
        self._routine: list[Stage] = [
            self._linear,
            self._signs,
            self._guards.pending,
            self._basic_facts,
            self._guards.linearly,
            partial(self._violated_clause, any_clause=False),
            self._congruences,
            self._guards.by_products,
        ]
        self._stages = list(self._plan())

    def _plan(self) -> Iterator[Stage]:
        if self.effort == "squares":
            yield self._commit
            yield partial(self._semidefinite, LAST_SHARE, for_vectors=None)
            return
        any_violated = partial(self._violated_clause, any_clause=True)
        yield partial(self._products, FEW)
        yield partial(self._facts, Tier.LAWS)
        yield self._branch_on_integers
        yield partial(self._products, FEW)
        if self.effort == "quick":
            yield any_violated
            return
        yield partial(self._products, SOME)
        yield self._commit
        yield partial(self._products, SOME)
        if self.effort == "full":
            yield partial(self._semidefinite, VECTORS_SHARE, for_vectors=True)
        yield partial(self._facts, Tier.BOUNDS)
        yield partial(self._products, FEW)
        yield partial(self._products, SOME)
        if self.effort == "full":
            if any(map(self.catalogue.inventory.named, CURVED)):
                yield partial(self._products, MANY)
            yield partial(self._facts, Tier.SHARP)
            yield partial(self._products, SOME)
        yield self._split_on_factors
        yield self._suppose_congruences
        yield any_violated
        yield self._commit
        yield partial(self._products, SOME)
        if self.effort == "full":
            yield partial(self._products, MANY)
            yield partial(self._semidefinite, NUMBERS_SHARE, for_vectors=False)
            yield self._refine
            yield self._split_on_signs
            yield any_violated
            yield partial(self._products, SOME)
            yield partial(self._products, MANY)
            yield partial(self._semidefinite, LAST_SHARE, for_vectors=None)
            yield partial(self._products, MOST)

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

    def _tell(self, hints: Iterable[Hint]) -> Move | None:
        return _AGAIN if self.tree.tell(list(hints)) else None

    def _conflict(self, absurd: Row | None) -> Conflict | None:
        linear = self.tree.node.linear
        return None if absurd is None else rows.conclude(linear.algebra, absurd, linear.nonzero)

    def _linear(self) -> Move | None:
        linear = self.tree.node.linear
        return self._conflict(linear.absurd or elimination.identities(linear))

    def _signs(self) -> Move | None:
        linear = self.tree.node.linear
        while linear.find_signs(self.deadline):
            pass
        return self._conflict(linear.absurd)

    def _basic_facts(self) -> Move | None:
        node = self.tree.node
        unequal = [row.literal[0] for row in node.linear.unequal if row.literal]
        live = node.central | node.decided
        orders = [
            replace(trichotomy(e), has_cases=bool(node.case.truth[e][1] & live)) for e in unequal
        ]
        cuts = integers.cuts(self.catalogue.inventory, node.case, node.linear)
        return self._tell([*self.catalogue.hints(Tier.BASIC), *orders, *cuts])

    def _facts(self, tier: Tier) -> Move | None:
        if (move := self._tell(self.catalogue.hints(tier))) is not None:
            self.tree.node = replace(self.tree.node, probed=frozenset())
        return move

    def _congruences(self) -> Move | None:
        node = self.tree.node
        return self._tell(Equalities(self.catalogue.inventory, node.case, node.linear).hints())

    def _suppose_congruences(self) -> Move | None:
        """Arguments may be equal for reasons that only the whole search can find."""
        node = self.tree.node
        return self._tell(self.catalogue.supposed_congruences(node.case, node.linear))

    def _guess(self, formula: Term, truth: bool) -> bool:
        """Whether a literal holds at the point of the linear programme. Predicates fail there."""
        node = self.tree.node
        if (known := node.case.holds(formula, truth)) is not None:
            return known[0]
        if (compound := parts_of(formula, truth)) is not None:
            return (all if compound[0] else any)(self._guess(*part) for part in compound[1])
        return bool(is_comparison(formula) and node.linear.guess(formula)) == truth

    def _violated_clause(self, *, any_clause: bool) -> Move | None:
        node, skipped = self.tree.node, 0 if any_clause else self.tree.conditional
        for clause, reasons in sorted(node.case.clauses, key=lambda c: not c[1] & node.central):
            if not reasons & skipped and not any(self._guess(*literal) for literal in clause):
                move = self._guards.by_products([(clause, reasons)])
                return move or Decide(next(node.case.open_atoms(clause[0])), reasons)
        return None

    def _commit(self) -> Move | None:
        """Products may break a clause that holds at the point, so it is split all the same."""
        node = self.tree.node
        for clause, reasons in node.case.clauses:
            if not reasons & self.tree.conditional:
                formula, _ = next(node.case.open_atoms(clause[0]))
                return Decide((formula, self._guess(formula, True)), reasons)
        return None

    def _focus(self) -> dict[Row, int]:
        """The rows that come from the goal or a decision, with their distance from the goal."""
        node, prices = self.tree.node, dict[Row, int]()
        for row in self._resting_on(node.decided):
            prices[row] = DECISION_PRICE if all(degree(m) <= 1 for m in row.poly) else 0
        return prices | dict.fromkeys(self._resting_on(node.central), 0)

    def _resting_on(self, reasons: Reasons) -> list[Row]:
        case, linear = self.tree.node.case, self.tree.node.linear
        stated = linear.stated.items()
        return [
            row for f, row in stated if case.truth[f][1] & reasons and row not in linear.unequal
        ]

    def _products(self, size: int) -> Move | None:
        linear = self.tree.node.linear
        if linear.searched >= size or not linear.is_nonlinear():
            return None
        linear.searched = size
        return self._conflict(nonlinear.refute(linear, self._focus(), size, self.deadline))

    def _split_on_factors(self) -> Move | None:
        linear = self.tree.node.linear
        return self._split_at_zero(
            [
                f
                for row in self._resting_on(self.tree.node.central)
                for f in nonlinear.factors(linear, row)
            ]
        )

    def _split_on_signs(self) -> Move | None:
        """A monomial can multiply an inequality only once its sign is known, and a power, a root or
        a norm is easier to handle once its argument is zero or positive."""
        node = self.tree.node
        for edge in self.catalogue.edges():
            if node.case.holds(edge) is None:
                return Decide((edge, True), node.central)
        unsigned = nonlinear.unsigned_atoms(node.linear, self._resting_on(self.tree.node.central))
        return self._split_at_zero(
            [*unsigned, *nonlinear.differences(node.linear, self._resting_on(GOAL))]
        )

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
        move = self._tell(integers.branchings(self.catalogue.inventory, node.case, node.linear))
        self._branchings += move is not None
        return move

    def _refine(self) -> Move | None:
        if self._refinements >= MAX_REFINEMENTS:
            return None
        move = self._violated_clause(any_clause=True)
        if move is None and (move := self._tell(self.catalogue.refinements(self.tree.node.linear))):
            self._refinements += 1
        return move

    def _semidefinite(self, share: float, *, for_vectors: bool | None) -> Move | None:
        """Vectors need it early, and numbers only after products have failed."""
        linear = self.tree.node.linear
        if for_vectors not in (None, linear.has_vectors) or not (
            linear.has_vectors or linear.is_nonlinear()
        ):
            return None
        usable = {f: row for f, row in linear.stated.items() if self.catalogue.is_own(f)}
        atoms = [
            linear.algebra.atoms[a] for a in atoms_of(m for r in usable.values() for m in r.poly)
        ]
        curved = any(is_op(atom, *CURVED) for atom in atoms) and not linear.has_vectors
        if curved and len(atoms) > MAX_CURVED_ATOMS:
            return None
        if (key := frozenset(usable.values())) in self._handed_over:
            return None
        deadline = self.deadline.share(share)
        conflict = handover.semidefinite(self.tree.node.case, usable, deadline)
        if conflict is None and not deadline.passed:
            self._handed_over.add(key)
        return conflict
