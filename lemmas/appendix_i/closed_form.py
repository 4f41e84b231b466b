"""Section I, second part: a closed form that bounds the optimal value.

The paper takes it for the optimal value itself, by letting the noise carry the state out of S. It
is so when M ≤ rK, for then no noise can. A line that continues another is read as a chain.
"""

from fractions import Fraction

from verify import (
    REAL,
    VEC,
    ZERO,
    Dist,
    E,
    Section,
    Term,
    all_of,
    almost_surely,
    dot,
    function,
    implies,
    norm,
    push,
    scatters,
    sup,
    uniform,
)

from ..processes import discount, gamma
from .extremal_process import A, K, M, V_star, X, parameters, r, square, state, w

paper = Section("I", "The squared distance from the optimum")

scale = 1 / (1 - gamma * (1 - r) ** 2)
closed_form = function(
    lambda gamma, w: 1 / (1 - gamma * (1 - r) ** 2) * (square(w) + gamma / (1 - gamma) * M**2),
    REAL,
    VEC,
)
V = closed_form(gamma)
B = function(lambda w, X: scatters(X, ZERO, M, w), VEC, Dist(VEC))
roomy = M <= r * K

LEAVES_S = "The noise can carry the state out of S, so the right side is only an upper bound."
# From the origin the noise could reach 2, but S ends at 1.
cramped = {
    "M": 2,
    "K": 1,
    "r": 0.5,
    "gamma": 0.5,
    "using": ["theorem-65.cramped", "theorem-65.best-noise"],
}


def best_action(value: Term) -> Term:
    return sup(X, value, where=A(w, X))


def best_noise(value: Term) -> Term:
    return sup(X, value, where=B(w, X))


def bounded_by(left: Term, right: Term) -> Term:
    """What is left of a printed equation."""
    return (left <= right) & implies(roomy, left == right)


with paper.theorem(65, "A closed form for the optimal value", uses=["eq-240"]) as theorem:
    parameters(theorem)
    state(theorem)
    theorem.let("B", B)
    undiscounted = theorem.case()
    discount(theorem)
    theorem.let("V", V)
    ahead = best_action(E(X, V))
    theorem.states(242, V_star(gamma, w) == V(w)).erratum(
        f"{LEAVES_S} That bound is all that Theorem 66 uses.",
        repair=bounded_by(V_star(gamma, w), V(w)),
    ).example("printed", **cramped).tested_through(
        square(w) + gamma * E(X, V) <= V(w), assuming=[A(w, X)]
    )

    theorem.defines(243, "V", V, "The candidate")
    theorem.defines(244, "B_1", almost_surely(X, lambda x: norm(x) <= M), "Noise is at most M")
    theorem.defines(245, "B_2", E(X, lambda x: dot(x, w)) <= 0, "And does not drift outwards")
    with undiscounted.case() as part:
        part.distribution("X")
        as_noise, as_action = push(X, lambda x: x - (1 - r) * w), push(X, lambda x: (1 - r) * w + x)
        part.case(A(w, X)).claim("theorem-65.action-is-noise", B(w, as_noise), "An action is noise")
        part.case(B(w, X)).claim(
            "theorem-65.noise-is-action", A(w, as_action), "And noise is an action"
        ).erratum("The noise can carry the state out of S.", assuming=[roomy]).example(
            "printed", M=2, K=1, r=0.5, w=(0,), X={(2,): 1}
        )

    noisy_value = E(X, lambda x: V((1 - r) * w + x))
    noisy_square = E(X, lambda x: square((1 - r) * w + x))
    most = (1 - r) ** 2 * square(w) + M**2
    constant = scale * (gamma / (1 - gamma)) * M**2
    theorem.step(246, ahead == best_noise(noisy_value), "Actions as noise").erratum(
        LEAVES_S, repair=bounded_by(ahead, best_noise(noisy_value))
    ).example("printed", **cramped).tested_through(
        E(X, V) == E(as_noise, lambda x: V((1 - r) * w + x)), assuming=[A(w, X)]
    )
    written_out = constant + scale * best_noise(noisy_square)
    theorem.step(
        247, best_noise(noisy_value) == written_out, "The candidate written out"
    ).tested_through(noisy_value == constant + scale * noisy_square, assuming=[B(w, X)])

    drift = (1 - r) ** 2 * square(w) + 2 * (1 - r) * E(X, lambda x: dot(w, x))
    expanded = drift + E(X, square)
    noise = [B(w, X)]
    undiscounted.step(
        248, best_noise(noisy_square) == best_noise(expanded), "The square expanded"
    ).tested_through(noisy_square == expanded, assuming=noise)
    undiscounted.step(
        249, best_noise(noisy_square) <= best_noise(drift + M**2), "The noise is at most M"
    ).tested_through(noisy_square <= drift + M**2, assuming=noise).note(
        "This and the next line cite (238) and (239), which as printed are (244) and (245)."
    )
    undiscounted.step(
        250, best_noise(noisy_square) <= best_noise(most), "It does not drift outwards"
    ).tested_through(noisy_square <= most, assuming=noise)
    undiscounted.step(
        251, best_noise(noisy_square) <= most, "The supremum of a constant"
    ).tested_through(noisy_square <= most, assuming=noise)

    coin = push(uniform(2), lambda i: (2 * i - 3) * (M / norm(w) * w))
    undiscounted.claim("theorem-65.coin", B(w, coin), "±M along w is noise").erratum(
        "The origin has no direction; there any other serves.",
        assuming=[w != 0],
        fails_as="undefined",
    )
    with undiscounted.case(w != 0) as part:
        tossed = E(coin, lambda x: square((1 - r) * w + x))
        both = ((1 - r) * norm(w) + M) ** 2 + ((1 - r) * norm(w) - M) ** 2
        lost_half = "Each of the two outcomes has lost its probability ½."
        part.step(252, tossed == both, "The mean square under that noise").erratum(
            lost_half, repair=tossed == Fraction(1, 2) * both, severity="misprint"
        ).note("The vector w is printed where its length is meant.")
        part.step(253, (tossed == both) & (both == most), "It attains the bound").erratum(
            f"{lost_half} The two ends of the chain are equal.",
            repair=(tossed == Fraction(1, 2) * both) & (Fraction(1, 2) * both == most),
            severity="misprint",
        )
    theorem.claim(
        "theorem-65.best-noise",
        (best_noise(noisy_square) == most) & (best_noise(noisy_value) == constant + scale * most),
        "So the bound is the supremum",
        uses=["eq-251"],
    ).tested_through(tossed == most, assuming=[w != 0])

    collected = scale * (1 / (1 - gamma)) * M**2 + scale * (1 - r) ** 2 * square(w)
    backup = square(w) + gamma * ahead
    chain = {
        254: (ahead, constant + scale * most, "The supremum put in"),
        256: (backup, square(w) + gamma * collected, "Put into Bellman's equation"),
        257: (backup, scale * square(w) + constant, "The terms in w² collected"),
        258: (backup, V(w), "Which is the candidate again"),
    }
    for number, (left, right, title) in chain.items():
        if number == 256:
            theorem.step(255, constant + scale * most == collected, "The terms in M² collected")
        at_one_law = E(X, V) if left is ahead else square(w) + gamma * E(X, V)
        theorem.step(number, left == right, title, uses=["eq-247"]).erratum(
            LEAVES_S, repair=bounded_by(left, right)
        ).example("printed", **cramped).tested_through(at_one_law <= right, assuming=[A(w, X)])

    with theorem.case(M >= 2 * K) as part:
        edge = scale * (K**2 + gamma / (1 - gamma) * M**2)
        part.claim(
            "theorem-65.cramped",
            all_of(ahead == edge, V_star(gamma, w) == square(w) + gamma / (1 - gamma) * K**2),
            "If the noise spans S, the best is to stay on its edge",
        ).tested_through(E(X, V) <= edge, assuming=[A(w, X)]).note(
            "The paper does not state this. The witnesses against Theorem 65 rest on it."
        )
