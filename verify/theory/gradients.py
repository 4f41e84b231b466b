"""Gradients of functions that are written out: sums, multiples, quadratics and compositions.

Each form has two lemmas, one that it is differentiable and one that gives its gradient. The tactics
apply both unasked, from the outside of a formula inwards. The last lemmas say which classes a
function stays in when a plane or a parabola is added to it.
"""

from collections.abc import Callable

from verify.derive.derivation import Derivation
from verify.derive.lemmas import Automatic, lemma
from verify.kernel.facts import calculus
from verify.logic.sorts import REAL, VEC, Fun
from verify.logic.symbols import function, variables
from verify.logic.terms import Term, TermLike, Var
from verify.logic.vocabulary.analysis import summation
from verify.logic.vocabulary.arithmetic import ZERO, between, dot, integer, maximum, norm
from verify.logic.vocabulary.functions import (
    convex,
    differentiable,
    grad,
    lipschitz,
    smooth,
    squared_hinge,
    strongly_convex,
)
from verify.logic.vocabulary.logic import forall
from verify.prove.tactics.general import General, use
from verify.theory.convexity import gradient_is_lipschitz, smooth_is_differentiable

a, b, L, low, high, i, n, s, t = variables("a b L low high i n s t", REAL)
x, v, z = variables("x v z", VEC)
f, h = variables("f h", Fun(VEC, REAL))
u, family = Var("u", Fun(REAL, REAL)), Var("family", Fun(REAL, VEC, REAL))


def of_w(body: Callable[[Term], Term]) -> Term:
    return function(body, VEC)


def as_quadratic(square: TermLike, linear: Term, constant: TermLike, at: Term = ZERO) -> General:
    return use(calculus.quadratic_rule, square, linear, constant, at)


both = [differentiable(f), differentiable(h)]
added, scaled = of_w(lambda w: f(w) + h(w)), of_w(lambda w: a * f(w))
linearity = Automatic(calculus.sum_rule, calculus.scale_rule, calculus.fermat)


@lemma([f, h], given=both, then=differentiable(added), automatic=True)
def sum_is_differentiable(p: Derivation) -> None:
    """A sum of differentiable functions is differentiable."""
    p.qed([use(calculus.sum_rule, f, h, ZERO)])


@lemma([a, f], given=[differentiable(f)], then=differentiable(scaled), automatic=True)
def multiple_is_differentiable(p: Derivation) -> None:
    """A multiple of a differentiable function is differentiable."""
    p.qed([use(calculus.scale_rule, a, f, ZERO)])


subtracted = of_w(lambda w: f(w) - h(w))


@lemma([f, h], given=both, then=differentiable(subtracted), automatic=True)
def difference_is_differentiable(p: Derivation) -> None:
    """A difference of differentiable functions is differentiable."""
    p.qed([sum_is_differentiable(f, lambda w: -1 * h(w))])


@lemma([f, h, x], given=both, then=grad(subtracted, x) == grad(f, x) - grad(h, x), automatic=True)
def of_difference(p: Derivation) -> None:
    """Gradients subtract."""
    p.qed([use(calculus.sum_rule, f, lambda w: -1 * h(w), x)])


negated = of_w(lambda w: -f(w))


@lemma([f], given=[differentiable(f)], then=differentiable(negated), automatic=True)
def negative_is_differentiable(p: Derivation) -> None:
    """The negative of a differentiable function is differentiable."""
    p.qed([multiple_is_differentiable(-1, f)])


@lemma([f, x], given=[differentiable(f)], then=grad(negated, x) == -grad(f, x), automatic=True)
def of_negative(p: Derivation) -> None:
    """A sign comes out of a gradient."""
    p.qed([use(calculus.scale_rule, -1, f, x)])


divided, divisible = of_w(lambda w: f(w) / a), [differentiable(f), a != 0]


@lemma([f, a], given=divisible, then=differentiable(divided), automatic=True)
def quotient_is_differentiable(p: Derivation) -> None:
    """A differentiable function over a constant is differentiable."""
    p.qed([multiple_is_differentiable(1 / a, f)])


@lemma([f, a, x], given=divisible, then=grad(divided, x) == grad(f, x) / a, automatic=True)
def of_quotient(p: Derivation) -> None:
    """A constant divisor comes out of a gradient."""
    p.qed([use(calculus.scale_rule, 1 / a, f, x)])


@lemma([b], then=differentiable(of_w(lambda w: b)), automatic=True)
def constant_is_differentiable(p: Derivation) -> None:
    """A constant is differentiable."""
    p.qed([as_quadratic(0, ZERO, b)])


@lemma([b, x], then=grad(of_w(lambda w: b), x) == 0, automatic=True)
def of_constant(p: Derivation) -> None:
    """A constant has no slope."""
    p.qed([as_quadratic(0, ZERO, b, x)])


linear, mirrored = of_w(lambda w: dot(w, v)), of_w(lambda w: dot(v, w))
affine = of_w(lambda w: dot(v, w - z))


@lemma([v], then=differentiable(linear) & differentiable(mirrored), automatic=True)
def linear_is_differentiable(p: Derivation) -> None:
    """A linear function is differentiable."""
    p.qed([as_quadratic(0, v, 0)])


@lemma([v, x], then=grad(linear, x) == v, automatic=True)
def of_linear(p: Derivation) -> None:
    """The gradient of w·v is v."""
    p.qed([as_quadratic(0, v, 0, x)])


@lemma([v, x], then=grad(mirrored, x) == v, automatic=True)
def of_mirrored(p: Derivation) -> None:
    """The gradient of v·w is v."""
    p.qed([as_quadratic(0, v, 0, x)])


@lemma([v, z], then=differentiable(affine), automatic=True)
def affine_is_differentiable(p: Derivation) -> None:
    """An affine function is differentiable."""
    p.qed([as_quadratic(0, v, -dot(v, z))])


@lemma([v, z, x], then=grad(affine, x) == v, automatic=True)
def of_affine(p: Derivation) -> None:
    """The gradient of v·(w − z) is v."""
    p.qed([as_quadratic(0, v, -dot(v, z), x)])


square, centred = of_w(lambda w: norm(w) ** 2), of_w(lambda w: norm(w - z) ** 2)


@lemma([], then=differentiable(square), automatic=True)
def square_is_differentiable(p: Derivation) -> None:
    """The squared norm is differentiable."""
    p.qed([as_quadratic(1, ZERO, 0)])


@lemma([x], then=grad(square, x) == 2 * x, automatic=True)
def of_square(p: Derivation) -> None:
    """The gradient of ‖w‖² is 2w."""
    p.qed([as_quadratic(1, ZERO, 0, x)])


@lemma([z], then=differentiable(centred), automatic=True)
def squared_distance_is_differentiable(p: Derivation) -> None:
    """The squared distance from a point is differentiable."""
    p.qed([as_quadratic(1, -2 * z, dot(z, z))])


@lemma([z, x], then=grad(centred, x) == 2 * (x - z), automatic=True)
def of_squared_distance(p: Derivation) -> None:
    """The gradient of ‖w − z‖² is 2(w − z)."""
    p.qed([as_quadratic(1, -2 * z, dot(z, z), x)])


ridge = of_w(lambda w: u(dot(w, v)))


@lemma([u, v], given=[differentiable(u)], then=differentiable(ridge), automatic=True)
def ridge_is_differentiable(p: Derivation) -> None:
    """A differentiable function of w·v is differentiable in w."""
    p.qed([use(calculus.chain_rule, u, linear, ZERO)])


@lemma(
    [u, v, x],
    given=[differentiable(u)],
    then=grad(ridge, x) == grad(u, dot(x, v)) * v,
    automatic=True,
)
def of_ridge(p: Derivation) -> None:
    """The gradient of u(w·v) is u′(w·v) times v."""
    p.qed([use(calculus.chain_rule, u, linear, x)])


hinge, hinged = function(lambda t: squared_hinge(t), REAL), of_w(lambda w: squared_hinge(h(w)))


@lemma([t], then=differentiable(hinge) & (grad(hinge, t) == -maximum(1 - t, 0)))
def hinge_has_a_derivative(p: Derivation) -> None:
    """The squared hinge has the derivative −max(1 − t, 0)."""
    error = squared_hinge(t) - squared_hinge(s) + maximum(1 - s, 0) * (t - s)
    p.have(forall([s, t], (error >= 0) & (error <= (t - s) ** 2)), [squared_hinge])
    p.qed([use(calculus.linear_approximation, hinge, lambda t: -maximum(1 - t, 0), 1, t)])


@lemma([h], given=[differentiable(h)], then=differentiable(hinged), automatic=True)
def hinge_is_differentiable(p: Derivation) -> None:
    """The squared hinge of a differentiable function is differentiable."""
    p.qed([hinge_has_a_derivative(0), use(calculus.chain_rule, hinge, h, ZERO)])


@lemma(
    [h, x],
    given=[differentiable(h)],
    then=grad(hinged, x) == -maximum(1 - h(x), 0) * grad(h, x),
    automatic=True,
)
def of_hinge(p: Derivation) -> None:
    """The gradient of a squared hinge, by the chain rule."""
    p.qed([hinge_has_a_derivative(h(x)), use(calculus.chain_rule, hinge, h, x)])


def total(last: Term) -> Term:
    return of_w(lambda w: summation(low, last, lambda i: family(i, w)))


def has_gradient(last: Term) -> Term:
    gradients = summation(low, last, lambda i: grad(family(i), x))
    return differentiable(total(last)) & (grad(total(last), x) == gradients)


termwise = [
    integer(low),
    integer(high),
    low <= high + 1,
    forall(i, differentiable(family(i)), where=between(i, low, high)),
]


@lemma([low, high, family, x], given=termwise, then=has_gradient(high))
def term_by_term(p: Derivation) -> None:
    """A finite sum is differentiated term by term."""
    empty = p.have(total(low - 1) == of_w(lambda w: 0 * low))
    with p.show(forall(n, has_gradient(n), where=between(n, low - 1, high))):
        k = p.induct("k", [empty], start=low - 1)
        longer = p.have(total(k + 1) == of_w(lambda w: total(k)(w) + family(k + 1, w)))
        p.qed([longer, use(calculus.sum_rule, total(k), family(k + 1), x)])


@lemma([low, high, family], given=termwise, then=differentiable(total(high)), automatic=True)
def finite_sum_is_differentiable(p: Derivation) -> None:
    """A finite sum of differentiable functions is differentiable."""
    p.qed([term_by_term(low, high, family, ZERO)])


@lemma([low, high, family, x], given=termwise, then=has_gradient(high).args[1], automatic=True)
def of_finite_sum(p: Derivation) -> None:
    """The gradient of a finite sum is the sum of the gradients."""
    p.qed([term_by_term(low, high, family, x)])


tilted, regularised = of_w(lambda w: f(w) - affine(w)), of_w(lambda w: a / 2 * square(w) + f(w))


@lemma([f, v, z], given=[convex(f)], then=convex(tilted), automatic=True)
def tilted_is_convex(p: Derivation) -> None:
    """A convex function less an affine one is convex."""
    p.qed([convex])


@lemma([f, v, z, L], given=[smooth(f, L)], then=smooth(tilted, L), automatic=True)
def tilted_is_smooth(p: Derivation) -> None:
    """An affine function changes no Lipschitz constant of a gradient."""
    p.have(L >= 0, [smooth_is_differentiable(f, L)])
    with p.show(lipschitz(of_w(lambda w: grad(tilted, w)), L)):
        p.unfold()
        first, second = p.fix("x"), p.fix("y")
        p.have(grad(tilted, first) - grad(tilted, second) == grad(f, first) - grad(f, second))
        p.qed([gradient_is_lipschitz(f, L, first, second)])
    p.unfold()


@lemma([a, f], given=[convex(f), a >= 0], then=strongly_convex(regularised, a), automatic=True)
def regularised_is_strongly_convex(p: Derivation) -> None:
    """A parabola makes a convex function strongly convex."""
    p.unfold()
    p.qed([p.have(of_w(lambda w: regularised(w) - a / 2 * square(w)) == f)])


@lemma([a, f, L], given=[smooth(f, L), a >= 0], then=smooth(regularised, a + L), automatic=True)
def regularised_is_smooth(p: Derivation) -> None:
    """A parabola adds its curvature to the Lipschitz constant of a gradient."""
    with p.show(lipschitz(of_w(lambda w: grad(regularised, w)), a + L)):
        p.unfold()
        first, second = p.fix("x"), p.fix("y")
        change, apart = grad(f, first) - grad(f, second), first - second
        p.have(norm(change) <= L * norm(apart), [gradient_is_lipschitz(f, L, first, second)])
        p.have(norm(a * apart + change) <= a * norm(apart) + norm(change))
        p.have(grad(regularised, first) - grad(regularised, second) == a * apart + change)
    p.unfold()
