"""A paper with no comment is offered declarations that can be pasted as they are."""

import random
from pathlib import Path

import pytest

from verify.logic.errors import InputError


def guessed(read, body):
    with pytest.raises(InputError) as refusal:
        read(body)
    return "".join(f"{line}\n" for line in refusal.value.cause.splitlines() if line[:1] == "%")


@pytest.mark.parametrize(
    ("displays", "lines"),
    [
        (
            [
                r"x_{k+1} = \Pi_C(x_k - \eta \nabla f(x_k))",
                r"\sum_{k=0}^{N-1} (f(x_k) - f^*) \le L \|x_0 - x^*\|^2 + \theta_k u^T x_N",
            ],
            [
                "real L, eta",
                "real theta[k] for k in 0..N",
                "vector x[k] for k in 0..N",
                "vector u",
                "set C: convex",
                "let x_star = argmin(f, C)",
            ],
        ),
        (
            [r"||w^{t+1} - u||^2 \le \rho^t ||w^0 - u||^2 \quad \text{by convexity}"],
            ["real rho", "vector w[k] for k in 0..T", "integer t"],
        ),
        (
            [r"\|(I - \alpha H) d\| \le \|A d - b\|", r"\langle F(d) - F(b), d - b \rangle \ge 0"],
            ["real alpha", "vector b, d", "matrix A, H", "operator F"],
        ),
        (
            [
                r"x_{k+1} = x_k - \gamma g_k",
                r"\mathbb{E}[\|g_k\|^2 \mid \mathcal{F}_k] \le \|\nabla f(x_k)\|^2 + \sigma^2",
            ],
            ["real gamma, sigma", "vector x[0]", "    random g[k]", "    vector x[k+1]"],
        ),
        (
            [r"\mathbb{E} \|\nabla f_{i_k}(x_k)\|^2 \le \sum_{i=1}^m \|\nabla f_i(x_k)\|^2"],
            ["function f[i]: differentiable for i in 1..m", "    random i[k]: uniform(1..m)"],
        ),
        (
            [r"r := \|y - \operatorname{prox}_{t h}(y)\|", r"r \le t \|y\|"],
            ["real t", "vector y", "function h: convex"],
        ),
    ],
)
def test_the_guess_has_the_sorts_and_lets_every_link_be_read(read, displays, lines):
    body = " so ".join(rf"\[ {display} \]" for display in displays)
    block = guessed(read, body)
    assert {f"% verify: {line}" for line in lines} <= set(block.splitlines())
    assert {entry.fault for entry in read(block + body).entries} == {None}


@pytest.mark.slow
def test_the_guess_is_valid_input_whatever_the_displays_are(read):
    tables = ("terms.txt", "doubts.txt")
    rows = [
        row for t in tables for row in Path(__file__).with_name(t).read_text("utf-8").split("\n")
    ]
    terms = [row.split(" ⟶ ")[0] for row in rows if row]
    terms += [r"\mathrm{norm} + \|T\| + \|k\| + i(x) + n_k + \mathrm{let}_k", r"\|N_{i,j,k}\|"]
    chance = random.Random(0)
    for _ in range(40):
        body = " so ".join(rf"\[ a \le {term} \]" for term in chance.sample(terms, 6))
        assert len(read(guessed(read, body) + body).entries) >= 6
