"""Gradients and convexity."""

from verify.kernel.facts.fact import Fact
from verify.logic.sorts import REAL, VEC, Fun
from verify.logic.symbols import function, variables
from verify.logic.terms import Term, Var
from verify.logic.vocabulary.arithmetic import dot, norm
from verify.logic.vocabulary.functions import (
    convex,
    convex_set,
    differentiable,
    grad,
    integrable_on,
    integral,
    is_subgradient,
    minimises,
    project,
    prox,
    smooth,
    strongly_convex,
)
from verify.logic.vocabulary.logic import exists, forall

a, b, t, L, mu = variables("a b t L mu", REAL)
x, y, v = variables("x y v", VEC)
f, h = variables("f h", Fun(VEC, REAL))
slope = Var("slope", Fun(VEC, VEC))
u, C = Var("u", Fun(REAL, REAL)), Var("C", convex_set.parameters[0].sort)


def _has_gradient(of: Term, at_x: Term) -> Term:
    return differentiable(of) & (grad(of, x) == at_x)


unit_vector = Fact("The dimension is at least one", [], then=exists(v, dot(v, v) == 1))

sum_rule = Fact(
    "The gradient is linear",
    [f, h, x],
    given=[differentiable(f), differentiable(h)],
    then=_has_gradient(function(lambda w: f(w) + h(w), VEC), grad(f, x) + grad(h, x)),
)
scale_rule = Fact(
    "The gradient is linear",
    [a, f, x],
    given=[differentiable(f)],
    then=_has_gradient(function(lambda w: a * f(w), VEC), a * grad(f, x)),
)
quadratic_rule = Fact(
    "The gradient of a quadratic",
    [a, v, b, x],
    then=_has_gradient(function(lambda w: a * dot(w, w) + dot(v, w) + b, VEC), 2 * a * x + v),
)
chain_rule = Fact(
    "The chain rule",
    [u, h, x],
    given=[differentiable(u), differentiable(h)],
    then=_has_gradient(function(lambda w: u(h(w)), VEC), grad(u, h(x)) * grad(h, x)),
)
linear_approximation = Fact(
    "A linear approximation with a quadratic error is the derivative",
    [f, slope, L, x],
    given=[forall([y, v], abs(f(v) - f(y) - dot(slope(y), v - y)) <= L * norm(v - y) ** 2)],
    then=_has_gradient(f, slope(x)),
)
fermat = Fact(
    "Fermat's rule", [f, x], given=[differentiable(f), minimises(f, x)], then=grad(f, x) == 0
)
fundamental_theorem = Fact(
    "The fundamental theorem of calculus",
    [u, L, a, b],
    given=[smooth(u, L), a <= b],
    then=integrable_on(a, b, lambda t: grad(u, t))
    & (integral(a, b, lambda t: grad(u, t)) == u(b) - u(a)),
)

gradient_inequality = Fact(
    "The gradient inequality",
    [f, x, y],
    given=[convex(f), differentiable(f)],
    then=f(y) >= f(x) + dot(grad(f, x), y - x),
)
descent = Fact(
    "The descent lemma",
    [f, L, x, y],
    given=[smooth(f, L)],
    then=abs(f(y) - f(x) - dot(grad(f, x), y - x)) <= L / 2 * norm(y - x) ** 2,
)
subgradient_exists = Fact(
    "A finite convex function has subgradients",
    [f, x],
    given=[convex(f)],
    then=exists(v, is_subgradient(f, x, v)),
)
minimiser_exists = Fact(
    "A strongly convex function has a minimiser",
    [f, mu],
    given=[strongly_convex(f, mu), mu > 0],
    then=exists(x, minimises(f, x)),
)
proximal_point = Fact(
    "Optimality of the proximal point",
    [f, t, x],
    given=[convex(f), t > 0],
    then=is_subgradient(f, prox(f, t, x), (x - prox(f, t, x)) / t),
)
projection = Fact(
    "Projection on a closed convex set",
    [C, x, y],
    given=[convex_set(C)],
    then=C(project(C, x)) & (~C(y) | (dot(x - project(C, x), y - project(C, x)) <= 0)),
)
