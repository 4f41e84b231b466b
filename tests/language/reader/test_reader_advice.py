"""Advice may not change what the author meant, and one run reports every syntax error."""

import pytest

from verify import InputError
from verify.language.reader import parse_claims


def message(lines):
    with pytest.raises(InputError) as caught:
        parse_claims(f"real a, b, L\nvector x, y\n{lines}", "f")
    return str(caught.value)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("claim c: 1/2L > 0", "/(2*L) to divide by both"),
        ("claim c: a^2b > 0", "^(2*b) if both"),
        ("claim c: 1/2a^2 > 0", "all of a divisor"),
        ("claim c: a/2(L + 1) > 0", "all of a divisor"),
        ("claim c: x' y > 0", "dot(x, y)"),
        ("claim c: pi > 3", "3.14159 < pi"),
        ("claim c: e^a > 0", "exp(a)"),
        ("claim c: x^T y > 0", "dot(x, y)"),
        ("claim c: x^T*y > 0", "dot(x, y)"),
        ("claim c: a > 0 AND b > 0", "lower case"),
        ("claim c: NOT a > 0", "lower case"),
        ("claim c: forall x: a > 0", "no quantifier"),
        ("claim c: a^2 >= b.", "full stop"),
        ("claim c: sin(a) < 2", "does not have it"),
        ("function f: concave", "write -f(x)"),
        ("function f: strictly_convex", "assume its inequality"),
        ("assume a > 0, b > 0", "join statements with and"),
        ("assume a, b > 0", "a > 0 and b > 0"),
        ("assume a in (0, 1)", "0 < a < 1"),
        ("assume a in (0, 1/L]", "0 < a <= 1/L"),
        ("claim c: a^+ - 1 > 0", "max(a, 0)"),
        ("claim c: (a - b)^{+} > 0", "max(a, 0)"),
        ("claim c: a_+ - 1 > 0", "max(a, 0)"),
        ("claim c: a^- + 1 > 0", "max(-a, 0)"),
        ("context two; real z; claim d: z^2 < 0", "line of its own"),
        ("context two claim d: 1 < 0", "line of its own"),
    ],
)
def test_advice(line, advice):
    assert advice in message(line)


def test_a_title_may_read_like_prose():
    (entry,) = parse_claims("context our claim: real numbers; let us see\nclaim c: 2^+1 == 2")
    assert entry.section == "our claim: real numbers; let us see"


def test_every_syntax_error_is_reported():
    lines = "claim c: (a > b\nclaim d: a >\nclaim e: a > 0\nassume a) > 0\n  real z\nlet f = 2a"
    assert [line.split(":")[1] for line in message(lines).splitlines()] == list("34678")
