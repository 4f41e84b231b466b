"""What a file means: the core of the format, and then its extensions."""

from fractions import Fraction
from pathlib import Path

import pytest

from verify.kernel.obligation import obligation
from verify.language.reader import parse_claims, read_claims
from verify.logic.sorts import BOOL, REAL, VEC, Dist, Fun
from verify.logic.terms import Lam, Num, Op, Var, as_term
from verify.logic.vocabulary.arithmetic import ZERO, dot, integer, minimum, norm
from verify.logic.vocabulary.functions import convex, convex_set, grad, project, smooth, subgrad
from verify.logic.vocabulary.logic import all_of, any_of
from verify.logic.vocabulary.probability import E, mean, moment

KNOWN = sorted((Path(__file__).parents[2] / "claims").glob("*/*.claims"))
HEAD = "real a, b, c\nvector x, y\nfunction f: convex, smooth(a)\n"
a, b, c = (Var(name, REAL) for name in "abc")
x, y, f = Var("x", VEC), Var("y", VEC), Var("f", Fun(VEC, REAL))


def last(text):
    return parse_claims(HEAD + text)[-1].claim


def same(terms, expected):
    return [*map(id, terms)] == [*map(id, expected)]


@pytest.mark.parametrize(
    ("written", "term"),
    [
        ("-a^2 < a^-1", -(a**2) < a**-1),
        ("a^b^c == a**b**c", a ** (b**c) == a ** (b**c)),
        ("a - b - c < a/b*c", (a - b) - c < (a / b) * c),
        ("-a*b < a*-b", (-a) * b < a * (-b)),
        ("2^-a*b > 0", 2 ** (-a) * b > 0),
        ("0.1 > 1e-12", Num(Fraction(1, 10)) > Num(Fraction(1, 10**12))),
        ("a <= b == c < 1", all_of(a <= b, b == c, c < 1)),
        ("a < b or not b < c and c < a", any_of(a < b, ~(b < c) & (c < a))),
        ("min(a, b, c) < 0", minimum(minimum(a, b), c) < 0),
        ("x*a/b != 0", x * a / b != ZERO),
        ("0 == grad(f, 0)", ZERO == grad(f, ZERO)),
        ("f(x) < (a +\nb)\n\n  # a comment\n  * c", f(x) < (a + b) * c),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_expressions(written, term):
    assert last(f"claim it: {written}").conclusion is term


def test_declarations_are_variables_and_assumptions():
    claim = last("integer n\nassume a > 0\nclaim it: n > 0")
    n = Var("n", REAL)
    assert same(claim.variables, [a, b, c, x, y, f, n])
    assert same(claim.assumptions, [convex(f), smooth(f, a), integer(n), a > 0])


def test_assumptions_hold_below_them_until_the_next_context():
    text = "real a\nclaim p: a > 0\nassume a > 1\nclaim q: a > 0\n"
    text += "context b) two\nreal a\nclaim r: a > 0"
    entries = parse_claims(text, "file.claims")
    assert [len(entry.claim.assumptions) for entry in entries] == [0, 1, 0]
    assert (entries[2].section, str(entries[2].location)) == ("b) two", "file.claims:7:1")


def test_a_let_is_written_out_and_has_no_effect_unused():
    claim = last("let r = 1/a\nlet s = a + b\nclaim it: s > 0")
    assert claim.conclusion is (a + b > 0)
    assert [name for name, _ in claim.lets] == ["s"]


@pytest.mark.parametrize("kind", ["convex", "strongly_convex(1)", "convex, lipschitz(1)"])
def test_the_gradient_of_a_function_that_is_not_smooth_is_a_subgradient(kind):
    claim = last(f"function h: {kind}\nclaim it: grad(h, x) == grad(f, x)")
    assert claim.conclusion is (subgrad(Var("h", f.sort), x) == grad(f, x))


@pytest.mark.parametrize(
    "name",
    [
        "lambda",
        "gamma",
        "E",
        "I",
        "N",
        "S",
        "e",
        "pi",
        "project",
        "random",
        "using",
        "for",
        "in",
        "set",
        "repair",
        "erratum",
        "assuming",
        "undefined",
        "mean",
        "variance",
        "sum",
        "notion",
        "order",
        "android",
        "letter",
        "real1",
        "claims",
    ],
)
def test_no_other_name_is_reserved(name):
    as_number = f"real {name}\nassume {name} > 0\nclaim {name}: {name} < 2*{name}"
    assert last(as_number).conclusion is (Var(name, REAL) < 2 * Var(name, REAL))
    as_function = f"function {name}: convex\nclaim it: {name}(x) > 0"
    assert last(as_function).conclusion is (Var(name, f.sort)(x) > 0)


@pytest.mark.slow
@pytest.mark.parametrize("path", KNOWN, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_the_known_claims_are_read(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    names = [line.split()[1].rstrip(":") for line in lines if line.startswith("claim ")]
    assert [entry.id for entry in read_claims(path)] == names


def test_a_claim_uses_earlier_ones():
    text = "claim p.1: 1 < 2\nclaim q-2: 1 < 3\ncontext\nclaim r using p.1, q-2: 1 < 4"
    assert [entry.uses for entry in parse_claims(text)] == [(), (), ("p.1", "q-2")]


@pytest.mark.parametrize(
    ("head", "name", "main", "by_test"),
    [
        ("claim q", "q", False, False),
        ("claim q by test", "q", False, True),
        ("main claim q", "q", True, False),
        ("main claim q using p by  test", "q", True, True),
        ("claim main", "main", False, False),
        ("claim by by test", "by", False, True),
    ],
)
def test_a_claim_can_be_main_or_accept_a_test(head, name, main, by_test):
    entry = parse_claims(f"claim p: 1 < 2\n{head}: 1 < 3")[1]
    assert (entry.id, entry.main, entry.by_test) == (name, main, by_test)


def test_an_erratum_has_a_repair():
    text = 'claim p: a > b\nerratum "see #3 (" repair a >= b\n  assuming b < 0\nclaim q: a > 0'
    first, second = parse_claims(HEAD + text)
    assert (first.erratum.explanation, first.erratum.fails_as) == ("see #3 (", "refuted")
    assert first.claim.conclusion is (a > b)
    assert first.standing.conclusion is (a >= b)
    assert same(first.standing.assumptions, [*first.claim.assumptions, b < 0])
    assert same(second.claim.assumptions, first.claim.assumptions)


def test_an_erratum_can_be_undefined():
    (entry,) = parse_claims('real a\nclaim p: a/a == 1\nerratum undefined "at 0" assuming a != 0')
    assert entry.erratum.fails_as == "undefined"
    assert entry.standing.conclusion is entry.claim.conclusion


def test_coupled_steps_are_written_out():
    claim = last(
        "let N = 2\nlet u[0] = x, v[0] = y\n"
        "let u[k+1] = v[k] - grad(f, v[k]), v[k+1] = u[k+1] + k*u[k] for k in 0..N-1\n"
        "claim it: f(v[N]) <= sum(f(u[k]) for k in 1..N)"
    )
    u1 = y - grad(f, y)
    v1 = u1 + as_term(0) * x
    u2 = v1 - grad(f, v1)
    assert claim.conclusion is (f(u2 + 1 * u1) <= f(u1) + f(u2))


def test_ranges_repeat_declarations_assumptions_and_claims():
    text = "real t[k] for k in 1..2\nassume t[k] > k for k in 1..2\nclaim p: t[k] > 0 for k in 1..2"
    claim = parse_claims(text)[0].claim
    first, second = Var("t[1]", REAL), Var("t[2]", REAL)
    assert same(claim.assumptions, [first > 1, second > 2])
    assert claim.conclusion is ((first > 0) & (second > 0))


def test_a_convex_set():
    claim = last("set C: convex\nassume y in C\nclaim it: C(project(C, x))")
    C = Var("C", Fun(VEC, BOOL))
    assert same(claim.assumptions[2:], [convex_set(C), C(y)])
    assert claim.conclusion is C(project(C, x))


def test_random_vectors():
    claim = last(
        "random g, h: mean(x), variance(b)\nlet z = y - g\nclaim it: E(dot(z, h)) > norm(E[g])"
    )
    (G, H), (g, h) = ([Var(name, sort) for name in "gh"] for sort in (Dist(VEC), VEC))
    spread = E(G, Lam(g, norm(g - x) ** 2))
    assert same(claim.assumptions[2:5], [moment(G, 2), mean(G) == x, spread <= b])
    both = E(G, Lam(g, Op("E", H, Lam(h, dot(y - g, h)))))
    assert claim.conclusion is (both > norm(E(G, Lam(g, g))))
    assert not obligation(claim).formula.free
