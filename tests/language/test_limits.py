"""What nests or repeats is read up to its limit, and refused one step past it."""

import pytest

from verify.language.reader import parse_claims
from verify.logic.errors import InputError
from verify.runner.loading import load

CLAIMS = {
    "brackets": (100, lambda n: "claim c: 0 <= " + "abs(" * n + "a" + ")" * n),
    "operators": (200, lambda n: "claim c: 0 == " + "-" * (n - 1) + "a"),
    "ranges": (20, lambda n: "claim c: a == a" + "".join(f" for k{i} in 0..0" for i in range(n))),
    "depth": (1998, lambda n: "claim c: 0 == a" + " + a" * n),
    "steps": (1000, lambda n: f"claim c: sum(a for k in 1..{n}) == 0"),
}
DISPLAYS = {
    "brackets": (100, lambda n: "(" * n + "a" + ")" * n),
    "fractions": (100, lambda n: r"\frac1{" * n + "a" + "}" * n),
    "bars": (100, lambda n: r"\left|" * n + "a" + r"\right|" * n),
    "terms": (1999, lambda n: "+".join("a" * n)),
    "matrices": (64, lambda n: rf"\|{'A' * n} x\|"),
    "a power of a matrix": (64, lambda n: rf"\|A^{{{n}}} x\|"),
    "tokens": (50_000, lambda n: "a" + "~" * (n - 3)),
}


def link(write, side):
    text = f"% verify: real a\n% verify: vector x\n% verify: matrix A\n\\[ 0 = {side} \\]"
    (entry,) = load([write("paper.tex", text)]).entries.values()
    return entry


@pytest.mark.parametrize(("limit", "line"), CLAIMS.values(), ids=CLAIMS)
def test_a_claims_file_at_a_limit(limit, line):
    assert parse_claims(f"real a\n{line(limit)}")
    with pytest.raises(InputError, match="at most"):
        parse_claims(f"real a\n{line(limit + 1)}")


@pytest.mark.slow
@pytest.mark.parametrize(("limit", "side"), DISPLAYS.values(), ids=DISPLAYS)
def test_a_display_at_a_limit(write, limit, side):
    assert link(write, side(limit)).fault is None
    assert link(write, side(limit + 1)).claim is None


def test_products_within_products_are_read_once_each(write):
    assert link(write, r"\prod_{k=0}^0" * 30 + "k").fault is None


def test_a_long_chain_of_defined_functions_has_a_gradient():
    chain = "".join(f"let G{k + 1}(u) = G{k}(u) + 1\n" for k in range(600))
    text = f"vector x\nlet G0(u) = norm(u)^2\n{chain}claim c: grad(G600, x) == 2*x"
    assert parse_claims(text)[0].claim.conclusion.args[0].name == "grad"
