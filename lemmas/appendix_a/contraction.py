"""Section A: a gradient step on a strongly convex function is a contraction."""

from verify import (
    VEC,
    ZERO,
    Section,
    argmin,
    convex,
    differentiable,
    dist,
    dot,
    forall,
    function,
    grad,
    norm,
    smooth,
    strongly_convex,
    variables,
)

paper = Section("A", "Gradient steps contract on strongly convex functions")

with paper.lemma(13, "A smooth convex function is flat near its minimum") as lemma:
    H = lemma.real("H", nonnegative=True)
    L = lemma.function("f", convex, smooth(H))
    x = lemma.vector("x")
    x_star = lemma.let("x_star", argmin(L))
    lemma.states(10, norm(grad(L, x)) ** 2 <= 2 * H * (L(x) - L(x_star)))

with paper.context() as text:
    lam = text.real("lam", positive=True)
    c = text.function("c", differentiable)
    x, y = variables("x y", VEC)
    above_parabola = lam / 2 * norm(y - x) ** 2 + dot(grad(c, x), y - x) + c(x) <= c(y)
    text.defines(11, "strongly convex", forall([x, y], above_parabola), "Strong convexity")

with paper.lemma(14, "Less its parabola, a strongly convex function is convex") as lemma:
    lam = lemma.real("lam", positive=True)
    c = lemma.function("c", differentiable, strongly_convex(lam))
    x, y = lemma.vector("x"), lemma.vector("y")
    x_star = lemma.let("x_star", argmin(c))
    f = lemma.let("f", lambda w: c(w) - lam / 2 * norm(w - x_star) ** 2, VEC)
    proof = lemma.case()

    t = lemma.real("t", nonnegative=True)
    lemma.assume(t <= 1)
    below_chords = f(t * x + (1 - t) * y) <= t * f(x) + (1 - t) * f(y)
    lemma.states(None, below_chords & (f(x_star) <= f(x)))

    slope = dot(grad(f, x), y - x)
    proof.step(12, above_parabola, "c lies above its parabolas", uses=["eq-11"])
    proof.step(13, grad(f, x) == grad(c, x) - lam * (x - x_star), "The gradient of f")
    proof.step(14, grad(c, x) == grad(f, x) + lam * (x - x_star), "∇c in terms of f")
    proof.step(15, c(x) == f(x) + lam / 2 * norm(x - x_star) ** 2, "c in terms of f")
    proof.step(
        16,
        lam / 2 * norm(y - x) ** 2
        + slope
        + lam * dot(x - x_star, y - x)
        + f(x)
        + lam / 2 * norm(x - x_star) ** 2
        <= f(y) + lam / 2 * norm(y - x_star) ** 2,
        "Strong convexity in terms of f",
        uses=["eq-12", "eq-14", "eq-15"],
    )
    proof.step(
        17,
        -lam * dot(y, x)
        + slope
        + lam * dot(x, y)
        - lam * dot(x_star, y)
        + lam * dot(x, x_star)
        + f(x)
        - lam * dot(x, x_star)
        <= f(y) - lam * dot(y, x_star),
        "The squares cancel",
    )
    proof.step(18, slope + f(x) <= f(y), "f lies above its tangents")
    proof.claim("remainder-is-flat", grad(f, x_star) == 0, "∇f vanishes at x*")

with paper.lemma(15, "A gradient step contracts towards the minimiser", uses=[13, 14]) as lemma:
    lam, eta = lemma.real("lam", positive=True), lemma.real("eta", positive=True)
    H_f = lemma.real("H_f", nonnegative=True)  # the paper's H′, the Lipschitz constant of ∇f
    x = lemma.vector("x")
    any_function = lemma.case()

    H_c = lemma.let("H", lam + H_f)
    c = lemma.function("c", strongly_convex(lam), smooth(H_c))
    x_star = lemma.let("x_star", argmin(c))
    f = lemma.let("f", lambda w: c(w) - lam / 2 * norm(w - x_star) ** 2, VEC)
    moved = x - eta * grad(c, x)
    closer = dist(moved, x_star) <= (1 - eta * lam) * dist(x, x_star)
    lemma.assume(eta < 1 / (lam + H_f))
    any_step = lemma.case()
    lemma.assume(eta < 1)
    lemma.states(19, closer).note(
        "∇f has the Lipschitz constant H′ exactly when ∇c has λ + H′, which is the form assumed "
        "here. The claims constants-add and constants-subtract check the two directions."
    )
    any_step.claim("lemma-15.any-step", closer, "The hypothesis η < 1 is not needed")

    with any_function as part:
        remainder = part.function("f", smooth(H_f))
        y, centre = part.vector("y"), part.vector("x_star")
        whole = part.let("c", lambda w: remainder(w) + lam / 2 * norm(w - centre) ** 2, VEC)
        part.claim(
            "constants-add",
            dist(grad(whole, x), grad(whole, y)) <= (lam + H_f) * dist(x, y),
            "The parabola adds at most λ to the Lipschitz constant of the gradient",
        )
    with lemma.case() as part:
        y = part.vector("y")
        part.claim(
            "constants-subtract",
            dist(grad(f, x), grad(f, y)) <= H_f * dist(x, y),
            "Removing the parabola takes λ off the Lipschitz constant of the gradient",
        )

    proof = lemma.case(x_star == 0)
    g = grad(f, x)
    proof.claim(
        "gradient-grows-linearly",
        (norm(grad(c, x)) <= H_c * norm(x)) & (dot(grad(c, x), x) <= H_c * norm(x) ** 2),
        "∇c grows at most linearly away from the minimiser",
    )
    proof.step(20, dot(moved, x) == dot(x, x) - eta * dot(grad(c, x), x), "The step along x")
    proof.step(21, dot(moved, x) >= norm(x) ** 2 * (1 - eta * H_c), "How much of x is kept")
    proof.claim("no-overshoot", dot(moved, x) >= 0, "The step does not pass the minimiser")
    proof.step(22, dot(g, ZERO - x) + f(x) <= f(x_star), "The tangent at x, read at x*", uses=[14])
    proof.step(23, f(x) - f(x_star) <= dot(g, x), "The gap is at most the slope along x")
    proof.blank(24)
    proof.step(25, norm(g) ** 2 / (2 * H_f) <= dot(g, x), "∇f leans towards x", uses=[13]).erratum(
        "It divides by H′, which is 0 when c is the bare parabola. The lemma holds there too.",
        fails_as="undefined",
        assuming=[H_f > 0],
    )

    proof.assume(H_f > 0)
    along = proof.let("g_along", dot(g, x) / norm(x) ** 2 * x)
    proof.claim(
        "gradient-along-x",
        dot(grad(c, x), x) == dot(lam * x + along, x),
        "Only the part of ∇f along x counts in ∇c·x",
    ).erratum(
        "The part along x divides by ‖x‖², which is 0 at the minimiser. The lemma holds there too.",
        fails_as="undefined",
        assuming=[x != 0],
    )

    proof.assume(x != 0)
    across = proof.let("g_across", g - along)
    parts = norm(along) ** 2 + norm(across) ** 2
    proof.claim(
        "gradient-splits",
        (dot(x - along, along) == 0) & (norm(g) ** 2 == norm(along) ** 2 + norm(x - along) ** 2),
        "∇f splits into orthogonal parts",
    ).erratum(
        "g⊥ is defined as x − g∥. It has to be ∇f(x) − g∥, and the steps below read it so.",
        repair=(dot(across, along) == 0) & (norm(g) ** 2 == parts),
        severity="misprint",
    )
    proof.step(
        26,
        norm(moved) ** 2 == norm(x - eta * lam * x - eta * along) ** 2 + norm(eta * across) ** 2,
        "Pythagoras for the new point",
    )

    q = 1 - eta * lam
    forward, shrunk = q * x - eta * along, q**2 * norm(x) ** 2
    second_order = eta**2 * norm(along) ** 2
    lost_factor = "The factor η that (29) lost is still missing."
    proof.step(27, norm(forward) ** 2 == dot(forward, forward), "The part along x, squared")
    proof.step(
        28,
        norm(forward) ** 2 == shrunk - 2 * q * eta * dot(along, x) + second_order,
        "The square expanded",
    )
    proof.step(
        29,
        norm(forward) ** 2 <= shrunk - 2 * q * (norm(g) ** 2 / (2 * H_f)) + second_order,
        "The cross term bounded",
        uses=["eq-25"],
    ).erratum(
        "The cross term of (28) has lost its factor η.",
        repair=norm(forward) ** 2
        <= shrunk - 2 * q * eta * (norm(g) ** 2 / (2 * H_f)) + second_order,
    )
    printed = shrunk - 2 * q * (parts / (2 * H_f)) + second_order
    repaired = shrunk - 2 * q * eta * (parts / (2 * H_f)) + second_order
    proof.step(30, norm(forward) ** 2 <= printed, "The same, with ∇f split").erratum(
        lost_factor, repair=norm(forward) ** 2 <= repaired
    )
    proof.step(
        31,
        norm(moved) ** 2 <= printed + norm(eta * across) ** 2,
        "The part across x added back",
        uses=["eq-26"],
    ).erratum(lost_factor, repair=norm(moved) ** 2 <= repaired + norm(eta * across) ** 2)
    proof.step(
        32,
        norm(moved) ** 2 <= shrunk + (H_f * eta**2 + eta * lam - 1) / H_f * parts,
        "The terms in ∇f collected",
    ).erratum(
        lost_factor + " With it, the last coefficient is negative even for η ≥ 1.",
        repair=norm(moved) ** 2 <= shrunk + eta * (H_f * eta + eta * lam - 1) / H_f * parts,
    )
    proof.claim(
        "coefficient-is-negative",
        (H_f * eta**2 + eta * lam - 1 < H_f * eta + eta * lam - 1)
        & (H_f * eta + eta * lam - 1 < 0),
        "The terms in ∇f only help",
    )

with paper.lemma(16, "The same for a parabola plus a smooth convex loss", uses=[15]) as lemma:
    lam, eta = lemma.real("lam", positive=True), lemma.real("eta", positive=True)
    H = lemma.real("H", nonnegative=True)
    L = lemma.function("L", convex, smooth(H))
    x = lemma.vector("x")
    total = lemma.let("c", lambda w: lam / 2 * norm(w) ** 2 + L(w), VEC)
    x_star = lemma.let("x_star", argmin(total))
    lemma.assume(eta < 1 / (lam + H))
    lemma.states(33, dist(x - eta * grad(total, x), x_star) <= (1 - eta * lam) * dist(x, x_star))

    f = lemma.let("f", lambda w: total(w) - lam / 2 * norm(w - x_star) ** 2, VEC)
    lemma.step(
        34,
        f(x)
        == total(x) - lam / 2 * norm(x) ** 2 + lam * dot(x, x_star) - lam / 2 * norm(x_star) ** 2,
        "The parabola about x*, expanded",
    )
    lemma.step(
        35,
        f(x) == L(x) + lam * dot(x, x_star) - lam / 2 * norm(x_star) ** 2,
        "f is the loss plus an affine function",
    )
    y = lemma.vector("y")
    change = grad(f, x) - grad(f, y)
    lemma.step(
        36,
        change == (grad(L, x) + lam * x_star) - (grad(L, y) + lam * x_star),
        "The change in ∇f",
    )
    lemma.step(37, change == grad(L, x) - grad(L, y), "∇f changes as ∇L does")
    lemma.step(38, norm(change) == norm(grad(L, x) - grad(L, y)), "And so by the same length")
    same_constant = norm(change) <= H * dist(x, y)
    lemma.claim(
        "lemma-15-applies",
        same_constant & (eta < 1),
        "The hypotheses of Lemma 15 are met",
        uses=["eq-38"],
    ).erratum(
        "Lemma 15 asks for η < 1, which is not assumed here. It holds without: lemma-15.any-step.",
        repair=same_constant,
    ).example("printed", lam=0.5, eta=1, H=0, L=lambda w: 0)

with paper.theorem(17, "A gradient step contracts any two points", uses=[16]) as theorem:
    lam, eta = theorem.real("lam", positive=True), theorem.real("eta", positive=True)
    H = theorem.real("H", nonnegative=True)
    L = theorem.function("L", convex, smooth(H))
    x, y = theorem.vector("x"), theorem.vector("y")
    total = theorem.let("c", lambda w: lam / 2 * norm(w) ** 2 + L(w), VEC)
    step = function(lambda w: w - eta * grad(total, w), VEC)
    theorem.assume(eta < 1 / (lam + H))
    theorem.states(39, dist(step(x), step(y)) <= (1 - eta * lam) * dist(x, y))

    z = theorem.vector("z")
    g = theorem.let("g", lambda w: total(w) - dot(grad(total, x), w - x), VEC)
    apart = dist(y - eta * grad(g, y), z - eta * grad(g, z))
    drift = eta * grad(total, x)
    theorem.step(40, apart == dist(step(y) + drift, step(z) + drift), "Tilting c shifts every step")
    theorem.step(41, apart == norm(step(y) + drift - (step(z) + drift)), "The distance as a norm")
    theorem.step(42, apart == norm(step(y) - step(z)), "The shifts cancel")
    theorem.step(43, apart == dist(step(y), step(z)), "Tilting c keeps distances between steps")
    theorem.claim(
        "tilted-minimiser", (grad(g, x) == 0) & (g(x) <= g(y)), "x minimises the tilted cost"
    )
    C = theorem.let("C", lambda w: L(w) - dot(grad(total, x), w - x), VEC)
    theorem.claim(
        "tilted-loss",
        (C(z) >= C(y) + dot(grad(C, y), z - y))
        & (dist(grad(C, y), grad(C, z)) == dist(grad(L, y), grad(L, z))),
        "The tilted loss is convex, and as smooth as L",
    )
    theorem.claim(
        "tilted-step-contracts",
        dist(y - eta * grad(g, y), x) <= (1 - eta * lam) * dist(y, x),
        "A step on the tilted cost contracts towards x",
        uses=[16],
    )
