"""Inputs that are false, empty or easy to overlook. None of them may end green."""

import os

import pytest

import verify
from verify import (
    REAL,
    E,
    Section,
    Var,
    forall,
    implies,
    integral,
    lim_left,
    log,
    tends,
    uniform,
)
from verify.derive.run import DerivationError, derive
from verify.language.reader import parse_claims

pytestmark = pytest.mark.usefixtures("engines", "brief_refuter")

FALSE_CLAIM = 'with paper.context() as t:\n    t.claim("false", t.real("x") ** 2 < 0)\n'


def stated(build):
    section = Section("1")
    scope = section.context()
    return section, scope.claim("c", build(scope.real("b"))).entry.claim


def outcome(text):
    return verify.check(verify.claims(text.replace("; ", "\n")), timeout=10).outcomes[-1]


@pytest.mark.parametrize(
    ("premise", "point"),
    [
        (lambda b: integral(1, 2, lambda s: 1 / s) <= b, 0),
        (lambda b: integral(-1, 1, lambda s: 1 / s) <= b, 0),
        (lambda b: E(uniform(3), lambda i: 1 / i) <= b, 0),
        (lambda b: E(uniform(3), lambda i: 1 / (i - 2)) <= b, 2),
        (lambda b: tends(lambda n: 1 / (n - 1), b), 1),
        (lambda b: log(-(b**2)) <= b, 0),
    ],
)
def test_an_undefined_premise_proves_nothing(premise, point):
    def script(p):
        p.suppose()
        p.qed([p.assumed(0)(point)] if "forall" in repr(p._block.assumed) else [])

    _, claim = stated(lambda b: implies(premise(b), b >= 100))
    with pytest.raises((DerivationError, IndexError)):
        derive(script, claim, None)


@pytest.mark.parametrize(
    ("formula", "undefined"),
    [
        (lambda b: integral(1, 2, lambda s: 1 / s) > 0, False),
        (lambda b: integral(0, 2, lambda s: 1 / s) > 0, True),
        (lambda b: E(uniform(3), lambda i: 1 / i) > 0, False),
        (lambda b: E(uniform(3), lambda i: 1 / (i - 3)) < 0, True),
        (lambda b: tends(lambda n: 1 / (n - 5), 0), False),
        (lambda b: lim_left(lambda t: log(t), 0.5) < 0, False),
        (lambda b: implies(1 / (b - b) > 0, b > b), True),
    ],
)
def test_an_argument_has_to_be_defined_only_where_it_is_used(formula, undefined):
    from verify.witness.evaluation import Witness, check

    _, claim = stated(formula)
    status = check(claim, Witness({claim.variables[0]: 1})).status
    assert status == "undefined" if undefined else status in ("holds", "undecided")


def test_a_guard_keeps_the_case_that_it_names():
    setting = "real L, eta; assume L >= 0; assume L == 0 or eta <= 1/L; claim c: "
    assert outcome(setting + "L > 0").witness["L"] == "0"
    assert outcome(setting + "eta*L <= 1").verdict == "proved"
    assert outcome("real x; claim c: x == 0 or x/x == 1").verdict == "proved"


@pytest.mark.slow
@pytest.mark.parametrize(
    "setting",
    [
        "function f: strongly_convex(-c); assume c >= 0",
        "function f: strongly_convex(c), lipschitz(d)",
        "function f: strongly_convex(2*c), smooth(c)",
        "function f: smooth(-c^2)",
    ],
)
def test_a_modulus_that_is_forced_to_zero_fails(setting):
    (failure,) = outcome(f"real c, d; {setting}; claim silly: 1000*c^2 <= d^2").failures
    assert "force" in failure and "to be 0" in failure
    assert outcome(f"real c, d; {setting}; assume c == 0; claim meant: c^2 <= d^2").passed


def test_a_claim_may_say_that_a_modulus_is_zero():
    assert outcome("real c; function f: smooth(-c); assume c >= 0; claim c: -c == 0").passed


@pytest.mark.parametrize(
    ("erratum", "cause"),
    [
        ('"" repair (a + b)^2 >= 0', "explanation is empty"),
        ('" ? " repair (a + b)^2 >= 0', "explanation is empty"),
        ('"x" repair 0 == 0', "says nothing"),
        ('"x" repair (a + b)^2 == (b + a)^2*1', "says nothing"),
        ('"x" repair (a + b)^2 <= (a + b)^2 + 1', "says nothing"),
        ('"x" repair 0*a == 0*b', "says nothing"),
        ('"x" repair b < a', "says nothing"),
        ('"x" assuming a^2 + b^2 == (b + a)^2', "assumes what is to be shown"),
        ('"x" repair (a + b)^2 == (a + b)^2', "says nothing"),
        ('"x" assuming (a + b)^2 == a^2 + b^2', "assumes what is to be shown"),
        ('"x" assuming a > 0 and b^2 - (a + b)^2 == -a^2', "assumes what is to be shown"),
        ('"x" repair a + b > 0 assuming 2*b > -2*a', "assumes what is to be shown"),
    ],
)
def test_an_empty_erratum_is_refused(erratum, cause):
    with pytest.raises(verify.InputError, match=cause):
        parse_claims(f"real a, b\nassume a > b\nclaim t: (a + b)^2 == a^2 + b^2\nerratum {erratum}")


@pytest.mark.parametrize("repair", ["1 < 2", "a^2 >= 0"])
def test_a_repair_is_about_its_claim(repair):
    text = f'real a, b; claim t: (a + b)^2 == a^2 + b^2; erratum "x" repair {repair}'
    assert "something else" in outcome(text).failures[0]


def test_an_erratum_needs_a_witness():
    scope = Section("").context()
    x = scope.real("x")
    with pytest.raises(verify.InputError, match="needs a witness"):
        scope.claim("c", x**2 >= 0).erratum("No.", repair=x**2 >= -1, fails_as="unknown")


@pytest.mark.parametrize(
    "premise", [lambda x: x**2 < 0, lambda x: forall(Var("y", REAL), Var("y", REAL) < x)]
)
def test_a_premise_that_nothing_meets_amends_nothing(premise):
    section = Section("")
    with section.lemma(1, "") as lemma:
        x = lemma.real("x")
        lemma.states(None, implies(lemma.needs_premise(premise(x), "Needed."), x == x + 1))
    assert not verify.check(section, timeout=3).passed


@pytest.mark.parametrize(
    "stated",
    [
        lambda s, x: s.states(1, implies(s.needs_premise(x > 1, "No.") & (x < 0), x == x + 1)),
        lambda s, x: s.states(1, x >= 0).erratum("No.", repair=implies(x**2 < 0, x >= 0)),
    ],
)
def test_premises_have_to_be_met_together(stated):
    section = Section("")
    with section.lemma(1, "") as lemma:
        stated(lemma, lemma.real("x"))
    assert "meets the premises" in verify.check(section, timeout=3)["lemma-1"].failures[0]


def test_nothing_replaces_an_erratum_and_no_need_comes_last():
    with pytest.raises(verify.InputError, match="comes after"), Section("").context() as text:
        x = text.real("x")
        line = text.claim("c", x > 0).erratum("No.", repair=x**2 >= 0)
        text.needs(x > 1, "Late.")
    with pytest.raises(verify.InputError, match="already"):
        line.erratum("No.", repair=x**2 >= -1)


def test_a_definition_can_be_misprinted():
    assert outcome('real a; let c = 2*a; claim t: c == a; erratum "Half." repair c == 2*a').passed


def test_a_need_is_an_added_hypothesis_wherever_it_stands():
    section = Section("")
    with section.context() as text:
        x = text.real("x")
        text.needs(x > 1, "Small numbers shrink.")
        text.case().claim("in-text", x**2 > x)
    with section.lemma(1, "") as lemma:
        lemma.states(None, lemma.real("x") ** 2 >= 0)
        lemma.needs(x > 1, "Small numbers shrink.")
        lemma.step(2, x**2 > x)
    run = verify.check(section)
    assert run.passed and [o.id for o in run if o.added] == ["in-text", "eq-2"]


@pytest.mark.parametrize(
    ("example", "status"),
    [("'printed', x=3", 1), ("'instance', y=3", 1), ("'instance', x=3", 0), ("'without-0'", 2)],
)
def test_an_example_is_never_ignored(cli, module, example, status):
    text = f"t = paper.context()\nt.claim('c', t.real('x') ** 2 >= 0).example({example})"
    for _ in range(2):  # the second time from the store
        assert cli("check", module("a.py", text), "--store").status == status


@pytest.mark.parametrize("command", [("check", "--only"), ("explain",)])
def test_a_result_is_asked_for_with_its_steps(cli, module, command):
    text = """
    with paper.lemma(2, "") as lemma:
        x = lemma.real("x")
        lemma.states(None, x**2 >= 0)
        lemma.step(1, x >= 0)
    """
    run = cli(*command, "lemma-2", module("a.py", text))
    assert run.status == 1 and "eq-1 fails" in run.out


NEW = 'from verify import Section\npaper = Section("1")\n'
HIDDEN = {
    "assigned twice": {"b.py": f'{NEW}{FALSE_CLAIM}paper = Section("2")'},
    "imported": {"s.py": NEW, "b.py": f"from .s import paper\n{FALSE_CLAIM}"},
    "from a helper": {
        "s.py": 'import verify\ndef made(): return verify.Section("1")',
        "b.py": f"from . import s\npaper = s.made()\n{FALSE_CLAIM}",
    },
    "stated by a helper": {
        "s.py": "from verify import Section\ndef build():\n t = Section('1').context()\n"
        " t.claim('false', t.real('x') < 0)",
        "b.py": "from .s import build as run\nrun()",
    },
    "decorated": {
        "b.py": f"{NEW}def run(f): f()\n@run\ndef g():\n t = paper.context()\n"
        " t.claim('false', t.real('x') < 0)"
    },
    "in a list": {
        "b.py": f'from verify import Section\ns = [\n Section("1")]\npaper = s[0]\n{FALSE_CLAIM}'
    },
    "renamed": {"b.py": f'from verify import Section as S\npaper = S("1")\n{FALSE_CLAIM}'},
    "text": {"b.py": 'import verify\nverify.claims("real x\\nclaim false: x < 0")'},
    **{name: {name: NEW + FALSE_CLAIM} for name in ("b_test.py", "test_b.py", "dist/b.py")},
    **{
        name: {name: "real x\nclaim false: x < 0"}
        for name in (
            "b.claims.txt",
            "b.claim",
            "dist/b.claims",
            "build/a/b.claims",
            ".x/b.claims",
        )
    },
}


@pytest.mark.slow
@pytest.mark.parametrize("way", HIDDEN)
def test_both_runners_find_every_claim(cli, write, pytester, way):
    os.chdir(pytester.path)
    for name, text in {"a.claims": "claim true: 1 < 2", **HIDDEN[way]}.items():
        write(name, text)
    if way.startswith("."):
        os.symlink(".x", "linked")
    assert cli("check", ".", "--json").verdicts == {"true": "proved", "false": "refuted"}
    pytester.runpytest_inprocess().assert_outcomes(passed=1, failed=1)


def test_two_files_may_use_one_name(cli, write):
    write("a.claims", "real x\nclaim c: x^2 >= 0\nclaim d using c: x^2 + 1 >= 0")
    write("b.claims", "real x\nclaim c: x^2 < 0")
    for _ in range(2):
        run = cli("check", "--json", "--store")
        assert run.verdicts == {"a.claims:c": "proved", "d": "proved", "b.claims:c": "refuted"}
        assert run.entries["d"]["uses"] == ["a.claims:c"]
    assert cli("check", "a.claims", "--json").verdicts == {"c": "proved", "d": "proved"}


def test_without_a_path_the_first_line_says_what_is_checked(cli, write):
    assert cli("--only", "eq-12").out.startswith("Checking the bundled paper, Parallelized")
    write("a.claims", "claim false: 2 < 1")
    run = cli()
    assert run.status == 1 and run.out.startswith("Checking the claims in this folder.")


@pytest.mark.parametrize("claim", ["2*x^2 <= x^2", "x^3 <= 2*x^3", "x^2 <= x"])
def test_a_false_claim_cannot_be_sharpened(cli, write, claim):
    file = write("a.claims", f"real x\nclaim c: {claim}")
    assert cli("sharpen", "c", file, "--timeout", 5).status == 1


def test_an_induction_captures_no_variable():
    scope, n = Section("").context(), Var("n", REAL)
    T = scope.integer("T", at_least=0)
    indices = []
    derive(lambda p: indices.append(p.induct(T)), scope.claim("c", T >= 0).entry.claim, None)
    assert indices[0] is not n


@pytest.mark.parametrize(
    ("ranges", "passes"),
    [("T..0", False), ("0..T for j in k+1..k", False), ("5..1", False), ("2..T", True)],
)
def test_a_claim_over_a_range_that_is_always_empty_fails(cli, write, ranges, passes):
    file = write("a.claims", f"integer T\nassume T >= 1\nclaim c: k >= 2 for k in {ranges}")
    entry = cli("check", file, "--json").entries["c"]
    assert (entry["verdict"], entry["passed"]) == ("proved", passes)
