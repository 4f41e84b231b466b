"""Limits of sequences of numbers. A guard that holds from `start` on may ignore earlier terms."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.kernel.facts import analysis
from verify.logic.sorts import BOOL, REAL, Fun
from verify.logic.symbols import function, variables
from verify.logic.terms import Lam, Op, Term, TermLike, Var, as_term
from verify.logic.vocabulary.analysis import (
    converges,
    eventually as in_the_end,
    has_sup,
    lim,
    sup,
    tends,
)
from verify.logic.vocabulary.arithmetic import ceil, integer, natural
from verify.logic.vocabulary.logic import all_of, choose, exists, forall
from verify.prove.tactics.general import General, use
from verify.theory import powers, suprema

n, N, k, start, eps, c, C = variables("n N k start eps c C", REAL)
A, B, U = variables("A B U", REAL)
a, b, u = variables("a b u", Fun(REAL, REAL))
Q = Var("Q", Fun(REAL, BOOL))
ratio = [c >= 0, c < 1]
FAR = 10**6  # past the poles of the sequences that people write


def onwards(first: TermLike, statement: Term) -> Term:
    """The statement holds for every integer n from `first` on."""
    return forall(n, statement, where=integer(n) & (n >= first))


def _settled(sequence: Term, limit: TermLike, margin: Term, first: Term) -> Term:
    return natural(first) & onwards(first, abs(sequence(n) - limit) < margin)


@lemma([a, A, eps], given=[tends(a, A), eps > 0], then=exists(N, _settled(a, A, eps, N)))
def eventually(p: Derivation) -> None:
    """A sequence stays near its limit in the end."""
    always = p.have(forall(c, exists(N, _settled(a, A, c, N)), where=c > 0), [tends])
    p.qed([always(eps)])


@lemma([Q], given=[onwards(FAR, Q(n))], then=in_the_end(Q), automatic=True)
def from_far_on(p: Derivation) -> None:
    """What holds from a late term on holds in the end."""
    p.unfold()
    p.exhibit(FAR)


def settle(p: Derivation, sequence: Term, limit: TermLike, margin: Term) -> tuple[Term, General]:
    """As a step: take an index from which the terms are within the margin, and that fact."""
    reason = eventually(sequence, limit, margin)
    first = p.obtain("N", REAL, lambda N: _settled(sequence, limit, margin, N), [reason])
    return first, p.assumed()


def margin_of(p: Derivation) -> Term:
    """For a goal that states a limit: take any margin ε > 0."""
    p.unfold()
    return p.fix("eps")


def beyond(p: Derivation, *bounds: TermLike) -> Term:
    """As a step: take a natural number above all the bounds."""
    above = function(lambda K: all_of(natural(K), *(K > bound for bound in bounds)), REAL)
    with p.show(Op("exists", above)):
        p.exhibit(ceil(sum(abs(as_term(bound)) for bound in bounds)) + 1)
    return p.obtain("K", REAL, lambda K: above(K))


def index_beyond(p: Derivation, *bounds: TermLike) -> Term:
    """For a goal that holds in the end: take any index above all the bounds."""
    p.exhibit(beyond(p, *bounds))
    return p.fix("n")


@lemma(
    [a, A, b, B, start],
    given=[tends(a, A), tends(b, B), onwards(start, a(n) <= b(n))],
    then=A <= B,
)
def monotone(p: Derivation) -> None:
    """Inequalities pass to the limit."""
    ordered = p.assumed()
    p.by_contradiction()
    first, near_a = settle(p, a, A, (A - B) / 2)
    second, near_b = settle(p, b, B, (A - B) / 2)
    late = beyond(p, first, second, start)
    p.qed([near_a(late), near_b(late), ordered(late)])


@lemma([a], given=[converges(a)], then=tends(a, lim(a)))
def to_limit(p: Derivation) -> None:
    """A convergent sequence tends to its limit."""
    chosen = p.have(tends(a, choose(Lam(B, tends(a, B)))), [converges])
    p.qed([chosen, lim])


@lemma([a, A], given=[tends(a, A)], then=converges(a) & (lim(a) == A))
def limit_of(p: Derivation) -> None:
    """Limits are unique."""
    p.have(converges(a), [converges])
    p.have(tends(a, lim(a)), [to_limit(a)])
    p.qed([monotone(a, A, a, lim(a), 0), monotone(a, lim(a), a, A, 0)])


def has_limit(p: Derivation, sequence: Term, limit: TermLike, *reasons: General) -> None:
    """As a step: the sequence tends to the limit, so that `lim` is defined and has this value."""
    p.have(tends(sequence, limit), reasons)
    p.have(converges(sequence) & (lim(sequence) == limit), [limit_of(sequence, limit)])


@lemma([c], then=tends(lambda n: c, c))
def constant(p: Derivation) -> None:
    """A constant sequence."""
    margin_of(p)
    p.exhibit(0)


@lemma(
    [a, A, c, C, start],
    given=[tends(a, A), onwards(start, abs(a(n) - c) <= C)],
    then=abs(A - c) <= C,
)
def stays_near(p: Derivation) -> None:
    """A limit lies in every closed interval that holds the late terms."""
    p.have(A <= c + C, [constant(c + C), monotone(a, A, lambda n: c + C, c + C, start)])
    p.have(c - C <= A, [constant(c - C), monotone(lambda n: c - C, c - C, a, A, start)])


@lemma(
    [u, U, a, A, C, start],
    given=[tends(a, A), onwards(start, abs(u(n) - U) <= C * abs(a(n) - A))],
    then=tends(u, U),
)
def dominated(p: Derivation) -> None:
    """A sequence converges if its error is at most a multiple of that of a convergent one."""
    bound, margin = p.assumed(), margin_of(p)
    first, near = settle(p, a, A, margin / (abs(C) + 1))
    late = index_beyond(p, first, start)
    error = abs(a(late) - A)
    p.have(error < margin / (abs(C) + 1), [near(late)])
    p.have((abs(C) + 1) * error < margin)
    p.have(C * error <= (abs(C) + 1) * error)
    p.qed([bound(late)])


@lemma(
    [u, U, a, start], given=[tends(a, 0), onwards(start, abs(u(n) - U) <= a(n))], then=tends(u, U)
)
def squeeze(p: Derivation) -> None:
    """A sequence converges if a bound on its error tends to 0."""
    p.qed([dominated(u, U, a, 0, 1, start)])


@lemma(
    [u, U, a, A, start],
    given=[tends(a, A), U == A, onwards(start, u(n) == a(n))],
    then=tends(u, U),
)
def congruent(p: Derivation) -> None:
    """A limit depends only on the late terms."""
    p.qed([dominated(u, U, a, A, 1, start)])


@lemma([a, A, b, B], given=[tends(a, A), tends(b, B)], then=tends(lambda n: a(n) + b(n), A + B))
def of_sum(p: Derivation) -> None:
    """Limits add."""
    margin = margin_of(p)
    first, near_a = settle(p, a, A, margin / 2)
    second, near_b = settle(p, b, B, margin / 2)
    late = index_beyond(p, first, second)
    p.qed([near_a(late), near_b(late)])


@lemma([c, a, A], given=[tends(a, A)], then=tends(lambda n: c * a(n), c * A))
def of_multiple(p: Derivation) -> None:
    """A constant factor comes out of a limit."""
    p.have(forall(k, abs(c * k - c * A) <= abs(c) * abs(k - A)))
    p.qed([dominated(lambda n: c * a(n), c * A, a, A, abs(c), 0)])


@lemma([a, A, k], given=[tends(a, A), integer(k)], then=tends(lambda n: a(n + k), A))
def shift(p: Derivation) -> None:
    """The index of a sequence may be shifted."""
    first, near = settle(p, a, A, margin_of(p))
    p.qed([near(index_beyond(p, first - k) + k)])


@lemma([C], then=tends(lambda n: C / n, 0))
def reciprocal(p: Derivation) -> None:
    """C/n tends to 0."""
    margin = margin_of(p)
    late = index_beyond(p, 0, C / margin, -C / margin)
    p.have((C < margin * late) & (-C < margin * late))
    p.have((C / late < margin) & (-(C / late) < margin))


@lemma([a, A, C], given=[onwards(1, a(n) == A + C / n)], then=tends(a, A))
def plus_reciprocal(p: Derivation) -> None:
    """A + C/n tends to A, however it is written."""
    p.qed([reciprocal(C), dominated(a, A, lambda n: C / n, 0, 1, 1)])


@lemma([c], given=ratio, then=tends(lambda n: c**n, 0))
def geometric(p: Derivation) -> None:
    """The powers of a number below 1 tend to 0."""
    with p.show(onwards(0, (1 - c) * n * c**n <= 1 - c**n)) as slow:
        m = p.induct("n")
        p.have(c * ((1 - c) * m * c**m) <= c * (1 - c**m))
    with p.show(onwards(1, abs(c**n - 0) <= 1 / (1 - c) / n)):
        m = p.fix("n")
        p.have((1 - c) * m * c**m <= 1, [slow(m)])
    p.qed([reciprocal(1 / (1 - c)), squeeze(lambda n: c**n, 0, lambda n: 1 / (1 - c) / n, 1)])


@lemma([a, A, C, c], given=[*ratio, onwards(0, abs(a(n) - A) <= C * c**n)], then=tends(a, A))
def at_geometric_rate(p: Derivation) -> None:
    """A sequence converges if its error falls geometrically."""
    p.have(tends(lambda n: c**n, 0), [geometric(c)])
    p.qed([dominated(a, A, lambda n: c**n, 0, C, 0)])


@lemma(
    [a, k, N],
    given=[onwards(0, a(n) <= a(n + 1)), natural(k), integer(N), N >= k],
    then=a(k) <= a(N),
)
def rising(p: Derivation) -> None:
    """A sequence that rises at every step is monotone."""
    step = p.assumed()
    p.qed([step(p.induct(N, start=k))])


_highest = sup(k, a(k), where=natural(k))


@lemma([a, C], given=[onwards(0, a(n) <= a(n + 1)), onwards(0, a(n) <= C)], then=tends(a, _highest))
def monotone_convergence(p: Derivation) -> None:
    """A rising sequence that is bounded above tends to its supremum."""
    indices = Lam(k, natural(k))
    p.have(has_sup(indices, a), [suprema.bounded_above(indices, a, 0, C)])
    margin = margin_of(p)
    near = suprema.nearly_greatest(indices, a, margin)
    first = p.obtain("N", REAL, lambda N: natural(N) & (a(N) > _highest - margin), [near])
    p.exhibit(first)
    late = p.fix("n")
    p.qed([rising(a, first, late), use(analysis.upper_bound, indices, a, late)])


_small_steps = [*ratio, onwards(0, abs(a(n + 1) - a(n)) <= C * c**n)]


def _remaining(index: TermLike) -> Term:
    return C / (1 - c) * c**index


@lemma(
    [a, C, c, k, N],
    given=[*_small_steps, natural(k), integer(N), N >= k],
    then=abs(a(N) - a(k)) <= _remaining(k) - _remaining(N),
)
def geometric_steps(p: Derivation) -> None:
    """Steps that shrink geometrically do not lead far."""
    step = p.assumed()
    m = p.induct(N, start=k)
    p.have(_remaining(m) - _remaining(m + 1) == C * c**m, [powers.power_step(c, m)])
    p.qed([step(m)])


@lemma(
    [a, C, c],
    given=_small_steps,
    then=converges(a) & onwards(0, abs(a(n) - lim(a)) <= C * c**n / (1 - c)),
)
def geometric_cauchy(p: Derivation) -> None:
    """A sequence whose steps shrink geometrically converges at the same rate."""
    step = p.assumed()
    p.have(C >= 0, [step(0)])
    signs = p.have(onwards(0, _remaining(n) >= 0))
    lower = p.let("lower", lambda n: a(n) - _remaining(n), REAL)
    with p.show(onwards(0, (lower(n) <= lower(n + 1)) & (lower(n) <= a(0) + _remaining(0)))):
        m = p.fix("n")
        p.qed([geometric_steps(a, C, c, m, m + 1), geometric_steps(a, C, c, 0, m), signs(m)])
    top = sup(k, lower(k), where=natural(k))
    p.have(tends(lower, top), [monotone_convergence(lower, a(0) + _remaining(0))])
    vanishing = C / (1 - c) * 0
    p.have(
        tends(_remaining, vanishing), [geometric(c), of_multiple(C / (1 - c), lambda n: c**n, 0)]
    )
    both = function(lambda n: lower(n) + _remaining(n), REAL)
    p.have(tends(both, top + vanishing), [of_sum(lower, top, _remaining, vanishing)])
    p.have(tends(a, top), [congruent(a, top, both, top + vanishing, 0)])
    p.have(converges(a), [limit_of(a, top)])
    m = p.fix("m")
    with p.show(onwards(m, abs(a(n) - a(m)) <= _remaining(m))):
        late = p.fix("n")
        p.qed([geometric_steps(a, C, c, m, late), signs(late)])
    p.qed([to_limit(a), stays_near(a, lim(a), a(m), _remaining(m), m)])
