"""Seeded fuzzing of the reader and the printers. VERIFY_LONG=1 makes it a hundred times longer."""

import os
import random
import re
from fractions import Fraction

import pytest
from latex2mathml.converter import convert

from verify.language.reader import parse_claims, read_claims
from verify.logic.errors import InputError
from verify.logic.sorts import BOOL, REAL, VEC, Fun
from verify.logic.terms import Num, Op, Var
from verify.logic.vocabulary.arithmetic import ZERO
from verify.notation.latex import claim_latex, latex
from verify.notation.text import claim_text, text

SCALE = 100 if os.environ.get("VERIFY_LONG") == "1" else 1
HEAD = "real a, b\nvector x, y\nfunction f: convex, smooth(a)\nfunction h: convex\nset C: convex\n"
SAMPLE = f"""context a sample # with every kind of line
{HEAD}integer n
random g: mean(∇f(x)), variance(b^2)
assume 0 < a ≤ 1/b and not y in C
let z[0] = x, best = argmin(f)
let z[k+1] = project(C, z[k] - a*grad(h, z[k])) for k in 0..2
claim first: E(‖x − a·g‖²) <= sum(f(z[k]) for k in 0..3) or |a| != 1e-3
erratum "why" repair ⟨x, y⟩ > max(a, 2, -n)
    assuming prox(h, 0.5, best) == 0
claim second using first: sqrt(exp(a))^-2 >= log(2)
"""
WORDS = re.findall(r"\w+|\s+|.", SAMPLE)
ODD = [
    *"\\{}$'\"#\t\r\x00\x0c\x1c½ⁿ₂٣é名😀\ufeff\u0301√=;",
    "9^9^9",
    "1e999",
    "0^0",
    "**",
    "..",
    "E[",
]


def mutated(rng):
    words = list(WORDS)
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = rng.randrange(len(words))
        words[at : at + rng.choice([0, 1, 1, 3])] = rng.choices(WORDS + ODD, k=rng.randrange(3))
    return "".join(words)


@pytest.mark.slow
def test_any_text_gives_claims_or_a_located_error(tmp_path):
    rng, path, read, rounds = random.Random(0), tmp_path / "f.claims", 0, 600 * SCALE
    for _ in range(rounds):
        data = bytearray(mutated(rng).encode())
        if rng.random() < 0.1:
            data[rng.randrange(len(data))] = rng.randrange(256)
        path.write_bytes(data)
        try:
            entries = read_claims(path)
        except InputError as error:
            assert error.location.file == str(path), data
            assert 1 <= error.location.line <= data.count(b"\n") + data.count(b"\r") + 1, data
            assert error.location.column >= 1, data
        else:
            read += 1
            assert all(claim_text(e.claim) and claim_latex(e.claim) for e in entries), data
    assert 0 < read < rounds


def random_term(rng, sort, depth):
    def some(*sorts):
        return [random_term(rng, part, depth - 1) for part in sorts]

    f, h = (Var(name, Fun(VEC, REAL)) for name in "fh")
    C = Var("C", Fun(VEC, BOOL))
    if sort == BOOL:
        relations = ["le", "lt", "ge", "gt", "eq", "ne"]
        a, b, c = (random_term(rng, REAL, depth // 2) for _ in range(3))
        choices = [
            lambda: Op(rng.choice(relations), a, b),
            lambda: Op(rng.choice(relations), a, b) & Op(rng.choice(relations), b, c),
            lambda: Op(rng.choice(["eq", "ne"]), *some(VEC), rng.choice([ZERO, *some(VEC)])),
            lambda: C(*some(VEC)),
            lambda: Op(rng.choice(["and", "or"]), *some(*[BOOL] * rng.choice([2, 3]))),
            lambda: Op("not", *some(BOOL)),
        ]
        return rng.choice(choices if depth > 0 else choices[:4])()
    if depth <= 0 or rng.random() < 0.2:
        number = Num(rng.choice([0, 1, 2, 125]) * Fraction(10) ** rng.choice([0, 0, -1, -9, 9]))
        leaves = [Var("a", REAL), Var("b", REAL), number]
        return rng.choice(leaves if sort == REAL else [Var("x", VEC), Var("y", VEC)])
    choices = [
        lambda: Op(rng.choice(["add", "sub"]), *some(sort, sort)),
        lambda: Op("mul", *some(REAL, sort)),
        lambda: Op(rng.choice(["mul", "div"]), *some(sort, REAL)),
        lambda: Op("neg", *some(sort)),
    ]
    of_numbers = [
        lambda: Op(rng.choice(["pow", "min", "max"]), *some(REAL, REAL)),
        lambda: Op(rng.choice(["abs", "sqrt", "exp", "log"]), *some(REAL)),
        lambda: Op("dot", *some(VEC, VEC)) + Op("norm", *some(VEC)),
        lambda: f(*some(VEC)),
    ]
    of_vectors = [
        lambda: Op("grad", f, *some(VEC)),
        lambda: Op("subgrad", h, Op("argmin", f)),
        lambda: Op("prox", h, *some(REAL, VEC)),
        lambda: Op("project", C, *some(VEC)),
    ]
    return rng.choice(choices + (of_numbers if sort == REAL else of_vectors))()


@pytest.mark.slow
def test_a_printed_term_reads_back_as_itself():
    rng, compared, rounds = random.Random(0), 0, 400 * SCALE
    for _ in range(rounds):
        term = random_term(rng, BOOL, 5)
        assert "\\" not in convert(latex(term)), latex(term)
        if " where " in text(term):
            continue
        try:
            (entry,) = parse_claims(f"{HEAD}claim it: {text(term)}")
        except InputError as error:
            assert "the limit is" in error.cause or "at most" in error.cause, text(term)
        else:
            assert entry.claim.conclusion is term, text(term)
            compared += 1
    assert compared > 0.9 * rounds
