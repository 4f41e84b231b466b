"""Section B: the step on one example is a contraction.

The example is the vector x. Its label is fixed, so its loss L is a function on the line, and
`grad(L, z)` is the derivative.
"""

from verify import (
    REAL,
    VEC,
    Fun,
    Section,
    convex,
    dist,
    dot,
    grad,
    norm,
    smooth,
    sqrt,
)

paper = Section("B", "The step on one example contracts")

with paper.lemma(3, "The step on one example is a contraction", uses=["eq-271"]) as lemma:
    lam, eta = lemma.real("lam", positive=True), lemma.real("eta", positive=True)
    c_star = lemma.real("c_star", nonnegative=True)
    L = lemma.variable("L", Fun(REAL, REAL), convex, smooth(c_star))
    x, w, v = lemma.vector("x"), lemma.vector("w"), lemma.vector("v")
    f = lemma.let("f", lambda w: L(dot(w, x)), VEC)
    phi = lemma.let("phi", lambda w: w - eta * (lam * w + grad(f, w)), VEC)
    q = 1 - eta * lam
    lemma.assume(eta <= 1 / (norm(x) ** 2 * c_star + lam))
    lemma.states(None, dist(phi(w), phi(v)) <= q * dist(w, v))

    lemma.step(
        44, phi(w) == q * w - eta * x * grad(L, dot(w, x)), "The step, expanded", uses=["eq-271"]
    )
    u = lemma.let("u", lambda z: grad(L, z), REAL)
    lemma.step(45, phi(w) == q * w - eta * u(dot(w, x)) * x, "The step in terms of u = L′")

    along = lemma.let("along", lambda w: dot(w, x) / dot(x, x) * x, VEC)
    across = lemma.let("across", lambda w: w - along(w), VEC)
    with lemma.case(x != 0) as part:
        part.step(46, across(phi(w)) == q * across(w), "Across x the step only shrinks").note(
            "Parts along and across x presume x ≠ 0. The erratum at (50) records that edge."
        )
        part.step(
            47,
            along(phi(w)) == q * along(w) - eta * u(dot(along(w), x)) * x,
            "Along x it depends only on the part along x",
        )
        part.claim(
            "distance-splits",
            dist(w, v) == sqrt(dist(along(w), along(v)) ** 2 + dist(across(w), across(v)) ** 2),
            "Pythagoras for the parts along and across x",
        )
        part.claim(
            "contraction-across",
            dist(across(phi(w)), across(phi(v))) == q * dist(across(w), across(v)),
            "Across x distances shrink by exactly 1 − ηλ",
            uses=["eq-46"],
        )

    alpha = lemma.let("alpha", lambda w: dot(x, w), VEC)
    beta = lemma.let("beta", sqrt(dot(x, x)))
    a, b = alpha(w), alpha(v)
    with lemma.case() as part:
        y = part.real("y")
        part.assume((y == 1) | (y == -1))
        part.step(
            48, alpha(phi(w)) == q * a + eta * y * u(a) * dot(x, x), "The step, as seen by x·w"
        ).erratum(
            "By (45) the last term has a minus sign and no label y.",
            repair=alpha(phi(w)) == q * a - eta * u(a) * dot(x, x),
            severity="misprint",
        )
    lemma.step(49, alpha(phi(w)) == q * a + eta * u(a) * beta**2, "The same, with β = ‖x‖").erratum(
        "The last term needs a minus sign, as it has from (51) on.",
        repair=alpha(phi(w)) == q * a - eta * u(a) * beta**2,
        severity="misprint",
    )
    lemma.step(50, dist(along(w), along(v)) == 1 / beta * abs(a - b), "Distance along x").erratum(
        "It divides by β, which is 0 for the example x = 0. The lemma holds there too.",
        fails_as="undefined",
        assuming=[x != 0],
    )

    gap = (q * a - eta * u(a) * beta**2) - (q * b - eta * u(b) * beta**2)
    apart = dist(along(phi(w)), along(phi(v)))
    lemma.case(x != 0).step(51, apart == 1 / beta * abs(gap), "Distance along x after the step")

    proof = lemma.case(a >= b)
    proof.claim("slope-increases", u(a) >= u(b), "The derivative of a convex loss increases")
    proof.step(52, abs(u(a) - u(b)) <= c_star * abs(a - b), "u is Lipschitz")
    proof.step(53, u(a) - u(b) <= c_star * (a - b), "The same, with the signs known")
    proof.step(54, gap == q * (a - b) - eta * beta**2 * (u(a) - u(b)), "The new gap, regrouped")
    proof.step(55, gap <= q * (a - b), "The gap shrinks")
    printed = q * (a - b) - eta * beta**2 * c_star * a - b
    repaired = q * (a - b) - eta * beta**2 * c_star * (a - b)
    least = (1 - eta * lam - eta * beta**2 * c_star) * (a - b)
    proof.step(
        56, (gap >= printed) & (printed == least), "A lower bound on the new gap", uses=["eq-53"]
    ).erratum(
        "A bracket in the middle line closes early, so that c* multiplies α(w) alone.",
        repair=(gap >= repaired) & (repaired == least),
        severity="misprint",
    )
    proof.claim(
        "step-is-short",
        1 - eta * lam - eta * beta**2 * c_star >= 0,
        "The bound on η, without the fraction",
    )
    proof.step(57, gap >= 0, "The step keeps the order along x")
    proof.step(58, abs(gap) <= q * (a - b), "The size of the new gap", uses=["eq-55", "eq-57"])

    proof.assume(x != 0)
    proof.step(59, apart <= 1 / beta * q * (a - b), "The distance along x shrinks")
    proof.step(60, 1 / beta * q * (a - b) <= q * (1 / beta) * abs(a - b), "With the absolute value")
    proof.step(
        61,
        q * (1 / beta) * abs(a - b) <= q * (1 / beta) * dist(along(w), along(v)),
        "Back to the distance along x",
        uses=["eq-50"],
    ).erratum(
        "By (50) the factor 1/β is part of the distance, and must not stay in front of it.",
        repair=q * (1 / beta) * abs(a - b) <= q * dist(along(w), along(v)),
        severity="misprint",
    ).example("printed", lam=1, eta=0.5, c_star=0, L=lambda z: 0, x=2, w=1, v=0)
