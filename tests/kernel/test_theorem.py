import ast
import subprocess
import sys
from pathlib import Path

import pytest

import verify.kernel
from verify.kernel import theorem as kernel
from verify.kernel.certificate import Clash
from verify.kernel.errors import KernelError
from verify.kernel.normal import normal
from verify.logic.errors import InputError
from verify.logic.sorts import BOOL, REAL, VEC, Fun, Set, Space
from verify.logic.symbols import define, variables
from verify.logic.terms import Lam, Num, Op, Var
from verify.logic.vocabulary.arithmetic import ZERO, dist, dot, minimum, norm
from verify.logic.vocabulary.logic import exists, forall, implies

a, b, c = variables("a b c", REAL)
u, v = variables("u v", VEC)
P, Q = variables("P Q", BOOL)


def reflexive(x):
    return kernel.generalise(x, kernel.certify([], x == x, Clash()))


def test_only_the_rules_make_or_change_a_theorem():
    with pytest.raises(KernelError):
        kernel.Theorem()
    with pytest.raises(KernelError):
        kernel.assume(P).hypotheses = frozenset()
    with pytest.raises(KernelError):
        kernel.assume(a)


def test_a_lookalike_is_no_premise():
    class Forged:
        conclusion, hypotheses, relies_on, lemmas = Q, frozenset(), frozenset(), frozenset()

    with pytest.raises(KernelError):
        kernel.certify([Forged()], Q, Clash())


def test_discharge_removes_just_the_named_hypothesis():
    both = kernel.certify([kernel.assume(P), kernel.assume(Q)], P & Q, Clash())
    theorem = kernel.discharge(P, both)
    assert theorem.hypotheses == {Q}
    assert theorem.conclusion is implies(P, P & Q)


def test_modus_ponens_keeps_both_sets_of_hypotheses():
    theorem = kernel.modus_ponens(kernel.assume(implies(P, Q)), kernel.assume(P))
    assert theorem.conclusion is Q
    assert theorem.hypotheses == {P, implies(P, Q)}


@pytest.mark.parametrize(("first", "second"), [(implies(P, Q), Q), (P & Q, P), (P | Q, P)])
def test_modus_ponens_needs_the_premise_of_an_implication(first, second):
    with pytest.raises(KernelError):
        kernel.modus_ponens(kernel.assume(first), kernel.assume(second))


def test_a_variable_free_in_an_assumption_is_not_arbitrary():
    with pytest.raises(KernelError, match="not arbitrary"):
        kernel.generalise(a, kernel.assume(a > 0))


def test_specialising_does_not_capture():
    unbounded = kernel.assume(forall(a, exists(b, b > a)))
    for name in ("b", "#0", "#1", "%"):
        x = Var(name, REAL)
        assert kernel.specialise(unbounded, x).conclusion.free == {x}


def test_specialising_together_is_specialising_in_turn():
    general = kernel.assume(forall([a, b], a <= b + c))
    together = kernel.specialise(general, b, a)
    assert together.conclusion is normal(b <= a + c)
    assert kernel.specialise(kernel.specialise(general, b), a).conclusion is together.conclusion


@pytest.mark.parametrize(
    ("formula", "terms"),
    [(exists(a, a > 0), [b]), (forall(a, a > 0), [u]), (forall(a, a > 0), [b, b])],
)
def test_specialising_needs_a_quantifier_of_the_right_sort(formula, terms):
    with pytest.raises(KernelError):
        kernel.specialise(kernel.assume(formula), *terms)


def test_vectors_may_become_numbers_and_nothing_else():
    theorem = kernel.generalise(u, kernel.certify([], norm(u - ZERO) <= norm(u - ZERO), Clash()))
    on_the_line = kernel.instantiate(theorem, (VEC, REAL))
    assert on_the_line.conclusion is normal(forall(a, abs(a - 0) <= abs(a - 0)))
    for wrong in ((VEC, Space("M")), (REAL, VEC), (Space("M"), BOOL), (Space("M"), Set("A"))):
        with pytest.raises(InputError):
            kernel.instantiate(reflexive(Var("x", wrong[0])), wrong)


def test_sorts_are_chosen_only_in_closed_theorems_without_hypotheses():
    with pytest.raises(KernelError):
        kernel.instantiate(kernel.assume(forall([u, v], u == v)), (VEC, REAL))
    with pytest.raises(KernelError):
        kernel.instantiate(kernel.certify([], u == u, Clash()), (VEC, REAL))


def test_a_theorem_names_what_it_rests_on():
    cited = kernel.label("mine", kernel.cite("reals.root"))
    theorem = kernel.certify([cited, kernel.cite("reals.archimedes")], P | ~P, Clash())
    assert theorem.relies_on == {"reals.root", "reals.archimedes"}
    assert theorem.lemmas == {"mine"}


@pytest.mark.parametrize("name", ["reals.nothing", "os.path", "reals.a", "", "reals"])
def test_only_listed_facts_can_be_cited(name):
    with pytest.raises(KernelError):
        kernel.cite(name)


def test_only_named_oracles_are_consulted_and_they_can_say_no():
    with pytest.raises(KernelError):
        kernel.consult("z3", Num(1) <= 2)
    with pytest.raises(KernelError):
        kernel.consult("mpmath", Op("exp", Num(1)) <= 2.718)
    assert kernel.consult("mpmath", Op("exp", Num(1)) <= 2.719).relies_on == {"mpmath"}


def test_unfolding_needs_a_definition():
    assert kernel.unfold(minimum(a, b)).conclusion.args[1] is Op("ite", a <= b, a, b)
    for term in (a, dot(u, v)):
        with pytest.raises(KernelError):
            kernel.unfold(term)


def test_a_definition_is_closed_in_its_variables_and_its_sorts():
    x, y = variables("x y", Set("A"))
    with pytest.raises(InputError, match="free sort variable"):
        define("all_equal", [], forall([x, y], x == y))
    with pytest.raises(InputError, match="free variable"):
        define("shifted", [a], a + b)
    with pytest.raises(InputError, match="exists already"):
        define("add", [a], a)


f = Var("f", Fun(REAL, REAL))


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (Lam(a, a + c), Lam(b, b + c)),
        (Lam(a, f(a)), f),
        (Lam(a, Lam(b, a - b))(b), Lam(c, b - c)),
        (a >= b, b <= a),
        (a > b, b < a),
        (a != b, ~(a == b)),
        (dist(u, v), norm(u - v)),
        (dist(a, b), abs(a - b)),
        (dot(a, b), a * b),
        (u * a, a * u),
        (Num(1) / 4 + 2 * -Num(3) - 1, -Num(27) / 4),
    ],
)
def test_terms_that_differ_in_notation_have_one_normal_form(written, plain):
    assert normal(written) is normal(plain)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (Lam(a, Lam(b, a)), Lam(a, Lam(b, b))),
        (Lam(a, Var("g", Fun(REAL, REAL, REAL))(a, a)), Var("g", Fun(REAL, REAL, REAL))(a)),
        (Lam(a, Var("#0", REAL)), Lam(a, a)),
        (Num(1) / 0, Num(0)),
    ],
)
def test_different_terms_keep_different_normal_forms(one, other):
    assert normal(one) is not normal(other)


def test_the_kernel_has_no_assert_and_imports_nothing_untrusted():
    for file in Path(verify.kernel.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            assert not isinstance(node, ast.Assert), file
            if isinstance(node, ast.ImportFrom) and node.module.startswith("verify"):
                assert node.module.startswith(
                    ("verify.kernel", "verify.logic", "verify.witness")
                ), file
    loaded = subprocess.run(
        [sys.executable, "-c", "import sys, verify.witness.verdicts; print(*sys.modules)"],
        capture_output=True,
        text=True,
        check=True,
    ).stdout.split()
    assert not {"clarabel", "scipy", "z3", "numpy", "sympy", "hypothesis"} & set(loaded)
