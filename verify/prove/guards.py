"""Settling the guards of implications without splitting cases."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from verify.deadline import Deadline
from verify.kernel.branch import Clause, Literal
from verify.logic.sorts import VEC
from verify.logic.terms import Term
from verify.prove.arithmetic import elimination, nonlinear, rows
from verify.prove.arithmetic.products import Products
from verify.prove.arithmetic.rows import Conflict
from verify.prove.case import Reasons, is_comparison, parts_of
from verify.prove.splitting import Decide, Imply, Move, Tree

# The number of products that a guard gets. A harder one is found by a case split, later.
GUARD_PRODUCTS = 12


class Guards:
    """Rules out literals of open clauses, each by one contradiction. None is tried twice."""

    def __init__(self, tree: Tree, deadline: Deadline) -> None:
        self.tree, self.deadline = tree, deadline
        self._pending: list[Literal] = []
        self._linear: set[Term] = set()  # the formulas that were last settled with no products

    def linearly(self) -> Move | None:
        return self._release(self.tree.node.case.clauses, multiplying=False)

    def by_products(self, clauses: Sequence[tuple[Clause, Reasons]] = ()) -> Move | None:
        return self._release(clauses or self.tree.node.case.clauses, multiplying=True)

    def pending(self) -> Move | None:
        """A guard whose proof divides by something doubtful takes a case of its own."""
        while self._pending:
            if self.tree.node.case.holds(*(literal := self._pending.pop())) is None:
                return Decide(literal)
        return None

    def _release(
        self, clauses: Sequence[tuple[Clause, Reasons]], *, multiplying: bool
    ) -> Move | None:
        tree, refuted = self.tree, dict[Literal, Conflict]()

        def refutes(literal: Literal, *, stated: bool) -> bool:
            if (known := tree.node.case.holds(*literal)) is not None:
                return not known[0]
            if (compound := parts_of(*literal)) is not None:
                needs_all, parts = compound
                return (any if needs_all else all)(refutes(part, stated=stated) for part in parts)
            attempt = literal, multiplying
            if is_comparison(literal[0]) and attempt not in tree.node.probed:
                tree.node = replace(tree.node, probed=tree.node.probed | {attempt})
                promising = self._is_promising(literal, multiplying=multiplying, stated=stated)
                if promising and (conflict := self._probe(literal, multiplying=multiplying)):
                    refuted[literal] = conflict
            return literal in refuted

        for clause, reasons in clauses:
            stated = not reasons & tree.conditional
            if self.deadline.passed:
                break
            if (
                not all(refutes(literal, stated=stated) for literal in clause[:-1])
                and not multiplying
            ):
                refutes(clause[-1], stated=stated)
        return self._implied(refuted)

    def _implied(self, refuted: Mapping[Literal, Conflict]) -> Move | None:
        tree, implied, redundant = self.tree, [], set[Term]()
        for (formula, truth), conflict in refuted.items():
            if (closed := tree.closing(conflict, (formula, truth))) is not None:
                implied.append(((formula, not truth), closed))
                # A linear consequence of the premises alone may still make a useful factor.
                useful = len(conflict.literals) > 2 and not closed.reasons & tree.conditional
                if formula in self._linear and not useful and formula.args[0].sort != VEC:
                    redundant.add(formula)
            else:
                tree.conflicts.append(conflict)
                self._pending.append((formula, truth))
        return Imply(implied, frozenset(redundant)) if implied else self.pending()

    def _is_promising(self, literal: Literal, *, multiplying: bool, stated: bool) -> bool:
        """`stated` guards are the problem's own. A lemma's guard on plain variables gets no
        products: most of those are simply undecided."""
        (formula, truth), linear = literal, self.tree.node.linear
        if multiplying:
            plain = not stated and linear.is_linear_in_variables(formula)
            return formula.name == "le" and linear.is_nonlinear() and not plain
        if formula.name == "eq" and not truth:
            return True
        return linear.guess(formula) != truth or not linear.knows(formula)

    def _probe(self, literal: Literal, *, multiplying: bool) -> Conflict | None:
        formula, truth = literal
        linear = self.tree.node.linear.extended([literal])
        row, absurd = linear.stated.get(formula), linear.absurd
        if row is None or absurd is not None or (formula.name == "eq" and not truth):
            self._linear.add(formula)
            absurd = absurd or (row and elimination.identity(linear, row))
        else:
            self._linear.discard(formula)
            if multiplying:
                absurd = Products(linear, {row: 0}, aside=False).refute(
                    GUARD_PRODUCTS, self.deadline
                )
            else:
                absurd = nonlinear.by_factors(linear, row)
        return None if absurd is None else rows.conclude(linear.algebra, absurd, linear.nonzero)
