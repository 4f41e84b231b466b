"""Section I, first part: the decision process that pushes the state as far out as it can.

The states are the ball S of radius K. The actions A(w) are the discrete laws on S that stay within
M of (1 − r)w, and whose mean is no farther out along w. As a process of section H, it has every law
as an index: one that is not in A(w) stands for the certain move to (1 − r)w, which is.

A supremum over all laws cannot be evaluated, so each is tested at one law.
"""

from verify import (
    REAL,
    VEC,
    Dist,
    E,
    Scope,
    Section,
    Term,
    Var,
    all_of,
    almost_surely,
    dirac,
    dot,
    function,
    implies,
    ite,
    minimum,
    norm,
    optimal_value,
    scatters,
    sup,
    variables,
)

from ..processes import discount, gamma

paper = Section("I", "The squared distance from the optimum")

M, K, r = variables("M K r", REAL)
w, X = Var("w", VEC), Var("X", Dist(VEC))


def square(x: Term) -> Term:
    return norm(x) ** 2


supported = function(lambda X: almost_surely(X, lambda x: norm(x) <= K), Dist(VEC))
A = function(lambda w, X: supported(X) & scatters(X, (1 - r) * w, M, w), VEC, Dist(VEC))
move = function(lambda w, X: ite(A(w, X), X, dirac((1 - r) * w)), VEC, Dist(VEC))
R = function(lambda w: minimum(norm(w), K) ** 2, VEC)  # w² on S, and bounded beyond it
V_star = function(lambda gamma, w: optimal_value(move, R, gamma, w), REAL, VEC)


def parameters(scope: Scope) -> None:
    """Declare M, K and r."""
    scope.real("M", nonnegative=True)
    scope.real("K", nonnegative=True)
    scope.real("r", nonnegative=True)
    scope.assume(r < 1)
    for name, term in {
        "supported": supported,
        "A": A,
        "move": move,
        "R": R,
        "V_star": V_star,
    }.items():
        scope.let(name, term)


def state(scope: Scope) -> None:
    """Declare a state w."""
    scope.vector("w")
    scope.assume(norm(w) <= K)


with paper.context("The extremal process") as text:
    parameters(text)
    state(text)
    with text.case() as part:
        part.distribution("X")
        part.assume(A(w, X))
        of_the_noise = "This describes the noise B(w) of (244) and (245), not the next state."
        certain = {"M": 0, "K": 1, "r": 0.5, "w": (1,), "X": {(0.5,): 1}}
        part.step(238, almost_surely(X, lambda x: norm(x) <= M), "An action is bounded").erratum(
            of_the_noise,
            repair=almost_surely(X, lambda x: norm(x - (1 - r) * w) <= M),
            severity="misprint",
        ).example("printed", **certain)
        part.step(239, E(X, lambda x: dot(x, w)) <= 0, "It does not drift outwards").erratum(
            of_the_noise,
            repair=E(X, lambda x: dot(x - (1 - r) * w, w)) <= 0,
            severity="misprint",
        ).example("printed", **certain)
    discount(text)
    text.step(
        240,
        V_star(gamma, w) == square(w) + gamma * sup(X, E(X, V_star(gamma)), where=A(w, X)),
        "The optimal value obeys Bellman's equation on S",
        uses=["optimal-value"],
    ).tested_through(all_of(R(w) == square(w), A(w, move(w, X)), implies(A(w, X), move(w, X) == X)))
