"""Relations between means as relations at a single outcome or index, and the way back."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.sorts import REAL
from verify.logic.substitution import substitute
from verify.logic.terms import Lam, Num, Op, Term, Var, is_op
from verify.prove.theorems import noise
from verify.prove.theorems.algebra import linear, times, total
from verify.prove.theorems.averaging import Mean, OnAverage, needed
from verify.prove.theorems.draws import draws_in
from verify.prove.theorems.unfolding import Unfolding

# Theorems that are proved only if a certificate turns out to need them.
Proofs = Callable[[], list[Theorem]]


@dataclass(frozen=True, eq=False)
class Lowering:
    """The `unfolding` writes the steps out at the one point of the `mean`."""

    mean: Mean
    unfolding: Unfolding

    def gap(self, relation: Term) -> tuple[Term, Proofs]:
        """The right side less the left at one point, and how its mean is that of the relation."""
        mean, law = self.mean, self.mean.over[0]
        now = next((v for v in law.args[1:] if mean.is_law and isinstance(v, Var)), None)

        def varies(term: Term) -> bool:
            return now in term.free or bool(mean.within(term))

        parts, proofs = [], list[Proofs]()
        for atom, weight in linear(normal(relation.args[1] - relation.args[0]), varies).items():
            if mean.is_own(atom):
                atom, proof = self._body(mean.body(atom))
                weight = weight if mean.is_law else times(weight, mean.count)
                proofs.append(proof)
            elif now is not None and now in atom.free:  # what is given has its own value as mean
                body = normal(substitute(atom, {now: mean.at}))
                atom, proof = self._body(body)
                proofs += [partial(self._held, law.args[0], Lam(mean.at, body), now), proof]
            parts.append(times(weight, atom))
        return total(parts), lambda: [theorem for proof in proofs for theorem in proof()]

    def _held(self, *values: Term) -> list[Theorem]:
        return [needed(self.mean.outer.use("conditioning.known_mean", *values))]

    def _body(self, body: Term) -> tuple[Term, Proofs]:
        """Written out, and with each coin averaged out."""
        mean = self.mean
        written, same = mean.inner.written(body, self.unfolding)

        def first() -> list[Theorem]:
            return [mean.value(body, same, written), mean.value(written)]

        for draw in draws_in(mean.inner, mean.at, written) if mean.is_law else ():
            if draw.is_coin and (tossed := noise.picked(mean, draw, written)):
                break
        else:
            return written, first
        rest, last = self._body(mean.body(tossed.conclusion.args[1]))
        return rest, lambda: [*first(), tossed, *last()]

    def of_facts(self, facts: Iterable[Theorem]) -> OnAverage:
        """What those about means say at one point."""
        found: OnAverage = {}
        for fact in facts:
            formula = fact.conclusion
            is_bound = is_op(formula, "le", "eq") and formula.args[0].sort == REAL
            if is_bound and self.mean.within(formula):
                gap, proofs = self.gap(formula)
                found[Op(formula.name, Num(0), gap)] = partial(self._raised, fact, gap, proofs)
        return found

    def _raised(self, fact: Theorem, gap: Term, equations: Proofs) -> Theorem | None:
        mean = self.mean
        facts = [fact, mean.value(gap), mean.value(Num(0)), *equations()]
        goal = Op(fact.conclusion.name, mean.term(Num(0)), mean.term(gap))
        return mean.outer.arithmetic(goal, facts, "normal")

    def written(self, on_average: OnAverage) -> OnAverage:
        """With the steps written out, as they are in the goal."""
        found: OnAverage = {}
        for relation, proof in on_average.items():
            (a, first), (b, last) = (
                self.mean.inner.written(s, self.unfolding) for s in relation.args
            )
            new = Op(relation.name, a, b)
            found[new] = partial(self._same, new, proof, first + last) if first + last else proof
        return found

    def _same(
        self, relation: Term, proof: Callable[[], Theorem | None], equations: Sequence[Theorem]
    ) -> Theorem | None:
        mean, facts = self.mean, [needed(proof())]
        for same in equations:
            old, new = same.conclusion.args
            facts += [mean.value(old, [same], new), mean.value(new)]
        return mean.outer.arithmetic(Op(relation.name, *map(mean.term, relation.args)), facts)
