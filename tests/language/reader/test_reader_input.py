"""Text as people type it, mistakes with their advice, and the limits."""

import pytest

from verify.language.reader import limits, parse_claims, read_claims
from verify.logic.errors import InputError

HEAD = "real a, eta, lambda, Delta\nvector x, y, x1\nfunction f: convex, smooth(a)\n"
CLEAN = HEAD + "# a comment\nclaim it: f(x) <= a\n    + eta\n"


def conclusion(formula):
    return parse_claims(f"{HEAD}claim it: {formula}")[0].claim.conclusion


def refusal(text):
    with pytest.raises(InputError) as caught:
        parse_claims(text, "f.claims")
    return str(caught.value)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("η ≤ λ ≠ Δ ≥ −a", "eta <= lambda != Delta >= -a"),
        ("a² + a⁻¹ ⩽ -a¹⁰", "a^2 + a^-1 <= -a^10"),
        ("‖x − ‖y‖·x₁‖² < 2×⟨x, ∇f(y)⟩", "norm(x - norm(y)*x1)^2 < 2*dot(x, grad(f, y))"),
        ("||x||_2 + ‖y‖₂ > ||a| - |eta||", "norm(x) + norm(y) > abs(abs(a) - abs(eta))"),
        ("𝜂\u00a0<\u202f√𝑎\u200b ∧ ¬ a > 1", "eta < sqrt(a) and not a > 1"),
        ("（a）＜ .5 ÷ 1.", "a < 0.5/1"),
    ],
)
def test_typed_formulas_mean_what_clean_ones_do(typed, clean):
    assert conclusion(typed) is conclusion(clean)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace(" ", "\t"),
        "  " + CLEAN.replace("\n", " \n  "),
        CLEAN.rstrip(),
    ],
    ids=["crlf", "cr", "bom", "no-break", "tabs", "indented", "no-last-newline"],
)
def test_ways_to_save_a_file(tmp_path, saved):
    path = tmp_path / "f.claims"
    path.write_bytes(saved.encode())
    (entry,) = read_claims(path)
    assert entry.claim.conclusion is conclusion("f(x) <= a + eta")
    assert entry.location.line == 5


@pytest.mark.parametrize(
    ("line", "column", "advice"),
    [
        ("claim p: 2a > 0", 11, "write 2*a"),
        ("claim p: 2(a + 1) > 0", 11, "write 2*("),
        ("claim p: a(a + 1) > 0", 10, "write a*("),
        ("claim p: ηa > 0", 10, "write eta*a"),
        ("claim p: x*y > 0", 11, "write dot(x, y)"),
        ("claim p: <x, y> > 0", 10, "write dot(x, y)"),
        ("claim p: xᵀy > 0", 11, "write dot(x, y)"),
        ("claim p: x² > 0", 11, "write norm(x)^2"),
        ("claim p: |x| > 0", 10, "write norm(x)"),
        ("claim p: 0 <= x", 12, "vectors have no order"),
        ("claim p: x == 1", 12, "a number and a vector"),
        ("claim p: a = 1", 12, "write =="),
        ("claim p: a =< 1", 12, "write <="),
        ("claim p: a < 0,5", 15, "write 0.5"),
        ("claim p: sqrt(0,5) > 0", 10, "write 0.5"),
        ("claim p: a < 1 000", 16, "without gaps"),
        ("claim p: a < ½", 14, "1/2"),
        ("claim p: aⁿ > 0", 11, "with ^"),
        ("claim p: a \\leq 1", 12, "write <= for \\leq"),
        ("claim p: a^{2} > 0", 12, "LaTeX"),
        ("claim p: etta > 0", 10, "did you mean eta?"),
        ("claim p: nrom(x) > 0", 10, "did you mean norm?"),
        ("claim p: a + 1", 10, "true or false"),
        ("claim p: (a < 1) == (a < 2)", 18, "not a statement"),
        ("claim p: f > 0", 12, "write f(x)"),
        ("claim p: min(a) > 0", 10, "write min(a, b"),
        ("claim p: (a > 0", 10, "never closed"),
        ("claim p: a >", 13, "ends too early"),
        ("claim p a > 0", 9, "expected :"),
        ("claim p using q: a > 0", 15, "no earlier claim"),
        ("  claim p: a > 0", 3, "unindent"),
        ("asume a > 0", 1, "did you mean assume?"),
        ("real η", 6, "eta is declared twice"),
        ("let b == a", 7, "expected ="),
        ("real b c", 8, "expected a comma"),
        ("real norm", 6, "reserved"),
        ("real b: positive", 9, "assume line"),
        ("function h: smoth(1)", 13, "did you mean smooth?"),
        ("function h: smooth", 13, "write smooth(L)"),
        ("set C", 5, "write set C: convex"),
        ("let b[k] = b[k-1] for k in 1..2", 12, "b[0] is not defined"),
        ("let b[k] = 1 for k in 1..a", 26, "a whole number"),
        ("let b[a] = 1 for a in 1..2", 18, "declared twice"),
        ('erratum "why" repair a > 0', 1, "right after"),
    ],
)
def test_a_mistake_has_a_place_and_advice(line, column, advice):
    message = refusal(f"{HEAD}{line}\nclaim last: a > 0")
    assert message.startswith(f"f.claims:4:{column}: ")
    assert advice in message


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("", "1:1: this file has no claims"),
        ("real a # claim p: a > 0", "1:1: this file has no claims"),
        ("claim p: 1 < 2\ncontext\nclaim p: 1 < 2", "3:7: duplicate claim name p"),
        ("real a\ncontext\nclaim p: a < 2", "3:10: unknown name a"),
        ("context one\n  claim p: 1 > 2\nclaim q: 1 < 2", "2:3: an indented line"),
        ("claim p: 1 <\n\n  # why\n  2 + b", "4:7: unknown name b"),
        ("vector x\nfunction h: lipschitz(1)\nlet g = grad(h, x)", "3:9: grad needs h"),
        ("vector x\nfunction h: smooth(1)\nlet g = prox(h, 1, x)", "3:9: prox needs h"),
        ('claim p: 1 > 2\nerratum "why"', "2:1: an erratum needs a repair"),
        ('claim p: 1 > 2\n  erratum "why" repair 1 < 2', "2:3: an indented line"),
    ],
)
def test_a_file_without_meaning(text, start):
    assert refusal(text).startswith(f"f.claims:{start}")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_other_encodings_are_refused(tmp_path, encoding):
    path = tmp_path / "f.claims"
    path.write_bytes("real a\nclaim p: a² >= 0".encode(encoding))
    with pytest.raises(InputError, match=r"f\.claims:\d+:\d+: .*UTF-8"):
        read_claims(path)


def test_a_missing_or_huge_file_is_refused(tmp_path):
    path = tmp_path / "f.claims"
    with pytest.raises(InputError, match=r"f\.claims:1:1: cannot read"):
        read_claims(path)
    path.write_bytes(b"#" * (limits.MAX_FILE_BYTES + 1))
    with pytest.raises(InputError, match=r"f\.claims:1:1: .*bytes"):
        read_claims(path)


def descent(steps):
    return (
        f"let z[0] = x\nlet z[k+1] = z[k] - eta*grad(f, z[k]) for k in 0..{steps - 1}\n"
        f"claim p: f(z[{steps}]) <= f(x)\n"
    )


PAST_A_LIMIT = {
    "brackets": ("let b = " + "(" * 50_000 + "a" + ")" * 50_000, "nested at most"),
    "signs": ("let b = " + "-" * 5_000 + "a", "nested at most"),
    "denials": ("assume " + "not " * 5_000 + "a > 0", "nested at most"),
    "bars": ("let b = " + "|" * 5_000 + "a" + "|" * 5_000, "nested at most"),
    "powers": ("let b = a" + "^a" * 5_000, "nested at most"),
    "sums": (
        "let b = " + "sum(a + a*" * 99 + "a" + "".join(f" for k{i} in 1..9)" for i in range(99)),
        "nested at most",
    ),
    "long sum": ("let b = a" + "+a" * 5_000, "deep"),
    "long line": ("let b = a" + " + a" * 50_000, "characters"),
    "tower": ("let b = 9^9^9^9", "exponent"),
    "inexact tower": ("let b = 9^(sqrt(2)*9^9)", "exponent"),
    "exp tower": ("let b = exp(exp(exp(9)))", "a constant may be at most"),
    "literal": ("let b = 1e999999999", "exponent"),
    "long literal": ("let b = " + "9" * 5_000, "characters"),
    "power of a power": ("let b = (9^9999)^9999", "digits"),
    "squaring": ("let b[0] = 9\nlet b[k+1] = b[k]*b[k] for k in 0..99", "digits"),
    "degree": ("let b[0] = a\nlet b[k+1] = b[k]*b[k] for k in 0..99", "degree"),
    "depth": (descent(999), "deep"),
    "points": (descent(limits.MAX_POINTS), "different points"),
    "steps": ("let b[k] = a for k in 1..100000", "steps"),
    "variables": ("real b[k], c[k], d[k] for k in 1..1000", "variables"),
    "work": ("let b[i] = sum(sum(a for j in 1..500) for k in 1..500) for i in 1..500", "too large"),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_limits(case):
    text, cause = PAST_A_LIMIT[case]
    place, message = refusal(HEAD + text).split(": ", 1)
    assert place.startswith(("f.claims:4:", "f.claims:5:", "f.claims:6:"))
    assert cause in message


def test_real_use_is_within_the_limits():
    horner = "a*(1 + " * 90 + "a" + ")" * 90
    text = f"{HEAD}{descent(400)}claim q: 0.999^10000 < 1e300*{horner}\nclaim r: 1/0 < 0^-1"
    assert len(parse_claims(text)) == 3


@pytest.mark.slow
def test_claims_do_not_grow_with_the_file():
    lines = (f"let z{i} = {i}*x\nclaim p{i}: f(z{i}) > 0\n" for i in range(2_000))
    entries = parse_claims(HEAD + "".join(lines))
    assert [len(entry.claim.lets) for entry in entries] == [1] * 2_000
