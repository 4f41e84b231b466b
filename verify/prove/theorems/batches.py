"""A sum of draws: a minibatch, or one draw for each worker. Their errors are orthogonal."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.substitution import apply
from verify.logic.terms import Lam, Term, is_op
from verify.logic.vocabulary.analysis import summation
from verify.logic.vocabulary.arithmetic import ZERO, dot, norm
from verify.logic.vocabulary.probability import known
from verify.prove.theorems import measures, noise
from verify.prove.theorems.averaging import Mean, OnAverage
from verify.prove.theorems.draws import draws_in


def batches_in(mean: Mean, formulas: Sequence[Term]) -> Iterator[Batch]:
    for total in noise.vector_atoms(formulas) if mean.is_law else ():
        if is_op(total, "sum") and mean.varies(total):
            over = Mean.of(mean.outer, total.args[:2], total)
            each = Mean(over.inner, over.inner.plus(), mean.at, mean.over)
            each.inner.variables |= {mean.at}
            drawn = normal(apply(total.args[2], over.at))
            for past, middle in noise.means_of(each, drawn):
                yield Batch(mean, over, each, drawn, past, middle)


class Batch:
    """`over` is the range of the sum, and `each` the law at one index of it.

    What is `drawn` there has the mean `middle`, given the `past`. The lemmas need each `term` of
    the `total` to have the same mean, the `centre`. If the draws do not, their errors do.
    """

    def __init__(self, mean: Mean, over: Mean, each: Mean, drawn: Term, past: Term, middle: Term):
        self.mean, self.over, self.each = mean, over, each
        self.drawn, self.past, self.middle = drawn, past, middle
        self.is_alike = not over.varies(middle)
        self.term, self.centre = (drawn, middle) if self.is_alike else (drawn - middle, ZERO)
        self.total = normal(summation(*over.over, Lam(over.at, self.term)))

    def surely(self) -> Iterator[Theorem | None]:
        """The sum is that of the errors and that of the means, which may be a gradient."""
        if not self.is_alike:
            scope, (low, high) = self.mean.inner, self.over.over
            draws, means = (normal(Lam(self.over.at, part)) for part in self.term.args)
            yield scope.use("sums.of_difference", low, high, draws, means)
            yield from noise.centre(scope, low, high, means)[1]

    def on_average(self, formulas: Sequence[Term]) -> OnAverage:
        found: OnAverage = {}
        count = self.over.count
        for y in noise.vector_atoms([*formulas, self.centre]):
            if y is not self.total and self.over.inner.side(known(self.past, Lam(self.mean.at, y))):
                acts = dot(self.total, y) == (count * dot(self.centre, y) if self.is_alike else 0)
                found[normal(acts)] = partial(self._unbiased, acts, y)
        error = self.total - count * self.centre if self.is_alike else self.total
        for size, proof in self._variances():
            if not self.over.varies(size):
                spread = norm(error) ** 2 <= count * size
                found[normal(spread)] = partial(self._variance, spread, size, proof)
        return found

    def _variances(self) -> Iterator[tuple[Term, Callable[[], Theorem | None]]]:
        """Bounds on the mean square of one error."""
        each, square = self.each, norm(self.drawn - self.middle) ** 2
        for draw in draws_in(each.inner, each.at, self.drawn):
            for bound, about in draw.bounds:
                if about is self.middle:
                    proof = partial(measures.moment, each.outer, each.over[0], draw, bound, about)
                    yield bound.conclusion.args[1], proof
            if draw.ends:
                size = draw.averaged(each.inner, square).conclusion.args[1]
                yield size, partial(noise.picked, each, draw, square)

    def _summed(self, rule: str, relation: Term, last: Term, *given: Theorem) -> Theorem:
        mean, w = self.mean, self.mean.at
        terms = Lam(self.over.at, Lam(w, self.term))
        values = (*mean.over, *self.over.over, terms, Lam(w, self.centre), last)
        found = mean.outer.use(f"conditioning.{rule}", *values, given=map(self.over.always, given))
        return mean.restated(relation, found)

    def _acts_as_the_centre(self, y: Term) -> Theorem:
        """One term does, against what is settled before it."""
        found = noise.unbiased(self.each, self.drawn, y)
        return self.each.restated(dot(self.term, y) == dot(self.centre, y), found)

    def _unbiased(self, acts: Term, y: Term) -> Theorem:
        return self._summed("unbiased_sum", acts, Lam(self.mean.at, y), self._acts_as_the_centre(y))

    def _variance(self, spread: Term, size: Term, proof: Callable[[], Theorem | None]) -> Theorem:
        j, low = self.over.at, self.over.over[0]
        before = summation(low, j - 1, self.total.args[2]) - (j - 1 - low + 1) * self.centre
        orthogonal = self._acts_as_the_centre(normal(before))
        small = self.each.restated(norm(self.term - self.centre) ** 2 <= size, proof())
        return self._summed("variance_of_sum", spread, self.mean.term(size), orthogonal, small)


def on_average(mean: Mean, formulas: Sequence[Term]) -> OnAverage:
    """All that the draws in the formulas give, alone and in sums."""
    found = noise.of_draws(mean, formulas)
    for batch in batches_in(mean, formulas):
        found |= batch.on_average([*formulas, *found])
    return found
