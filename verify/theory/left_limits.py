"""Limits of a real function as its argument rises to a point."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.logic.sorts import REAL, Fun
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Num, Term, TermLike
from verify.logic.vocabulary.analysis import just_below as near, lim_left, tends_left
from verify.logic.vocabulary.arithmetic import minimum, natural
from verify.logic.vocabulary.logic import choose, exists, forall
from verify.prove.tactics.general import General
from verify.theory.limits import FAR, Q, margin_of

t, end, delta, eps, c, C, n = variables("t end delta eps c C n", REAL)
A, B, U = variables("A B U", REAL)
a, b, u = variables("a b u", Fun(REAL, REAL))


def just_below(point: TermLike, statement: Term, width: TermLike = 1) -> Term:
    """The statement holds for every t that is below the point by less than the width."""
    return forall(t, statement, where=(point - width < t) & (t < point))


def _settled(function: Term, limit: Term, margin: Term, width: Term) -> Term:
    return (width > 0) & just_below(end, abs(function(t) - limit) < margin, width)


@lemma(
    [a, end, A, eps],
    given=[tends_left(a, end, A), eps > 0],
    then=exists(delta, _settled(a, A, eps, delta)),
)
def nearby(p: Derivation) -> None:
    """A function is near its limit when its argument is near enough."""
    always = p.have(forall(c, exists(delta, _settled(a, A, c, delta)), where=c > 0), [tends_left])
    p.qed([always(eps)])


@lemma([end, Q], given=[just_below(end, Q(t), 1 / Num(FAR))], then=near(end, Q), automatic=True)
def very_near(p: Derivation) -> None:
    """What holds very near a point holds just below it."""
    p.unfold()
    p.exhibit(1 / Num(FAR))


def _settle(p: Derivation, function: Term, limit: Term, margin: Term) -> tuple[Term, General]:
    reason = nearby(function, end, limit, margin)
    width = p.obtain("delta", REAL, lambda d: _settled(function, limit, margin, d), [reason])
    return width, p.assumed()


@lemma(
    [a, A, b, B, end],
    given=[tends_left(a, end, A), tends_left(b, end, B), just_below(end, a(t) <= b(t))],
    then=A <= B,
)
def monotone(p: Derivation) -> None:
    """Inequalities pass to the limit."""
    ordered = p.assumed()
    p.by_contradiction()
    first, near_a = _settle(p, a, A, (A - B) / 2)
    second, near_b = _settle(p, b, B, (A - B) / 2)
    close = end - minimum(minimum(first, second), 1) / 2
    p.qed([near_a(close), near_b(close), ordered(close)])


@lemma(
    [a, end], given=[exists(B, tends_left(a, end, B))], then=tends_left(a, end, lim_left(a, end))
)
def to_limit(p: Derivation) -> None:
    """A function that has a limit tends to it."""
    p.qed([p.have(tends_left(a, end, choose(Lam(B, tends_left(a, end, B))))), lim_left])


@lemma(
    [a, end, A],
    given=[tends_left(a, end, A)],
    then=exists(B, tends_left(a, end, B)) & (lim_left(a, end) == A),
)
def limit_of(p: Derivation) -> None:
    """Limits are unique."""
    limit = lim_left(a, end)
    p.have(exists(B, tends_left(a, end, B)))
    p.have(tends_left(a, end, limit), [to_limit(a, end)])
    p.qed([monotone(a, A, a, limit, end), monotone(a, limit, a, A, end)])


@lemma(
    [u, U, a, A, C, end],
    given=[tends_left(a, end, A), just_below(end, abs(u(t) - U) <= C * abs(a(t) - A))],
    then=tends_left(u, end, U),
)
def dominated(p: Derivation) -> None:
    """A function has a limit if its error is at most a multiple of that of one that has."""
    bound, margin = p.assumed(), margin_of(p)
    width, near = _settle(p, a, A, margin / (abs(C) + 1))
    p.exhibit(minimum(width, 1))
    close = p.fix("t")
    error = abs(a(close) - A)
    p.have(error < margin / (abs(C) + 1), [near(close)])
    p.have((abs(C) + 1) * error < margin)
    p.have(C * error <= (abs(C) + 1) * error)
    p.qed([bound(close)])


@lemma([end], then=tends_left(lambda t: t, end, end))
def identity(p: Derivation) -> None:
    """The argument itself."""
    p.exhibit(margin_of(p))


@lemma(
    [u, U, C, end],
    given=[just_below(end, abs(u(t) - U) <= C * (end - t))],
    then=tends_left(u, end, U),
)
def squeeze(p: Derivation) -> None:
    """A function has a limit if its error falls linearly."""
    bound = p.assumed()
    with p.show(just_below(end, abs(u(t) - U) <= C * abs(t - end))):
        close = p.fix("t")
        p.qed([p.have(abs(close - end) == end - close), bound(close)])
    p.qed([identity(end), dominated(u, U, lambda t: t, end, C, end)])


@lemma([c, end], then=tends_left(lambda t: c, end, c))
def constant(p: Derivation) -> None:
    """A constant function."""
    p.qed([squeeze(lambda t: c, c, 0, end)])


@lemma(
    [a, A, b, B, end],
    given=[tends_left(a, end, A), tends_left(b, end, B)],
    then=tends_left(lambda t: a(t) + b(t), end, A + B),
)
def of_sum(p: Derivation) -> None:
    """Limits add."""
    margin = margin_of(p)
    first, near_a = _settle(p, a, A, margin / 2)
    second, near_b = _settle(p, b, B, margin / 2)
    p.exhibit(minimum(first, second))
    close = p.fix("t")
    p.qed([near_a(close), near_b(close)])


@lemma(
    [c, a, A, end], given=[tends_left(a, end, A)], then=tends_left(lambda t: c * a(t), end, c * A)
)
def of_multiple(p: Derivation) -> None:
    """A constant factor comes out of a limit."""
    p.have(just_below(end, abs(c * a(t) - c * A) <= abs(c) * abs(a(t) - A)))
    p.qed([dominated(lambda t: c * a(t), c * A, a, A, abs(c), end)])


@lemma([n], given=[natural(n)], then=tends_left(lambda t: t**n, 1, 1))
def of_power(p: Derivation) -> None:
    """A power tends to 1 with its base."""
    with p.show(just_below(1, abs(t**n - 1) <= n * (1 - t))):
        close = p.fix("t")
        p.have((close**n <= 1) & (close**n >= 1 + n * (close - 1)))
    p.qed([squeeze(lambda t: t**n, 1, n, 1)])
