import copy
import dataclasses
import json
import subprocess
import sys
from fractions import Fraction

import pytest

from verify.kernel import numbers
from verify.kernel.errors import KernelError
from verify.kernel.obligation import obligation
from verify.kernel.theorem import assume, discharge, generalise
from verify.language.reader import parse_claims
from verify.logic.claims import Claim
from verify.logic.sorts import REAL, VEC, Dist, Fun, Space
from verify.logic.terms import Var
from verify.logic.vocabulary.arithmetic import dist, dot, exp, log, norm
from verify.logic.vocabulary.functions import convex_set, huber, project
from verify.logic.vocabulary.logic import FALSE, TRUE
from verify.logic.vocabulary.probability import E
from verify.notation.showing import describe
from verify.store.examples import from_example
from verify.store.witnesses import dump, load
from verify.witness.evaluation import FiniteSpace, Hull, Interpolant, Law, Sample, Witness, check
from verify.witness.verdicts import Attainment, Proof, Refutation, Undefinedness, Vacuity

HALF = Fraction(1, 2)
x, t = Var("x", REAL), Var("t", REAL)


def claim(text):
    return parse_claims(text.replace("; ", "\n"))[0].claim


def status(text, **values):
    stated = claim(text)
    return check(stated, from_example(stated, values)).status


def data(*rows, **constants):
    return Interpolant(tuple(Sample((p,), (g,), value) for p, g, value in rows), **constants)


RATE = claim(
    "real L; vector x; function f: convex, smooth(L); assume L == 1; let best = argmin(f); "
    "claim c: 0 <= f(x - grad(f, x)/L) - f(best) <= L/6.000000000001*norm(x - best)^2"
)
HUBER = {"L": 1, "x": (3,), "f": lambda w: huber(norm(w)), "best": (0,)}
SAMPLED = HUBER | {
    "f": data((3, 1, 5 * HALF), (2, 1, 3 * HALF), (0, 0, 0), convexity=0, smoothness=1)
}


@pytest.mark.parametrize("example", [HUBER, SAMPLED])
def test_a_refutation_names_the_false_link_and_its_sides(example):
    refutation = Refutation(RATE, from_example(RATE, example))
    assert refutation.link is RATE.conclusion.args[1]
    assert refutation.sides == (Fraction(3, 2), 9 / Fraction("6.000000000001"))
    with pytest.raises(dataclasses.FrozenInstanceError):
        refutation.claim = RATE


def corruptions(item):
    """Copies with one leaf changed, or one element removed."""
    if not isinstance(item, list | dict):
        numeric = isinstance(item, str) and item[-1].isdigit()
        yield from [str(Fraction(item) + 1)] if numeric else []
        yield from ({"law": 1}, 0.5, [[]], "1/0")
        return
    for key in list(item) if isinstance(item, dict) else range(len(item)):
        for wrong in corruptions(item[key]):
            changed = copy.copy(item)
            changed[key] = wrong
            yield changed
        changed = copy.copy(item)
        del changed[key]
        yield changed


@pytest.mark.parametrize("example", [HUBER, SAMPLED])
def test_each_corrupted_field_is_rejected(example):
    stored = json.loads(json.dumps(dump(from_example(RATE, example))))
    intact = describe(Refutation(RATE, load(stored)).witness)
    rejected = 0
    for corrupt in corruptions(stored):
        try:
            witness = Refutation(RATE, load(corrupt)).witness
        except KernelError:
            rejected += 1
        else:  # a bound variable was renamed, or something went missing that the kernel fills in
            renamed = {
                name: text.replace("t ↦ huber(abs(t))", "w ↦ huber(abs(w))")
                for name, text in describe(witness).items()
            }
            assert renamed == intact
    assert rejected > 100


@pytest.mark.parametrize(
    "other",
    [
        dataclasses.replace(RATE, conclusion=RATE.conclusion.args[0]),
        dataclasses.replace(RATE, assumptions=(*RATE.assumptions, FALSE)),
        claim("real L; claim c: L < 0"),
    ],
)
def test_a_witness_moved_to_another_claim_is_rejected(other):
    with pytest.raises(KernelError):
        Refutation(other, from_example(RATE, HUBER))


def test_the_checks_survive_optimised_python_and_import_no_library():
    script = """
import sys
from verify.kernel.errors import KernelError
from verify.witness.verdicts import Refutation, Witness, Claim
from verify.logic.terms import Var, REAL
x = Var("x", REAL)
Refutation(Claim((x,), (), x**0.5 > 2), Witness({x: 2}))
try:
    Refutation(Claim((x,), (), x > 0), Witness({x: 1}))
except KernelError:
    print("rejected", *{"mpmath", "numpy", "sympy", "z3"} & sys.modules.keys())
"""
    run = subprocess.run([sys.executable, "-O", "-c", script], capture_output=True, text=True)
    assert run.stdout == "rejected\n"


@pytest.mark.parametrize(
    ("sort", "value"),
    [
        (REAL, 0.5),
        (REAL, True),
        (REAL, numbers.between(0, 1)),
        (VEC, (1, 2)),
        (VEC, (0.5,)),
        (Dist(REAL), Law(((0, HALF),))),
        (Dist(REAL), Law(((0, 2), (1, -1)))),
        (Fun(REAL, REAL), abs),
        (Space("M"), FiniteSpace.discrete(1).points[0]),
    ],
)
def test_malformed_values_are_rejected(sort, value):
    v = Var("v", sort)
    with pytest.raises(KernelError):
        Refutation(Claim((v,), (), FALSE), Witness({v: value}))


@pytest.mark.parametrize(
    "distances",
    [(), ((1,),), ((0, 0), (0, 0)), ((0, 1), (2, 0)), ((0, 1, 3), (1, 0, 1), (3, 1, 0))],
)
def test_a_space_has_to_be_metric(distances):
    with pytest.raises(KernelError):
        Refutation(Claim((), (), FALSE), Witness({}, spaces={Space("M"): FiniteSpace(distances)}))


@pytest.mark.parametrize(
    ("text", "values", "expected"),
    [
        ("real x; claim c: x/x == 1", {"x": 0}, "undefined"),
        ("real x; claim c: x == 0 or 1/x > 0", {"x": 0}, "holds"),
        ("real x; claim c: x == 1 or 1/x > 0", {"x": 0}, "undefined"),
        ("real x; claim c: not (1/x > 0 and x > 0)", {"x": 0}, "holds"),
        ("real x; claim c: x > 0 and 1/x > 0", {"x": 0}, "fails"),
        ("real x; claim c: x >= 0 and 1/x > 0", {"x": 0}, "undefined"),
        ("real x; let r = 1/x; claim c: x^2 > 0", {"x": 0}, "fails"),
        ("real x; claim c: 0^x == 0", {"x": 0}, "fails"),
        ("real x; assume not 1/x < 0; claim c: x > 0", {"x": 0}, "unmet"),
        ("real x; assume sqrt(x)^2 < 0; claim c: x > 0", {"x": -1}, "unmet"),
        ("integer n; claim c: n^2 >= n", {"n": HALF}, "unmet"),
        ("real x; assume x^2 == 2; claim c: x < 0", {"x": numbers.sqrt(Fraction(2))}, "fails"),
        ("real x; claim c: exp(x) >= 1 + 1.000000000001*x", {"x": Fraction(1, 10**12)}, "fails"),
        ("real x; claim c: exp(log(x)) <= x", {"x": 2}, "tie"),
        ("real x; claim c: exp(log(x)) < x", {"x": 2}, "undecided"),
        ("real x; claim c: not exp(log(x)) <= x", {"x": 2}, "undecided"),
        ("real x; claim c: 1/(exp(log(x)) - x) > 0", {"x": 2}, "undecided"),
        ("real t; vector x; function f: convex; claim c: grad(f, x/t) == x", {}, "undefined"),
        ("real t; vector x; function f: convex; claim c: prox(f, t, x) == x", {}, "undefined"),
    ],
)
def test_what_a_claim_means(text, values, expected):
    assert status(text, **values) == expected


def test_equal_points_written_differently_have_their_own_subgradients():
    text = "vector x, y; function f: convex; assume x == y; claim c: grad(f, x) == grad(f, y)"
    for f in (lambda w: norm(w), data((0, 1, 0), (0, -1, 0), convexity=0)):
        assert status(text, f=f, subgrad1=1, subgrad2=-1) == "fails"
        assert status(text, f=f, subgrad1=2, subgrad2=-1) in ("unmet", "undecided")


def test_a_minimiser_has_to_exist():
    text = "function f: convex; claim c: f(argmin(f)) > 1"
    assert status(text, f=lambda w: dot(Var("e1", VEC), w)) == "undecided"
    assert status(text, f=lambda w: dot(w, w), argmin1=1) == "unmet"


@pytest.mark.parametrize(
    "bogus",
    [
        data((0, 0, 0), convexity=2, smoothness=1),
        data((0, 0, 0), convexity=1, lipschitz=1),
        data((0, 0, 0), convexity=-1),
        data((0, 0, 0), smoothness=1, lipschitz=1),
        data((0, 2, 0), convexity=0, lipschitz=1),
        data((0, 0, 0), (3, 1, 0), convexity=0, smoothness=1),
        data((0, 0, 0), (1, 1, 1), convexity=1, smoothness=1),
        data((0, 1, 0), (1, 1, 2), smoothness=0),
        data((0, 0, 0), (0, 1, 0), smoothness=1),
        data((0, 0, 0), (0, 0, 1), convexity=0),
        data((0, 0, 0), (0, 0, 1)),
        data((0, 0, 0), (1, 0, 2), lipschitz=1),
    ],
)
def test_data_that_no_function_passes_through_is_rejected(bogus):
    f = Var("f", Fun(VEC, REAL))
    with pytest.raises(KernelError):
        Refutation(Claim((f,), (), FALSE), Witness({f: bogus}))


def test_data_is_believed_only_for_its_class_and_at_its_points():
    flat = "vector x; function f: smooth(1); claim c: norm(grad(f, x))^2 <= 2*(f(x) - f(argmin(f)))"
    assert status(flat, x=3, argmin1=0, f=data((0, 0, 0), (3, 1, 0), smoothness=1)) == "undecided"
    assert status(flat, x=3, argmin1=0, f=data((0, 0, 0), (3, 1, HALF), smoothness=1)) == "holds"
    positive = "vector x; function f: convex, smooth(1); claim c: f(x) > 0"
    assert status(positive, f=data((0, 0, 0), convexity=0, smoothness=1)) == "fails"
    assert status(positive, f=data((0, 0, 0), convexity=0, smoothness=2)) == "undecided"
    assert status(positive, f=data((0, 0, 0), smoothness=1)) == "undecided"
    assert status(positive, x=1, f=data((0, 0, 0), convexity=0, smoothness=1)) == "undecided"
    moved = "vector x; function f: convex; claim c: prox(f, 2, x) == x"
    assert status(moved, x=3, f=data((1, 1, 0), convexity=0)) == "fails"
    assert status(moved, x=4, f=data((1, 1, 0), convexity=0)) == "undecided"


def test_a_projection_on_a_hull_is_one_of_its_points():
    C, v = Var("C", convex_set.parameters[0].sort), Var("v", VEC)
    stated = Claim((C, v), (convex_set(C),), norm(project(C, v)) >= norm(v))
    segment = Hull(((0, 0), (2, 0)))
    assert Refutation(stated, Witness({C: segment, v: (3, 4)}, 2)).sides == (2, 5)
    assert check(stated, Witness({C: segment, v: (1, 1)}, 2)).status == "undecided"


def test_a_proof_needs_the_right_theorem_and_an_instance():
    stated = Claim((x,), (x > 0,), x > 0)
    theorem = generalise(x, discharge(x > 0, assume(x > 0)))
    assert Proof(stated, theorem, Witness({x: 1})).theorem is theorem
    for arguments in [
        (stated, theorem, Witness({x: 0})),
        (stated, assume(obligation(stated).formula), Witness({x: 1})),
        (Claim((x,), (x > 0,), x > 1), theorem, Witness({x: 2})),
    ]:
        with pytest.raises(KernelError):
            Proof(*arguments)
    with pytest.raises(KernelError):
        Vacuity(stated, theorem)
    assert Vacuity(Claim((), (FALSE,), TRUE), discharge(FALSE, assume(FALSE))).claim.assumptions


def test_undefined_and_refuted_exclude_each_other():
    stated = Claim((x,), (), log(x) > 0)
    assert Undefinedness(stated, Witness({x: 0})).condition is (x > 0)
    for verdict, value in ((Refutation, 0), (Undefinedness, 1)):
        with pytest.raises(KernelError):
            verdict(stated, Witness({x: value}))


def test_attainment_is_an_exact_equality():
    stated = Claim((x,), (), 1 + x <= exp(x))
    assert Attainment(stated, Witness({x: 0})).witness.values[x] == 0
    with pytest.raises(KernelError):
        Attainment(stated, Witness({x: Fraction(1, 10**50)}))


def test_one_run_attains_no_theorem():
    stated = claim("integer T; let a[k] = k for k in 0..T; claim c: a[T] <= T")
    with pytest.raises(KernelError, match="a finite run"):
        Attainment(stated, Witness({Var("T", REAL): 1}))


def test_a_theorem_settles_what_evaluation_cannot_if_its_hypotheses_hold():
    g = Var("g", Fun(REAL, REAL))
    known = generalise(g, discharge(g(0) > 0, assume(g(0) > 0)))
    stated = Claim((x,), (known.conclusion,), x > 0)
    assert check(stated, Witness({x: 0})).status == "undecided"
    assert Refutation(stated, Witness({x: 0}), [known]).sides == (0, 0)
    with pytest.raises(KernelError):
        Refutation(stated, Witness({x: 0}), [assume(known.conclusion)])


def test_witnesses_survive_json_and_read_well():
    M = Space("M")
    D, a, family = Var("D", Dist(M)), Var("a", M), Var("family", Fun(REAL, VEC, REAL))
    stated = Claim((x, t, D, a, family), (), E(D, lambda b: dist(a, b)) > 1)
    example = {"x": numbers.sqrt(Fraction(8)) - 1, "t": 10**5000, "M": 2, "D": [0, 1], "a": 1}
    witness = from_example(stated, example | {"family": {1: lambda w: dot(w, w), ...: 3}})
    restored = load(json.loads(json.dumps(dump(witness))))
    assert Refutation(stated, restored).sides == (HALF, 1)
    assert restored.values[t] == 10**5000
    assert describe(restored) == {
        "M": "{p0, p1} with d(p0, p1) = 1",
        "x": "-1 + 2*sqrt(2)",
        "t": "1e+5000",
        "D": "1/2·δ[p0] + 1/2·δ[p1]",
        "a": "p1",
        "family": "{1 ↦ w ↦ w^2; otherwise x ↦ 3}",
    }
