"""Inequalities for all vectors that are decided at a minimiser, by tangents or at corners."""

import pytest

from verify.logic.sorts import BOOL, REAL, VEC, Fun
from verify.logic.symbols import variables
from verify.logic.terms import App, Lam, Op, Var
from verify.logic.vocabulary.arithmetic import dot, exp, norm
from verify.logic.vocabulary.functions import argmin_on, grad, huber, minimises_on
from verify.logic.vocabulary.logic import exists, forall, implies
from verify.witness.evaluation import Evaluator, Formula, Hull, Interpolant, Sample, Witness

t = Var("t", REAL)
u, v, w, e = variables("u v w e", VEC)
bowl, soft, cap, sampled = variables("bowl soft cap sampled", Fun(VEC, REAL))
hull, far, ball, left, right = variables("hull far ball left right", Fun(VEC, BOOL))
segment = Var("segment", Fun(REAL, BOOL))
HUGE = 10**40


def truth(formula, dimension=1):
    def along(a):
        return (a, *(0,) * (dimension - 1))

    def given(body):
        return Formula(Lam(w, body), {e: along(1)})

    values = {
        e: along(1),
        v: along(12),
        bowl: given(norm(w - 7 * e) ** 2 + 2),
        soft: given(huber(dot(e, w) - 20)),
        cap: given(-huber(dot(e, w) - 20)),
        sampled: Interpolant((Sample(along(7), along(0), 2),), convexity=0),
        hull: Hull((along(11), along(13))),
        far: Hull((along(20), along(21))),
        ball: given(norm(w - 12 * e) <= 1),
        left: given(dot(e, w) <= 5),
        right: given(dot(e, w) >= 5),
        segment: Hull((11, 13)),
    }
    return Evaluator(Witness(values, dimension)).truth(formula)


def tangent(f):
    return f(v) + dot(grad(f, v), u - v)


def within(first, second, body):
    return forall(u, forall(v, body, where=second(v)), where=first(u))


a, b = dot(e, u), dot(e, v)
ANSWERS = [
    (forall(u, sampled(u) >= 2), True),
    (forall(u, sampled(u) >= 2.01), False),
    (forall(u, Op("le", bowl(7 * e) + 0.01, bowl(u))), False),
    (forall([u, v], soft(u) >= tangent(soft)), True),
    (forall([u, v], soft(u) <= tangent(soft) + (a - b) ** 2 / 2), True),
    (forall([u, v], (a * a >= 0) & (tangent(soft) <= soft(u))), True),
    (forall(u, norm(u) <= 13, where=hull(u)), True),
    (forall(u, norm(u) <= 12.9, where=hull(u)), False),
    (forall(u, norm(u - 12 * e) <= 1, where=ball(u)), True),
    (forall(u, ~hull(u) | (norm(u) <= 13)), True),
    (forall(u, ~hull(u) | (norm(u) <= 12.9)), False),
    (forall(u, (norm(u) <= 13) & (norm(e) > 1), where=hull(u)), False),
    (within(hull, far, norm(u - v) <= 10), True),
    (within(hull, far, norm(u - v) <= 9.9), False),
    (within(hull, far, a - b <= -7), True),
]
# Each has this truth value, and may be beyond the evaluator.
TRAPS = [
    (forall(u, bowl(u + e) >= 3), False),
    (forall(u, sampled(u - e) >= 3), False),
    (forall(u, Op("le", 2 * (a - 7) ** 2, bowl(u))), False),
    (forall(u, App(Lam(w, norm(w) ** 2), u - e) >= 1), False),
    (forall(u, soft(u) + norm(u) >= 0), True),
    (forall([u, v], cap(u) >= tangent(cap)), False),
    (forall([u, v], soft(u) >= tangent(soft) - b * b * (b - 1)), False),
    (forall([u, v], (norm(e) > 1) & (soft(u) >= tangent(soft))), False),
    (forall([u, v], (norm(e) > 0) & (norm(e) > 1) & (soft(u) >= tangent(soft))), False),
    (forall([u, v], soft(u) + soft(v) >= -1), True),
    (forall([u, t], a * a + exp(t) >= 0), True),
    (forall(u, Op("diameter", Lam(v, soft(u) >= tangent(soft)), norm(e))), False),
    (forall(u, exists(v, implies(hull(u) & hull(v), a <= b))), True),
    (forall(u, (a - 12) ** 2 >= 1, where=hull(u)), False),
    (forall(u, (a - 12) ** 2 > 0, where=hull(u)), False),
    (forall(u, a <= 11, where=hull(u) & far(u)), True),
    (forall(u, a * a >= 1, where=hull(u)), True),
    (forall(u, a <= 13, where=norm(u) <= 14), False),
    (forall(v, b <= 13, where=App(Lam(w, norm(w - v) <= 1), v)), False),
    (within(hull, Lam(w, norm(w - u) <= 1), b <= 13), False),
    (forall([u, v], a - b <= 1, where=hull(u)), False),
    (forall(u, a <= 13, where=hull(u - e)), False),
    (forall(u, a <= 11, where=hull(u) & hull(e)), True),
    (forall(u, forall(u, a <= 13), where=hull(u)), False),
    (forall([u, t], a + t <= 26, where=hull(u) & segment(t)), True),
    (forall(u, hull(u) | (a <= 13)), False),
    (forall(u, (hull(u) & hull(u)) | (a <= 13)), False),
    (forall(u, a >= -HUGE, where=left(u)), False),
    (forall(u, a <= HUGE, where=right(u)), False),
    # The premise is about the free v, and says nothing of the bound one.
    (forall(u, implies(hull(u) & hull(v), forall(v, norm(u - v) <= 2))), False),
    (forall(u, implies(hull(u) & far(v), forall(v, norm(u - v) <= 2))), True),
    (minimises_on(bowl, hull, 13 * e), False),
    (minimises_on(bowl, ball, 12 * e), False),
    (argmin_on(Lam(w, -dot(e, w) + 2 * abs(dot(e, w) - 30)), far) == 21 * e, True),
]


@pytest.mark.parametrize(("formula", "answer"), ANSWERS, ids=repr)
def test_an_inequality_is_decided_where_it_is_nearest_to_failing(formula, answer):
    assert truth(formula) is answer


@pytest.mark.parametrize("dimension", [1, 2])
@pytest.mark.parametrize(("formula", "answer"), TRAPS, ids=repr)
def test_a_formula_of_nearly_that_form_gets_no_wrong_answer(formula, answer, dimension):
    assert truth(formula, dimension) in (answer, None)


def test_a_ball_in_the_plane_has_no_corners():
    assert truth(forall(u, norm(u - a * e) <= 0.5, where=ball(u)), 2) is not True


@pytest.mark.parametrize(
    ("region", "point", "answer"),
    [(ball, 11, True), (hull, 11, True), (right, 7, True), (left, 7, False), (left, 5, True)],
    ids=repr,
)
def test_a_minimiser_on_a_set_lies_in_it(region, point, answer):
    assert truth(minimises_on(bowl, region, point * e), 2) is answer


def test_the_minimiser_on_a_set_need_not_be_the_nearest_point_to_the_free_one():
    """On x ≥ 5, x² + (y − x)² is least at (5, 5), not at (5, 0)."""
    skew = Lam(w, dot(e, w) ** 2 + (dot(u, w) - dot(e, w)) ** 2)
    evaluator = Evaluator(Witness({e: (1, 0), u: (0, 1)}, 2))
    assert evaluator.truth(argmin_on(skew, Lam(w, dot(e, w) >= 5)) == 5 * e) is not True
