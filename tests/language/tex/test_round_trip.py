"""A term that is printed as LaTeX and read back is the same term."""

import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from verify.language.reader import parse_claims
from verify.logic.terms import Op, is_op, rebuild
from verify.notation.latex import latex

SETTING = """\
real a, eta, lambda, epsilon, L_max, c1, gap, f_star
integer T, t
vector x, y', x_star, x_bar, x0
function f: smooth(1)
function h: convex
set C: convex
operator F
matrix B
real theta[k] for k in 0..T
function ell[i]: smooth(1) for i in 0..T
vector z[0]
for k in 0..T-1:
    random g[k]: variance(1)
    let z[k+1] = z[k] - g[k]
"""
NUMBERS = ["a", "eta", "lambda", "epsilon", "L_max", "c1", "gap", "f_star", "T", "2", "17", "0.25"]
NUMBERS += ["theta[t]", "theta[t + 1]", "E(f(z[T]))", "E(norm(g[t])^2 given t)"]
VECTORS = ["x", "y'", "x_star", "x_bar", "x0", "z[t]", "z[2*t - 1]"]
# In each, N stands for a number and V for a vector.
TO_A_NUMBER = [
    *("(N + N)", "(N - N)", "(N*N)", "(N/N)", "(-N)", "(N^2)", "(a^N)", "dot(V, V)", "norm(V)"),
    *("abs(N)", "sqrt(N)", "exp(N)", "log(N)", "min(N, N)", "max(N, N)", "f(V)", "ell[t](V)"),
    *("sum(theta[I]*N for I in 0..T)", "sum(N - theta[I] for I in 1..t)"),
    *("min(N*theta[I] for I in 0..T)", "prod(N + theta[I] for I in 0..T)"),
]
TO_A_VECTOR = [
    *("(V + V)", "(V - V)", "(N*V)", "(V/N)", "(-V)", "grad(f, V)", "grad(ell[t], V)", "F(V)"),
    *("prox(h, N, V)", "project(C, V)", "(B*V)", "(transpose(B)*V)", "sum(N*z[I] for I in 0..T)"),
]


@st.composite
def expressions(draw, sort, depth):
    leaves, forms = (NUMBERS, TO_A_NUMBER) if sort == "N" else (VECTORS, TO_A_VECTOR)
    if depth == 0:
        return draw(st.sampled_from(leaves))
    form = draw(st.sampled_from(forms)).replace("I", "ijkm"[depth - 1])
    parts = (
        draw(expressions(c, draw(st.integers(0, depth - 1)))) if c in "NV" else c for c in form
    )
    return "".join(parts)


def as_printed(term):
    """Print does not show how a product is grouped, nor which factor has its sign."""
    term = rebuild(term, tuple(map(as_printed, term.args))) if term.args else term
    if not is_op(term, "mul"):
        return term
    left, right = term.args
    if is_op(left, "neg"):
        return Op("neg", as_printed(left.args[0] * right))
    return as_printed((left * right.args[0]) * right.args[1]) if is_op(right, "mul") else term


@pytest.mark.slow
@settings(
    max_examples=150,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(expressions("N", 4), st.sampled_from(["<=", "<", "==", "!=", ">="]), expressions("N", 2))
def test_a_printed_term_is_read_back(read, left, sign, right):
    term = parse_claims(f"{SETTING}claim c: {left} {sign} {right}")[0].claim.conclusion
    comments = "".join(f"% verify: {line}\n" for line in SETTING.splitlines())
    (entry,) = read(rf"{comments}\[ {latex(term)} \]").entries
    assert entry.fault is None, latex(term)
    assert as_printed(entry.claim.conclusion) is as_printed(term), latex(term)
