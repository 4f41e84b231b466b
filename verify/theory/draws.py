"""Expectations over independent uniform draws, and the chains that the draws drive."""

from collections.abc import Callable

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.logic.sorts import REAL, Dist, Fun, Space
from verify.logic.symbols import Argument, function, variables
from verify.logic.terms import Lam, Num, Term, TermLike, Var
from verify.logic.vocabulary.analysis import iterate, recurse, summation
from verify.logic.vocabulary.arithmetic import between, ceil, integer, natural
from verify.logic.vocabulary.draws import drawn, expected
from verify.logic.vocabulary.logic import forall
from verify.logic.vocabulary.probability import (
    E,
    dirac,
    integrable,
    measurable,
    uniform,
)
from verify.prove.tactics.general import General, sides
from verify.theory import chains, expectation, sums
from verify.theory.sums import add_up

M = Space("M")
m, n, t, T, i, j, k, c, size = variables("m n t T i j k c size", REAL)
X, Y, y = variables("X Y y", Fun(REAL, REAL))
Z = Var("Z", Fun(REAL, REAL, REAL))
x, D, h = Var("x", M), Var("D", Dist(M)), Var("h", Fun(M, REAL))
maps, charge = Var("maps", Fun(REAL, M, M)), Var("charge", Fun(REAL, M, REAL))
base = [integer(m), m >= 1]
draws = [*base, natural(T)]


def average(terms: Argument) -> Term:
    return 1 / m * summation(1, m, terms)


def extended(outcome: Term, count: Term, draw: Term) -> Term:
    """The outcome of `count` draws, followed by one more."""
    return outcome + (draw - 1) * m**count


@lemma([m, n, t], given=base, then=between(drawn(m, n, t), 1, m), automatic=True)
def in_range(p: Derivation) -> None:
    """A draw is a number from 1 to m."""
    leading = ceil(n / m ** (t - 1))
    rest = ceil(leading / m)
    p.have((leading <= m * rest) & (m * rest < leading + m))
    p.have(integer(leading - m * (rest - 1)))
    p.have(drawn(m, n, t) == leading - m * (rest - 1), [drawn])


@lemma([c, k], given=[integer(k), k - 1 < c, c <= k], then=ceil(c) == k)
def rounded(p: Derivation) -> None:
    """The ceiling is the only integer in its interval."""


@lemma(
    [m, n, T, i, t],
    given=[*base, integer(T), integer(i), between(t, 1, T)],
    then=drawn(m, extended(n, T, i), t) == drawn(m, n, t),
)
def earlier_draw(p: Derivation) -> None:
    """One more draw leaves the earlier ones as they were."""
    unit, carry = m ** (t - 1), (i - 1) * m ** (T - t)
    leading, longer = ceil(n / unit), extended(n, T, i) / unit
    p.have(integer(m ** (T - t)) & (unit > 0))
    p.have(m**T == unit * m * m ** (T - t))
    p.have(integer(carry) & (longer == n / unit + m * carry))
    p.have(ceil(longer) == leading + m * carry, [rounded(longer, leading + m * carry)])
    p.have(ceil(longer) / m == leading / m + carry)
    rest = ceil(leading / m) + carry
    p.have(ceil(ceil(longer) / m) == rest, [rounded(ceil(longer) / m, rest)])
    p.qed([drawn])


@lemma(
    [m, n, T, i],
    given=[*draws, between(n, 1, m**T), between(i, 1, m)],
    then=drawn(m, extended(n, T, i), T + 1) == i,
)
def last_draw(p: Derivation) -> None:
    """The new draw is the last."""
    longer = extended(n, T, i) / m ** (T + 1 - 1)
    p.have(longer == n / m**T + i - 1)
    p.have((n / m**T > 0) & (n / m**T <= 1))
    p.have(ceil(longer) == i, [rounded(longer, i)])
    p.have(ceil(ceil(longer) / m) == 1, [rounded(ceil(longer) / m, 1)])
    p.qed([drawn])


@lemma([m, T], given=draws, then=integer(m**T) & (m**T >= 1))
def outcomes(p: Derivation) -> None:
    """There is a whole number of outcomes, and at least one."""


@lemma([m, T, X], given=draws, then=expected(m, T, X) == 1 / m**T * summation(1, m**T, X))
def as_sum(p: Derivation) -> None:
    """The expectation is the average over the outcomes."""
    p.have(integer(m**T) & (m**T >= 1), [outcomes(m, T)])
    p.qed([expected])


@lemma([m, T, c], given=draws, then=expected(m, T, lambda n: c) == c, automatic=True)
def constant(p: Derivation) -> None:
    """The expectation of a constant."""
    p.qed([expected])


@lemma(
    [m, T, X, Y],
    given=draws,
    then=expected(m, T, lambda n: X(n) + Y(n)) == expected(m, T, X) + expected(m, T, Y),
    automatic=True,
)
def of_sum(p: Derivation) -> None:
    """Expectations add."""
    p.qed([outcomes(m, T), as_sum])


@lemma(
    [m, T, X, Y],
    given=draws,
    then=expected(m, T, lambda n: X(n) - Y(n)) == expected(m, T, X) - expected(m, T, Y),
    automatic=True,
)
def of_difference(p: Derivation) -> None:
    """Expectations subtract."""
    p.qed([outcomes(m, T), as_sum])


@lemma(
    [m, T, c, X],
    given=draws,
    then=expected(m, T, lambda n: c * X(n)) == c * expected(m, T, X),
    automatic=True,
)
def of_multiple(p: Derivation) -> None:
    """A constant factor comes out of an expectation."""
    p.qed([outcomes(m, T), as_sum])


@lemma(
    [m, T, k, Z],
    given=[*draws, natural(k)],
    then=expected(m, T, lambda n: summation(1, k, lambda t: Z(t, n)))
    == summation(1, k, lambda t: expected(m, T, Z(t))),
)
def of_finite_sum(p: Derivation) -> None:
    """An expectation and a finite sum may change places."""
    p.have(integer(m**T) & (m**T >= 1), [outcomes(m, T)])
    each = add_up(1, k, lambda t: expected(m, T, Z(t)) == E(uniform(m**T), Z(t)))
    p.qed([each, expected, expectation.of_finite_sum(uniform(m**T), 1, k, Z)])


@lemma(
    [m, T, X, Y],
    given=[*draws, forall(n, X(n) <= Y(n), where=between(n, 1, m**T))],
    then=expected(m, T, X) <= expected(m, T, Y),
)
def monotone(p: Derivation) -> None:
    """An inequality that holds for every outcome holds in expectation."""
    p.qed([outcomes(m, T), as_sum, sums.monotone(1, m**T, X, Y)])


@lemma(
    [m, T, X, Y],
    given=[*draws, forall(n, X(n) == Y(n), where=between(n, 1, m**T))],
    then=expected(m, T, X) == expected(m, T, Y),
)
def congruent(p: Derivation) -> None:
    """An equation that holds for every outcome holds in expectation."""
    p.qed([monotone(m, T, X, Y), monotone(m, T, Y, X)])


def over_outcomes(choices: Term, count: TermLike, relation: Callable[[Term], Term]) -> General:
    """As a reason: prove the relation for every outcome, and take expectations of both sides."""
    order, left, right = sides(relation, REAL)
    return (monotone if order == "le" else congruent)(choices, count, left, right)


def _in_blocks(count: Term) -> Term:
    return function(lambda n: summation(1, count, lambda i: X(n + (i - 1) * size)), REAL)


@lemma(
    [k, size, X],
    given=[natural(k), natural(size)],
    then=summation(1, k * size, X) == summation(1, size, _in_blocks(k)),
)
def blocks(p: Derivation) -> None:
    """A sum over k blocks of one size may be taken across the blocks first."""
    before = p.induct(k, [add_up(1, size, lambda n: _in_blocks(Num(0))(n) == 0)])
    done, whole = before * size, (before + 1) * size
    p.have(natural(done) & integer(whole))
    last = function(lambda n: X(n + done), REAL)
    p.have(
        summation(done + 1, whole, X) == summation(1, size, last), [sums.shift(1, size, X, done)]
    )
    longer = add_up(1, size, lambda n: _in_blocks(before + 1)(n) == _in_blocks(before)(n) + last(n))
    p.qed([sums.split(1, done, whole, X), longer])


@lemma(
    [m, T, X, Z],
    given=[
        *draws,
        forall(
            [n, i], X(extended(n, T, i)) == Z(n, i), where=between(n, 1, m**T) & between(i, 1, m)
        ),
    ],
    then=expected(m, T + 1, X) == expected(m, T, lambda n: average(Z(n))),
)
def one_more_draw(p: Derivation) -> None:
    """The last draw may be averaged over first."""
    agree = p.assumed()
    across = function(lambda n: summation(1, m, lambda i: X(extended(n, T, i))), REAL)
    with p.show(forall(n, across(n) == summation(1, m, Z(n)), where=between(n, 1, m**T))):
        outcome = p.fix("n")
        p.qed([add_up(1, m, lambda i: X(extended(outcome, T, i)) == Z(outcome, i)), agree(outcome)])
    p.have(integer(m**T) & (m**T >= 1), [outcomes(m, T)])
    p.have(m ** (T + 1) == m * m**T)
    p.have(summation(1, m ** (T + 1), X) == summation(1, m**T, across), [blocks(m, m**T, X)])
    p.qed([as_sum, add_up(1, m**T, lambda n: across(n) == summation(1, m, Z(n)))])


def state(outcome: Term, time: TermLike) -> Term:
    """Where the maps of the first draws lead from x."""
    return recurse(function(lambda s: maps(drawn(m, outcome, s + 1)), REAL), time, x)


@lemma(
    [m, maps, x, n, T, i, t],
    given=[*base, integer(T), integer(i), between(t, 0, T)],
    then=state(extended(n, T, i), t) == state(n, t),
)
def earlier_state(p: Derivation) -> None:
    """One more draw leaves the earlier states as they were."""
    before = p.induct(t)
    p.qed([earlier_draw(m, n, T, i, before + 1)])


@lemma(
    [m, maps, x, charge, t, T],
    given=[*base, natural(t), integer(T), T >= t + 1],
    then=expected(m, T, lambda n: charge(drawn(m, n, t + 1), state(n, t)))
    == expected(m, t, lambda n: average(lambda i: charge(i, state(n, t)))),
)
def next_draw(p: Derivation) -> None:
    """A state is independent of the next draw, and neither depends on later ones."""
    paid = function(lambda n: charge(drawn(m, n, t + 1), state(n, t)), REAL)
    first = one_more_draw(m, t, paid, lambda n, i: charge(i, state(n, t)))
    with p.show(first.forms[0].guards[-1]):
        outcome, draw = p.fix("n"), p.fix("i")
        p.qed([last_draw(m, outcome, t, draw), earlier_state(m, maps, x, outcome, t, draw, t)])
    count = p.induct(T, [first], start=t + 1)
    later = one_more_draw(m, count, paid, lambda n, i: paid(n))
    with p.show(later.forms[0].guards[-1]):
        outcome, draw = p.fix("n"), p.fix("i")
        same_state = earlier_state(m, maps, x, outcome, count, draw, t)
        p.qed([earlier_draw(m, outcome, count, draw, t + 1), same_state])
    p.qed([later, over_outcomes(m, count, lambda n: average(lambda i: paid(n)) == paid(n))])


@lemma(
    [m, y, t, T],
    given=[*base, natural(t), integer(T), T >= t + 1],
    then=expected(m, T, lambda n: y(drawn(m, n, t + 1))) == average(y),
)
def one_draw(p: Derivation) -> None:
    """Each draw is uniform."""
    still, ignoring = function(lambda i, x: x, REAL, REAL), function(lambda i, x: y(i), REAL, REAL)
    p.qed([next_draw(m, still, 0, ignoring, t, T)])


def law(time: TermLike) -> Term:
    return iterate(Lam(D, chains.stepped), time, dirac(x))


@lemma(
    [m, maps, x, t, h],
    given=[*base, natural(t), forall([D, i], measurable(D, maps(i)), where=between(i, 1, m))],
    then=integrable(law(t), h, 1) & (expected(m, t, lambda n: h(state(n, t))) == E(law(t), h)),
)
def law_of_the_state(p: Derivation) -> None:
    """The state after t draws has the law that t steps of the chain give."""

    def agree(time: TermLike) -> Term:
        means = expected(m, time, lambda n: h(state(n, time))) == E(law(time), h)
        return forall(h, integrable(law(time), h, 1) & means)

    with p.show(agree(0)) as at_first:
        value = p.fix("h")
        p.qed([over_outcomes(m, 0, lambda n: value(state(n, 0)) == value(x))])
    with p.show(forall(k, agree(k), where=natural(k))) as always:
        time = p.induct("s", [at_first])
        so_far, value = p.have(agree(time)), p.fix("h")
        moved = function(lambda i, x: value(maps(i, x)), REAL, M)
        after = function(lambda x: average(lambda i: moved(i, x)), M)
        with p.show(forall(i, integrable(law(time), moved(i), 1), where=between(i, 1, m))):
            p.qed([so_far(moved(p.fix("i")))])
        stepped = Lam(D, chains.stepped)(law(time))
        p.have(
            E(stepped, value) == E(law(time), after),
            [chains.after_one_step(m, maps, law(time), value)],
        )
        reached = function(lambda n: moved(drawn(m, n, time + 1), state(n, time)), REAL)
        p.have(
            expected(m, time + 1, reached) == E(law(time), after),
            [next_draw(m, maps, x, moved, time, time + 1), so_far(after)],
        )
        p.have(law(time + 1) == stepped)
        p.qed([over_outcomes(m, time + 1, lambda n: value(state(n, time + 1)) == reached(n))])
    p.qed([always(t, h)])
