"""Measure and expectation.

Every law is a Borel probability measure on a Polish space, and so is Radon. Measurability is for
the completion of the law, which is why a function may be anything at all on a null set.
"""

from verify.kernel.facts.fact import Fact
from verify.logic.sorts import BOOL, REAL, VEC, Dist, Fun, Pair, Set, Space
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Var
from verify.logic.vocabulary.analysis import bounded, complete, summation, sup
from verify.logic.vocabulary.arithmetic import between, dist, dot
from verify.logic.vocabulary.functions import convex, differentiable, holder, lipschitz
from verify.logic.vocabulary.logic import forall, fst, pair, snd
from verify.logic.vocabulary.probability import (
    E,
    W,
    almost_surely,
    bind,
    dirac,
    discrete,
    finite,
    integrable,
    measurable,
    mixture,
    moment,
    product,
    push,
    weights,
)

M, N, O = Space("M"), Space("N"), Space("O")
a, p, q, m, i, L, low, high = variables("a p q m i L low high", REAL)
size, pieces = Var("size", Fun(N, REAL)), Var("pieces", Fun(REAL, M, VEC))
x, y, c = Var("x", M), Var("y", N), Var("c", VEC)
X, Y = variables("X Y", Dist(M))
Z = Var("Z", Dist(N))
f, g = variables("f g", Fun(M, VEC))
u, v = variables("u v", Fun(M, REAL))
phi, chi = variables("phi chi", Fun(M, N))
omega = Var("omega", Fun(M, O))
psi, h = Var("psi", Fun(N, O)), Var("h", Fun(N, VEC))
cost, joint = Var("cost", Fun(VEC, REAL)), Var("joint", Fun(Pair(M, N), VEC))
K, family = Var("K", Fun(M, Dist(N))), Var("family", Fun(REAL, Dist(M)))
w, values, points = Var("w", Fun(REAL, REAL)), Var("e", Fun(REAL, VEC)), Var("s", Fun(REAL, M))
P, Q, R = variables("P Q R", Fun(M, BOOL))
anything = Var("anything", Fun(M, Set("A")))
z, z2 = variables("z z2", Pair(M, N))

BOREL = "Continuous functions of measurable ones are measurable"
identity_is_measurable = Fact(BOREL, [X], then=measurable(X, Lam(x, x)))
holder_is_measurable = Fact(
    BOREL,
    [X, phi, psi, p, L],
    given=[holder(psi, p, L), p > 0, measurable(X, phi)],
    then=measurable(X, Lam(x, psi(phi(x)))),
)
differentiable_is_measurable = Fact(
    BOREL,
    [X, f, cost],
    given=[differentiable(cost), measurable(X, f)],
    then=measurable(X, Lam(x, cost(f(x)))),
)
convex_is_measurable = Fact(
    BOREL,
    [X, f, cost],
    given=[convex(cost), measurable(X, f)],
    then=measurable(X, Lam(x, cost(f(x)))),
)
pair_is_measurable = Fact(
    BOREL,
    [X, phi, omega],
    given=[measurable(X, phi), measurable(X, omega)],
    then=measurable(X, Lam(x, pair(phi(x), omega(x)))),
)
dirac_is_measurable = Fact(
    BOREL, [X, phi], given=[measurable(X, phi)], then=measurable(X, Lam(x, dirac(phi(x))))
)
pair_distance = Fact(
    "The metric of a product",
    [z, z2],
    then=dist(z, z2) == dist(fst(z), fst(z2)) + dist(snd(z), snd(z2)),
)

DISCRETE = "Laws with countable support"
discrete_measurable = Fact(
    DISCRETE, [X, anything], given=[discrete(X)], then=measurable(X, anything)
)
dirac_law = Fact(
    DISCRETE,
    [x, phi, p],
    given=[p > 0],
    then=discrete(dirac(x)) & integrable(dirac(x), phi, p),
)
finite_law = Fact(
    DISCRETE,
    [m, w, points, p],
    given=[weights(m, w), p > 0],
    then=discrete(finite(m, w)) & integrable(finite(m, w), points, p),
)
dirac_mean = Fact(DISCRETE, [x, f], then=E(dirac(x), f) == f(x))
finite_mean = Fact(
    DISCRETE,
    [m, w, values],
    given=[weights(m, w)],
    then=E(finite(m, w), values) == summation(1, m, lambda i: w(i) * values(i)),
)

LEBESGUE = "The spaces Lᵖ"
integrable_is_measurable = Fact(
    LEBESGUE, [X, phi, p], given=[integrable(X, phi, p)], then=measurable(X, phi) & (p > 0)
)
constant_is_integrable = Fact(LEBESGUE, [X, y, p], given=[p > 0], then=integrable(X, Lam(x, y), p))
lower_order = Fact(
    LEBESGUE,
    [X, phi, p, q],
    given=[integrable(X, phi, q), p > 0, p <= q],
    then=integrable(X, phi, p),
)
combination_is_integrable = Fact(
    LEBESGUE,
    [X, a, f, g, p],
    given=[integrable(X, f, p), integrable(X, g, p)],
    then=integrable(X, Lam(x, a * f(x) + g(x)), p),
)
distance_is_integrable = Fact(
    LEBESGUE,
    [X, phi, chi, p],
    given=[integrable(X, phi, p), integrable(X, chi, p)],
    then=integrable(X, Lam(x, dist(phi(x), chi(x))), p),
)
power_is_integrable = Fact(
    LEBESGUE,
    [X, u, q, p],
    given=[q > 0, integrable(X, u, q * p)],
    then=integrable(X, Lam(x, abs(u(x)) ** q), p),
)
piecewise_is_integrable = Fact(
    LEBESGUE,
    [X, u, low, high, pieces, p],
    given=[
        measurable(X, u),
        forall(x, between(u(x), low, high)),
        forall(i, integrable(X, pieces(i), p), where=between(i, low, high)),
    ],
    then=integrable(X, Lam(x, pieces(u(x), x)), p),
)
product_is_integrable = Fact(
    "Hölder's inequality",
    [X, u, f, p],
    given=[integrable(X, u, 2 * p), integrable(X, f, 2 * p)],
    then=integrable(X, Lam(x, u(x) * f(x)), p),
)
domination = Fact(
    "Domination",
    [X, phi, y, u, p],
    given=[
        measurable(X, phi),
        integrable(X, u, p),
        almost_surely(X, Lam(x, dist(phi(x), y) <= u(x))),
    ],
    then=integrable(X, phi, p),
)

LINEAR = "Expectation is linear"
normalised = Fact(LINEAR, [X, c], then=E(X, Lam(x, c)) == c)
linear = Fact(
    LINEAR,
    [X, a, f, g],
    given=[integrable(X, f, 1), integrable(X, g, 1)],
    then=E(X, Lam(x, a * f(x) + g(x))) == a * E(X, f) + E(X, g),
)
coordinate = Fact(
    LINEAR,
    [X, f, c],
    given=[integrable(X, f, 1)],
    then=E(X, Lam(x, dot(f(x), c))) == dot(E(X, f), c),
)
monotone = Fact(
    "Expectation is monotone",
    [X, u, v],
    given=[integrable(X, u, 1), integrable(X, v, 1), almost_surely(X, Lam(x, u(x) <= v(x)))],
    then=E(X, u) <= E(X, v),
)

NULL = "Null sets"
null_sets = Fact(
    NULL,
    [X, P, Q, R],
    given=[almost_surely(X, P), almost_surely(X, Q), forall(x, R(x), where=P(x) & Q(x))],
    then=almost_surely(X, R),
)
null_change = Fact(
    NULL,
    [X, phi, chi, p],
    given=[integrable(X, phi, p), almost_surely(X, Lam(x, chi(x) == phi(x)))],
    then=integrable(X, chi, p),
)
vanishing = Fact(
    NULL,
    [X, u],
    given=[integrable(X, u, 1), forall(x, u(x) >= 0), E(X, u) == 0],
    then=almost_surely(X, Lam(x, u(x) == 0)),
)

determined = Fact(
    "Bounded Lipschitz functions determine a law",
    [X, Y],
    given=[forall(u, E(X, u) == E(Y, u), where=bounded(u) & lipschitz(u, 1))],
    then=X == Y,
)

TOWER = "Integration against a kernel"
tower = Fact(
    TOWER,
    [X, K, h],
    given=[measurable(X, K), integrable(bind(X, K), h, 1)],
    then=integrable(X, Lam(x, E(K(x), h)), 1) & (E(bind(X, K), h) == E(X, Lam(x, E(K(x), h)))),
)
tonelli = Fact(
    "Tonelli's theorem",
    [X, K, size, v],
    given=[
        measurable(X, K),
        measurable(bind(X, K), size),
        forall(y, size(y) >= 0),
        forall(x, integrable(K(x), size, 1) & (E(K(x), size) <= v(x))),
        integrable(X, v, 1),
    ],
    then=integrable(bind(X, K), size, 1),
)
image_is_integrable = Fact(
    TOWER,
    [X, phi, psi, p],
    given=[measurable(X, phi)],
    then=integrable(push(X, phi), psi, p) == integrable(X, Lam(x, psi(phi(x))), p),
)
mixture_is_integrable = Fact(
    TOWER,
    [m, w, family, phi, p],
    given=[weights(m, w), forall(i, integrable(family(i), phi, p), where=between(i, 1, m))],
    then=integrable(mixture(m, w, family), phi, p),
)

FUBINI = "Fubini's theorem"
marginals = Fact(
    FUBINI,
    [X, Z],
    then=(push(product(X, Z), Lam(z, fst(z))) == X) & (push(product(X, Z), Lam(z, snd(z))) == Z),
)
_inner = Lam(x, E(Z, Lam(y, joint(pair(x, y)))))
fubini = Fact(
    FUBINI,
    [X, Z, joint],
    given=[integrable(product(X, Z), joint, 1)],
    then=integrable(X, _inner, 1) & (E(product(X, Z), joint) == E(X, _inner)),
)

wasserstein_space = Fact(
    "Wₚ is a complete metric on the laws with a p-th moment",
    [p, x],  # the point only names the space
    given=[p >= 1],
    then=complete(Lam(X, moment(X, p)), Lam(X, Lam(Y, W(p, X, Y)))),
)
kantorovich_rubinstein = Fact(
    "The Kantorovich–Rubinstein theorem",
    [X, Y],
    given=[moment(X, 1), moment(Y, 1)],
    then=W(1, X, Y) == sup(u, abs(E(X, u) - E(Y, u)), where=lipschitz(u, 1)),
)
