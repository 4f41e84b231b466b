"""Section F: a random step contracts laws, so descent settles on one stationary law."""

from verify import (
    VEC,
    ZERO,
    Dist,
    Section,
    Var,
    W,
    all_of,
    almost_surely,
    dirac,
    exists,
    implies,
    moment,
    norm,
)

from ..setting import D_star, G, eta, eta_star, gradient_descent, lam, law, p, stationary_law

paper = Section("F", "Stochastic gradient descent is a contraction")

# The losses 0 and w on the line with η = λ = 1: the state is 0 or −1, whatever it was before.
HALF_WAY = {
    "m": 2,
    "lam": 1,
    "eta": 1,
    "G": 1,
    "H": 0,
    "loss": lambda i, w: (i - 1) * w,
    "D_star": {-1: 0.5, 0: 0.5},
}

with paper.theorem(
    8, "Descent converges geometrically to one stationary law", uses=[3, 5, 7, 26, 44]
) as theorem:
    gradient_descent(theorem)
    theorem.assume(eta <= eta_star)
    z = theorem.integer("z", at_least=1)
    proof = theorem.case()

    X, Y = theorem.distribution("X", order=z), theorem.distribution("Y", order=z)
    theorem.distribution("D_star", order=z)
    T, D = theorem.integer("T", at_least=0), Var("D", Dist(VEC))
    contraction = W(z, p(X), p(Y)) <= (1 - eta * lam) * W(z, X, Y)
    existence = exists(D, moment(D, z) & (p(D) == D))
    stationary = p(D_star) == D_star
    uniqueness = implies(stationary & (p(X) == X), X == D_star)
    at_start = W(z, dirac(ZERO), D_star)
    rate = W(z, law(T, ZERO), D_star) <= G / lam * (1 - eta * lam) ** T
    theorem.states(
        None,
        all_of(
            contraction, existence, uniqueness, implies(stationary, (at_start == G / lam) & rate)
        ),
    ).erratum(
        "The distance from the start is at most G/λ, as the proof shows; it need not equal it.",
        repair=all_of(
            contraction, existence, uniqueness, implies(stationary, (at_start <= G / lam) & rate)
        ),
        severity="misprint",
    ).tested_through(all_of(contraction, at_start <= G / lam, rate), assuming=[stationary]).example(
        "printed", **HALF_WAY, z=1, X=0, Y=0, T=0
    ).note(
        "The equality fails even for the least G, as in the witness. "
        "The proof cites a Corollary 6, which is Corollary 7, and Theorem 44 without its "
        "hypothesis λ ≤ 1, which is not needed."
    )

    with proof.case() as part:
        part.distribution("X", order=z)
        part.distribution("Y", order=z)
        part.claim("theorem-8.contraction", contraction, "A step contracts laws", uses=[3, 5, 7])
    proof.claim(
        "theorem-8.existence",
        existence,
        "Banach's theorem gives a stationary law",
        uses=["theorem-8.contraction"],
    )
    stationary_law(proof, order=z)
    proof.claim(
        "stationary-law-is-bounded",
        almost_surely(D_star, lambda w: norm(w) <= G / lam),
        "The stationary law lies within G/λ of the origin",
        uses=["theorem-44.any-lambda"],
    )
    proof.claim("theorem-8.start", at_start <= G / lam, "So the start is that near it", uses=[26])
    proof.integer("T", at_least=0)
    proof.claim(
        "theorem-8.rate",
        rate,
        "And each step shrinks the distance by 1 − ηλ",
        uses=["theorem-8.contraction", "theorem-8.start"],
    )
