"""Rules of the search for theorems that the corpora do not reach, and its walks over deep terms."""

import sys
from functools import reduce
from operator import add
from time import process_time

import numpy as np
import pytest

from verify.deadline import Deadline
from verify.language.reader import parse_claims
from verify.logic.sorts import REAL, VEC
from verify.logic.symbols import variables
from verify.logic.terms import Num, Var
from verify.logic.vocabulary.arithmetic import dot
from verify.prove.sdp.parameters import Structure
from verify.prove.search import prove, prove_plainly
from verify.prove.theorems import algebra, numerics, rules
from verify.prove.theorems.units import Units

PLAIN = {
    "an assumed floor under the least value": """
        real low
        integer T
        vector x[k] for k in 0..T
        function f: convex
        assume T >= 0
        assume f(u) >= low for all vector u
        claim c: (min(2*f(x[k]) for k in 0..T) - 2*low)^3 >= 0""",
    "a sum that loses its first term": """
        integer T
        real a[k] for k in 0..T
        assume T >= 1
        assume a[k] >= 0 for k in 0..T
        claim c: sum(a[k] for k in 1..T) <= sum(a[k] for k in 0..T)""",
    "the gradient of a negative, a constant and a linear term": """
        vector x, v
        function f: differentiable
        let F(w) = -f(w) + 3 + dot(v, w)
        claim c: grad(F, x) == v - grad(f, x)""",
    "a multiple of a sum of convex functions": """
        real a
        vector x, y
        function f: convex
        function h: convex
        assume a > 0
        let F(w) = a*(f(w) + h(w))/2
        claim c: norm(prox(F, 1, x) - prox(F, 1, y))^2 <= norm(x - y)^2""",
    "draws with different means": """
        integer n
        real s
        assume n >= 1
        vector m[j] for j in 1..n
        random g[j]: mean(m[j]), variance(s) for j in 1..n
        claim c: E(norm(sum(g[j] for j in 1..n) - sum(m[j] for j in 1..n))^2) <= n*s""",
}
IN_SQUARES = {
    "the least gap, with the minimum inside it": """
        real G
        integer T
        vector x[0]
        function f: convex, lipschitz(G)
        assume T >= 0
        let best = argmin(f)
        for k in 0..T-1:
            assume grad(f, x[k]) != 0
            let x[k+1] = x[k] - (f(x[k]) - f(best))/norm(grad(f, x[k]))^2*grad(f, x[k])
        claim c: min(f(x[k]) - f(best) for k in 0..T) <= G*norm(x[0] - best)/sqrt(T + 1)""",
    "a length whose rate stands before it": """
        integer T
        vector x[0], z
        operator N: lipschitz(1)
        assume N(z) == z and T >= 1
        let x[k+1] = x[0]/(k + 2) + (k + 1)/(k + 2)*N(x[k]) for k in 0..T-1
        claim c: norm(x[T] - N(x[T])) <= 2/(T + 1)*norm(x[0] - z)""",
}


def claim(source):
    return parse_claims("\n".join(line[8:] for line in source.split("\n")))[0].claim


def soon():
    return Deadline.after(60, process_time)


@pytest.mark.parametrize("kind", PLAIN)
def test_a_rule_gives_its_claim_without_induction(kind):
    assert not prove_plainly(claim(PLAIN[kind]), soon()).hypotheses


@pytest.mark.slow
@pytest.mark.parametrize("kind", IN_SQUARES)
def test_a_bound_by_a_length_is_proved_in_squares(kind):
    assert not prove(claim(IN_SQUARES[kind]), (), soon()).hypotheses


def test_a_sum_that_is_deeper_than_the_stack_is_read():
    (a,), (u, v), hole = variables("a", REAL), variables("u v", VEC), Var("?0", VEC)
    count = sys.getrecursionlimit() + 100
    total, pattern = (reduce(add, [dot(x, v) / a] * count) for x in (u, hole))
    assert algebra.linear(total, algebra.is_heavy).keys() == {dot(u, v)}
    assert rules.match(pattern, total, (hole,), {})[hole] is u
    assert [*numerics.Reading({a: np.array(2.0)})(total).values()] == [count / 2]
    assert [*map(id, Units([total]).products([a], [a * a])[0])] == [id(a ** Num(2))]
    structure = Structure({})
    assert not structure.is_plain(total)
    assert set(structure.divisors(total)) == {a}
