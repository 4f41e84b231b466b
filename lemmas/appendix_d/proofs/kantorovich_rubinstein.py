"""Section D.1: integrate a bound between points against a coupling."""

from verify import (
    REAL,
    VEC,
    Derivation,
    E,
    Fun,
    Term,
    Var,
    W,
    coupling,
    dist,
    dot,
    forall,
    fst,
    function,
    has_sup,
    holder,
    lipschitz,
    mean,
    norm,
    proves,
    snd,
    use,
    variables,
)
from verify.kernel.facts import analysis, measure, reals
from verify.theory import convexity, suprema, wasserstein
from verify.theory.expectation import integrate
from verify.theory.wasserstein import cost

from ...appendix_c.wasserstein_contraction import M, any_coupling


def tests(P: Term, Q: Term) -> tuple[Term, Term]:
    """The functions over which β is a supremum, and how far each tells P from Q."""
    sort = Fun(P.sort.parts[0], REAL)
    return (
        function(lambda f: lipschitz(f, 1), sort),
        function(lambda f: abs(E(P, f) - E(Q, f)), sort),
    )


@proves("theorem-22")
def duality(p: Derivation) -> None:
    """The equation is cited. What is derived is that its supremum exists."""
    P, Q = p.names("P Q")
    admitted, gap = tests(P, Q)
    f, zero = Var("f", admitted.sort.parts[0]), function(lambda x: 0, P.sort.parts[0])
    with p.show(forall(f, gap(f) <= W(1, P, Q), where=admitted(f))):
        p.qed([p.cite("corollary-25", C=1, c=p.fix("f"), X=P, Y=Q)])
    with p.show(lipschitz(zero, 1)):
        p.unfold()
        p.qed([use(reals.metric, p.fix("x"), p.fix("y"))])
    p.have(has_sup(admitted, gap), [suprema.bounded_above(admitted, gap, zero, W(1, P, Q))])
    p.qed([use(measure.kantorovich_rubinstein, P, Q)])


@proves("corollary-23")
def means_are_close(p: Derivation) -> None:
    P, Q = p.names("P Q")
    shift = p.let("shift", mean(P) - mean(Q))
    with p.case(norm(shift) > 0):
        direction = p.let("e", shift / norm(shift))
        along = p.let("f", lambda v: dot(v, direction), VEC)
        p.have(norm(direction) == 1)
        with p.show(lipschitz(along, 1)):
            p.unfold()
            x, y = p.fix("x"), p.fix("y")
            p.have(abs(dot(x - y, direction)) <= norm(x - y) * norm(direction))
        p.have(E(P, along) - E(Q, along) == dot(shift, direction), [mean])
        p.have(dot(shift, direction) == norm(shift))
        p.qed([p.cite("theorem-22"), use(analysis.upper_bound, *tests(P, Q), along)])


@proves("eq-87", "eq-88", "eq-89", "eq-90")
def marginals(p: Derivation) -> None:
    p.qed(because="a function of one point has the same mean under the coupling")


@proves("eq-91", "eq-92")
def integrand_bounded(p: Derivation) -> None:
    i, C, f, gamma = p.names("i C f gamma")
    pointwise = integrate(gamma, lambda z: f(fst(z)) - f(snd(z)) <= C * dist(fst(z), snd(z)) ** i)
    x, y = variables("x y", M)
    seminorm = p.have(forall([x, y], abs(f(x) - f(y)) <= C * dist(x, y) ** i), [holder])
    p.qed([p.cite("eq-90"), pointwise, seminorm])


@proves("theorem-24")
def half_of_duality(p: Derivation) -> None:
    i, C, f, X, Y = p.names("i C f X Y")
    change = E(X, f) - E(Y, f)
    bounded = change <= C * cost(any_coupling, i)
    with p.show(forall(any_coupling, bounded, where=coupling(any_coupling, X, Y))):
        p.qed([p.cite("eq-92", gamma=p.fix("gamma"))])
    p.qed([wasserstein.below_every_cost(i, X, Y, change, C)])


@proves("eq-93")
def with_a_margin(p: Derivation) -> None:
    p.qed([p.cite("theorem-24")])


@proves("corollary-25")
def lipschitz_cost(p: Derivation) -> None:
    C, c, X, Y = p.names("C c X Y")
    with p.show(holder(c, 1, C)):
        p.unfold()
        p.qed([convexity.lipschitz_bound(c, C, p.fix("x"), p.fix("y"))])
    for P, Q in ((X, Y), (Y, X)):
        p.have(E(P, c) - E(Q, c) <= C * W(1, P, Q), [p.cite("theorem-24", i=1, f=c, X=P, Y=Q)])
    p.qed([wasserstein.symmetric(1, X, Y)])
