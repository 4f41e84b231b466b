"""Section K, second part: a law that is concentrated near a good point has a low cost."""

from verify import (
    REAL,
    VEC,
    E,
    Section,
    W,
    argmin,
    deviation,
    dirac,
    dist,
    dot,
    function,
    grad,
    huber,
    integral,
    lipschitz,
    norm,
    smooth,
    sqrt,
)

paper = Section("K", "Putting it all together")

with paper.theorem(
    11, "Expected cost in terms of the deviation about a point", uses=[13, 24, 25, 28, 33]
) as theorem:
    H = theorem.real("H", nonnegative=True)
    c = theorem.function("c", smooth(H))
    D, v = theorem.distribution("D", order=2), theorem.vector("v")
    least = c(theorem.let("w_star", argmin(c)))
    spread, gap = deviation(D, v), c(v) - least
    bound = E(D, c) - least <= spread * sqrt(2 * H * gap) + H / 2 * spread**2 + gap
    # No step needs the Lipschitz constant of c. A witness against one has to meet it all the same.
    any_slope = theorem.case()
    theorem.assume(lipschitz(c, theorem.real("K", nonnegative=True)))
    theorem.states(280, bound).note(
        "H and K are the Lipschitz constants of ∇c and c. The cost need not be convex."
    ).example("attains", H=1, K=1, c=lambda w: huber(norm(w)), D=[1], v=0.5)
    any_slope.claim("theorem-11.any-slope", bound, "The cost need not be Lipschitz", uses=[13])

    proof = any_slope.case()
    w = proof.vector("w")  # the paper's w′, and its w″ in (282)
    slope, length = norm(grad(c, v)), norm(w - v)
    gradient = function(lambda a: grad(c, a * (w - v) + v), REAL)
    proof.step(
        281,
        c(w) - c(v) == integral(0, 1, lambda a: dot(gradient(a), w - v)),
        "The rise of c as an integral along the segment",
    ).note("A stray bracket follows a(w′ − v) in print; (285) has the same term without it.")
    proof.step(282, norm(grad(c, w)) - slope <= H * length, "The slope is Lipschitz")
    with proof.case() as part:
        a = part.real("a", nonnegative=True)
        part.assume(a <= 1)
        part.step(283, norm(gradient(a)) - slope <= H * norm(a * (w - v)), "So on the segment")
        part.step(284, norm(gradient(a)) - slope <= H * a * length, "a taken out of the norm")
        part.step(
            285, dot(gradient(a), w - v) <= (H * a * length + slope) * length, "Cauchy–Schwarz"
        )
    proof.step(
        286,
        c(w) - c(v) <= integral(0, 1, lambda a: (H * a * length + slope) * length),
        "The integrand bounded",
        uses=["eq-281", "eq-285"],
    )
    proof.step(287, c(w) - c(v) <= (H * length / 2 + slope) * length, "The integral evaluated")
    proof.step(288, c(w) - c(v) <= H * length**2 / 2 + slope * length, "Multiplied out").note(
        "A stray bracket follows ‖∇c(v)‖ in print."
    )

    c_0 = any_slope.let("c_0", lambda w: c(v), VEC)
    c_1 = any_slope.let("c_1", lambda w: slope * norm(w - v), VEC)
    c_2 = any_slope.let("c_2", lambda w: H * norm(w - v) ** 2 / 2, VEC)
    W_1, W_2 = W(1, D, dirac(v)), W(2, D, dirac(v))
    with any_slope.case() as part:
        w = part.vector("w")
        part.step(289, c(w) <= c_0(w) + c_1(w) + c_2(w), "A constant, a cone and a parabola")
        any_slope.step(290, E(D, c_1) - c_1(v) <= slope * W_1, "The cone", uses=[25])
        other = part.vector("w_other")
        part.assume(lipschitz(c, part.real("K", nonnegative=True)))
        part.claim(
            "parabola-has-a-seminorm",
            abs(c_2(w) - c_2(other)) <= H / 2 * dist(w, other) ** 2,
            "The parabola has the seminorm H/2 of order 2",
        ).erratum(
            "A parabola has no finite seminorm of order 2, so Theorem 24 does not apply. The bound "
            "holds against its vertex v, and that is all that (291) needs.",
            repair=abs(c_2(w) - c_2(v)) <= H / 2 * dist(w, v) ** 2,
        ).example("printed", H=1, K=1, c=lambda w: huber(norm(w)), D=[0], v=0, w=2, w_other=1)
    as_given = "The seminorm of c₂ is read as H/2, the value that the text gives it."
    any_slope.step(291, E(D, c_2) - c_2(v) <= H / 2 * W_2**2, "The parabola", uses=[24]).note(
        as_given
    )
    any_slope.step(292, E(D, c_0) - c_0(v) == 0, "The constant")
    rise = E(D, c) - c(v)
    any_slope.step(
        293,
        rise <= H / 2 * W_2**2 + slope * W_1,
        "The three added",
        uses=["eq-289", "eq-290", "eq-291", "eq-292"],
    ).note(as_given)
    any_slope.step(294, rise <= H * W_2**2 / 2 + slope * W_1, "The seminorms written out")
    any_slope.step(
        295, rise <= H * spread**2 / 2 + slope * spread, "Distances as deviations", uses=[28, 33]
    )
    any_slope.step(296, slope <= sqrt(2 * H * gap), "The slope bounded by the gap", uses=[13]).note(
        "The Theorem 13 cited here is Lemma 13. It asks for a convex cost, but the bound does not."
    )
    any_slope.step(297, rise <= H * spread**2 / 2 + spread * sqrt(2 * H * gap), "And put in")
