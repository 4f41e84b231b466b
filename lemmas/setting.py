"""The standing assumptions, and the objects of stochastic gradient descent built on them.

There are m convex losses fⁱ = loss(i) on ℝⁿ. Their gradients are bounded by G and Lipschitz with
constant H. Section J shows that the paper's losses L(yⁱ, w·xⁱ) are of this kind if L has a bounded
slope, with H the largest ‖xⁱ‖²c*, and how to cut the squared hinge so that it has one. The
regulariser has a weight λ > 0, and the learning rate is η > 0.
"""

from verify import (
    REAL,
    VEC,
    Dist,
    Fun,
    Scope,
    Term,
    Var,
    all_of,
    argmin,
    between,
    convex,
    dirac,
    forall,
    function,
    grad,
    iterate,
    lipschitz,
    mixture,
    norm,
    push,
    recurse,
    smooth,
    summation,
    variables,
)

m, lam, eta, G, H = variables("m lam eta G H", REAL)
loss = Var("loss", Fun(REAL, VEC, REAL))
index = Var("index", Fun(REAL, REAL))  # index(t) is the example that leads from w_t to w_{t+1}
D_star = Var("D_star", Dist(VEC))

# The cost cⁱ of one example (268), the mean loss f (130), the mean cost c (131), its minimiser.
cost = function(lambda i, w: lam / 2 * norm(w) ** 2 + loss(i, w), REAL, VEC)
f = function(lambda w: 1 / m * summation(1, m, lambda i: loss(i, w)), VEC)
c = function(lambda w: lam / 2 * norm(w) ** 2 + f(w), VEC)
w_star = argmin(c)

# The step φⁱ on one example (271), and what a step on a random example does to a law.
phi = function(lambda i, w: w - eta * (lam * w + grad(loss(i), w)), REAL, VEC)
p = function(lambda D: mixture(m, lambda i: 1 / m, lambda i: push(D, phi(i))), Dist(VEC))
eta_star = 1 / (H + lam)


def path(t: Term, start: Term) -> Term:
    """The state w_t after t steps from `start`, on the examples index(0), …, index(t − 1)."""
    return recurse(function(lambda s, w: phi(index(s), w), REAL, VEC), t, start)


def law(t: Term, start: Term) -> Term:
    """The law Dᵗ of the state after t steps from `start`, on independent uniform examples."""
    return iterate(p, t, dirac(start))


def regularised_losses(scope: Scope) -> None:
    """Declare m, λ, G, H and the losses."""
    scope.integer("m", at_least=1)
    scope.real("lam", positive=True)
    scope.real("G", nonnegative=True)
    scope.real("H", nonnegative=True)
    scope.variable("loss", loss.sort)
    i = Var("i", REAL)
    well_behaved = all_of(convex(loss(i)), smooth(loss(i), H), lipschitz(loss(i), G))
    scope.assume(forall(i, well_behaved, where=between(i, 1, m)))
    for name, term in {"cost": cost, "f": f, "c": c, "w_star": w_star}.items():
        scope.let(name, term)


def gradient_descent(scope: Scope, *, may_stand_still: bool = False) -> None:
    """Declare the losses and a learning rate η > 0, or η ≥ 0 where the paper allows it."""
    regularised_losses(scope)
    scope.real("eta", positive=not may_stand_still, nonnegative=may_stand_still)
    scope.let("phi", phi)
    scope.let("p", p)


def example(scope: Scope) -> Var:
    """Declare any one example i."""
    i = scope.integer("i", at_least=1)
    scope.assume(i <= m)
    return i


def examples_drawn(scope: Scope, steps: Term) -> None:
    """Declare any choice of examples for the first `steps` steps."""
    scope.variable("index", index.sort)
    s = Var("s", REAL)
    scope.assume(forall(s, between(index(s), 1, m), where=between(s, 0, steps - 1)))


def stationary_law(scope: Scope, order: Term | int = 2) -> None:
    """Declare D*, a law with a finite moment of this order that a step leaves unchanged."""
    scope.distribution("D_star", order=order)
    scope.assume(p(D_star) == D_star)


SHORT_STEPS = "η ≤ η* is implicit: Theorem 8 defines the stationary law D* only for such steps."
