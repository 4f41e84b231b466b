"""Corners of definedness, obligations and verdicts. Each one kills a mutant."""

from types import SimpleNamespace

import pytest

from verify.kernel.certificate import (
    Clash,
)
from verify.kernel.definedness import defined, holds
from verify.kernel.errors import KernelError
from verify.kernel.normal import normal
from verify.kernel.obligation import choices, obligation
from verify.kernel.theorem import certify, generalise
from verify.logic.claims import Claim
from verify.logic.errors import InputError
from verify.logic.sorts import REAL, VEC, Fun
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Num, Var
from verify.logic.vocabulary.analysis import iterate, recurse, summation
from verify.logic.vocabulary.arithmetic import (
    between,
    dot,
    integer,
    log,
    natural,
    norm,
    sqrt,
)
from verify.logic.vocabulary.functions import (
    argmin,
    convex,
    is_subgradient,
    minimises,
    strongly_convex,
    subgrad,
)
from verify.logic.vocabulary.logic import (
    all_of,
    exists,
    forall,
    implies,
    ite,
)
from verify.witness.evaluation import Formula, Witness
from verify.witness.verdicts import Attainment, Proof, Vacuity

a, b, c, n, x, state = variables("a b c n x state", REAL)
u = Var("u", VEC)
f, g = Var("f", Fun(VEC, REAL)), Var("g", Fun(REAL, REAL))
K = Var("K", Fun(Fun(REAL, REAL), REAL))
ONE = Num(1)


@pytest.mark.parametrize(
    ("term", "conditions"),
    [
        (Num(2) ** 3 / 4, []),
        (ONE / 0, [Num(0) != 0]),
        (log(sqrt(a)) / b, [a >= 0, sqrt(a) > 0, b != 0]),
        (g(1 / a), [a != 0]),
        (Var("h", Fun(REAL, REAL, REAL))(1 / a, 1 / b), [a != 0, b != 0]),
        (K(Lam(a, 1 / a)), [forall(a, a != 0)]),
        (Lam(a, 1 / a)(b), [b != 0]),
        (Lam(a, Lam(b, a / b))(1, c), [c != 0]),
        (Lam(a, ONE)(1 / b), [b != 0]),
        (Lam(a, Lam(b, ONE))(1 / c, 2), [c != 0]),
        (Lam(a, Lam(b, ONE))(2, 1 / c), [c != 0]),
        (Lam(a, Lam(b, ONE)(1 / a))(c), [c != 0]),
        (Lam(g, g(b))(Lam(a, 1 / a)), [b != 0]),
        (Lam(g, g(c))(Lam(a, Lam(b, a / b))(1)), [c != 0]),
        (
            implies(1 / a > 0, 1 / b > 0),
            [
                implies(~((b != 0) & (1 / b > 0)), a != 0),
                implies(implies(a != 0, 1 / a > 0), b != 0),
            ],
        ),
        (
            ite(1 / a > 0, 1 / b, 1 / c),
            [a != 0, implies(1 / a > 0, b != 0), implies(~(1 / a > 0), c != 0)],
        ),
        (
            summation(1, 3, Lam(a, 1 / (a - x))),
            [forall(a, a - x != 0, where=between(a, 1, 3))],
        ),
        (
            summation(1, x, Lam(a, 1 / a)),
            [forall(a, a != 0, where=between(a, 1, x)), integer(x), ONE <= x + 1],
        ),
        (summation(1, 3, Lam(a, u / a)), [forall(a, a != 0, where=between(a, 1, 3))]),
        (iterate(g, 1 / a, 1 / b), [a != 0, b != 0, natural(1 / a)]),
    ],
)
def test_where_a_term_is_defined(term, conditions):
    assert normal(all_of(*defined(term))) is normal(all_of(*conditions))


@pytest.mark.parametrize("taken", [n, state])
@pytest.mark.parametrize("place", range(3))
def test_a_step_has_to_be_defined_along_the_orbit_whatever_the_names(taken, place):
    shift, count, start = (taken if k == place else Num(2) for k in range(3))
    timed, plain = Lam(a, Lam(b, 1 / (a - b + shift))), Lam(b, 1 / (b + shift))
    for term, divisor in (
        (recurse(timed, count, start), c - recurse(timed, c, start) + shift),
        (iterate(plain, count, start), iterate(plain, c, start) + shift),
    ):
        wanted = forall(c, divisor != 0, where=between(c, 0, count - 1))
        assert normal(defined(term)[-1]) is normal(wanted)


@pytest.mark.parametrize(
    ("formula", "meaning"),
    [
        (
            implies(1 / a > 0, 1 / b > 0),
            implies(implies(a != 0, 1 / a > 0), (b != 0) & (1 / b > 0)),
        ),
        ((a == 0) | (1 / a > 0), (a == 0) | ((a != 0) & (1 / a > 0))),
        ((1 / a < 0) | (1 / a > 0), (a != 0) & ((1 / a < 0) | (1 / a > 0))),
        (exists(a, 1 / a > 0), exists(a, (a != 0) & (1 / a > 0))),
        (Lam(b, exists(a, b / a > 0))(1), exists(a, (a != 0) & (1 / a > 0))),
        (~Lam(b, exists(a, b / a > 0))(1), ~exists(a, implies(a != 0, 1 / a > 0))),
        (Lam(b, Lam(c, exists(a, b / a > c)))(1, 0), exists(a, (a != 0) & (1 / a > 0))),
    ],
)
def test_definedness_stays_inside_premises_and_quantifiers(formula, meaning):
    assert normal(holds(formula)) is normal(meaning)


def test_each_choice_is_a_new_variable_with_its_own_assumption():
    claim = Claim((f, u), (1 / f(u) > 0,), dot(argmin(f), subgrad(f, u)) >= 0)
    best, slope = choices(claim).values()
    assert (best.name, slope.name) == ("argmin1", "subgrad2")
    supports = implies(convex(f), is_subgradient(f, u, slope))
    wanted = (f(u) != 0, 1 / f(u) > 0, minimises(f, best), supports)
    assert all_of(*obligation(claim).assumptions) is normal(all_of(*wanted))


def test_a_choice_may_stand_under_a_binder_but_not_depend_on_it():
    assert len(choices(Claim((f,), (), forall(u, f(argmin(f)) <= f(u))))) == 1
    with pytest.raises(InputError, match="bound variable"):
        choices(Claim((f,), (), forall(u, norm(subgrad(f, u)) <= 1)))


@pytest.mark.parametrize("declared", [convex(f), strongly_convex(f, a)])
def test_a_function_declared_convex_has_its_subgradient_outright(declared):
    claim = Claim((f, u, a), (declared,), norm(subgrad(f, u)) >= 0)
    (slope,) = choices(claim).values()
    assert all_of(*obligation(claim).assumptions) is declared & is_subgradient(f, u, slope)


def test_a_proof_has_to_show_that_the_conclusion_is_defined():
    claim = Claim((a,), (), 1 / a == 1 / a)
    assert obligation(claim).conclusion is normal((a != 0) & claim.conclusion)


def test_a_lookalike_of_a_theorem_gives_no_verdict():
    claim = Claim((a,), (), a > 0)
    forged = SimpleNamespace(hypotheses=(), conclusion=obligation(claim).absurd().formula)
    with pytest.raises(KernelError, match="not a theorem"):
        Vacuity(claim, forged)


def test_only_a_bound_can_be_attained():
    with pytest.raises(KernelError, match="no bound"):
        Attainment(Claim((a,), (), a == 0), Witness({a: 0}))


def test_a_verdict_keeps_the_minimiser_that_the_kernel_found():
    claim = Claim((f,), (), f(argmin(f)) <= f(argmin(f)))
    (best,) = choices(claim).values()
    theorem = certify([], implies(minimises(f, best), f(best) <= f(best)), Clash())
    theorem = generalise(f, generalise(best, theorem))
    witness = Witness({f: Formula(Lam(u, dot(u, u)))})
    assert Proof(claim, theorem, witness).instance.values[best] == (0,)
    assert Attainment(claim, witness).witness.values[best] == (0,)
