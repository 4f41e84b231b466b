"""Section E: the mean cost, its minimiser, and the ball in which gradient descent stays."""

from verify import (
    REAL,
    VEC,
    ZERO,
    Fun,
    Section,
    convex,
    differentiable,
    dot,
    function,
    grad,
    norm,
    summation,
)

from ..setting import (
    G,
    c,
    cost,
    eta,
    example,
    examples_drawn,
    f,
    gradient_descent,
    index,
    lam,
    loss,
    m,
    path,
    regularised_losses,
    w_star,
)

paper = Section("E", "The mean cost, and where descent can go")

# The paper's g_w: the expected gradient at w, over a uniform example.
g = function(lambda w: 1 / m * summation(1, m, lambda i: grad(cost(i), w)), VEC)

with paper.context("The cost of one example x, with its label fixed") as text:
    text.real("lam", positive=True)
    L = text.variable("L", Fun(REAL, REAL), convex, differentiable)
    x, w, w_i = text.vector("x"), text.vector("w"), text.vector("w_i")
    c_i = text.let("c_i", lambda w: lam / 2 * norm(w) ** 2 + L(dot(w, x)), VEC)
    stray_index = "The weight vector has a stray index: wⁱ stands for w."
    text.step(
        128,
        grad(c_i, w) == lam * w + grad(L, dot(w_i, x)) * x,
        "The gradient of the cost of one example",
        uses=["eq-268"],
    ).erratum(
        stray_index, repair=grad(c_i, w) == lam * w + grad(L, dot(w, x)) * x, severity="misprint"
    )
    f_i = text.let("f_i", lambda w: c_i(w) - lam / 2 * norm(w) ** 2, VEC)
    text.step(129, f_i(w) == L(dot(w_i, x)), "The loss of one example").erratum(
        stray_index, repair=f_i(w) == L(dot(w, x)), severity="misprint"
    ).note("The line defines fⁱ. It is checked against the cost (268) without its regulariser.")

with paper.context() as text:
    regularised_losses(text)
    text.defines(130, "f", f, "The mean loss")
    text.defines(131, "c", c, "The mean cost")

with paper.theorem(38, "A random example gives an unbiased gradient") as theorem:
    regularised_losses(theorem)
    theorem.let("g", g)
    w = theorem.vector("w")
    theorem.states(None, g(w) == grad(c, w))

with paper.theorem(39, "The mean cost is strongly convex", uses=[38]) as theorem:
    regularised_losses(theorem)
    theorem.let("g", g)
    w, v = theorem.vector("w"), theorem.vector("v")  # v is the paper's w′
    parabola = lam / 2 * norm(v - w) ** 2
    theorem.states(132, c(v) >= parabola + dot(g(w), v - w) + c(w))

    theorem.step(133, f(v) - f(w) >= dot(grad(f, w), v - w), "f lies above its tangents")
    h = theorem.let("h", lambda w: lam / 2 * norm(w) ** 2, VEC)
    rise, slope = h(v) - h(w), lam * dot(w, v - w)
    at_v, at_w = lam / 2 * norm(v) ** 2, lam / 2 * norm(w) ** 2
    theorem.step(134, rise == at_v - at_w, "The rise of the regulariser")
    theorem.step(135, rise == at_v - at_w - slope + slope, "Its slope, taken off and put back")
    theorem.step(
        136, rise == at_v - at_w - lam * dot(w, v) + lam * norm(w) ** 2 + slope, "One copy expanded"
    )
    theorem.step(137, rise == at_v + at_w - lam * dot(w, v) + slope, "The squares of w collected")
    theorem.step(
        138, rise == at_v + at_w - lam * dot(w, v) + dot(grad(h, w), v - w), "The slope is ∇h"
    )
    theorem.step(139, rise == parabola + dot(grad(h, w), v - w), "The square completed")
    theorem.step(
        140,
        c(v) - c(w) >= parabola + dot(grad(h, w), v - w) + dot(grad(f, w), v - w),
        "Regulariser and loss added",
        uses=["eq-133", "eq-139"],
    )
    theorem.step(141, c(v) - c(w) >= parabola + dot(grad(c, w), v - w), "Their gradients added")

with paper.theorem(40, "The minimiser lies within G/λ of the origin") as theorem:
    regularised_losses(theorem)
    theorem.states(None, norm(w_star) <= G / lam)

    theorem.step(142, ZERO == grad(c, w_star), "The gradient vanishes at the minimiser")
    theorem.step(
        143, ZERO == grad(lambda w: lam / 2 * norm(w) ** 2 + f(w), w_star), "The cost written out"
    )
    theorem.step(
        144, ZERO == lam * w_star + grad(f, w_star) - lam * w_star, "The gradient written out"
    ).erratum(
        "The line breaks one term late: −λw* is the left side of (145).",
        repair=ZERO == lam * w_star + grad(f, w_star),
        severity="misprint",
    )
    theorem.step(145, -lam * w_star == grad(f, w_star), "The loss balances the regulariser").note(
        "Its left side −λw* is printed at the end of (144)."
    )
    with theorem.case() as part:
        w = part.vector("w")
        part.claim("mean-gradient-is-bounded", norm(grad(f, w)) <= G, "∇f is bounded by G too")
    theorem.step(146, norm(-lam * w_star) <= G, "So the pull of the regulariser is bounded")
    theorem.step(147, lam * norm(w_star) <= G, "λ taken out of the norm")
    theorem.step(148, norm(w_star) <= G / lam, "Divided by λ")

with paper.theorem(41, "The expected gradient points away from w*", uses=[39]) as theorem:
    regularised_losses(theorem)
    theorem.let("g", g)
    w = theorem.vector("w")
    outwards = lam * norm(w_star - w) ** 2 <= dot(g(w), w - w_star)
    theorem.states(149, outwards)

    squared = norm(w_star - w) ** 2
    parabola, slope = lam / 2 * squared, dot(g(w), w - w_star)
    theorem.step(
        150,
        c(w_star) >= parabola + dot(g(w), w_star - w) + c(w),
        "Strong convexity, from w to w*",
        uses=[39],
    )
    theorem.step(151, c(w_star) - c(w) >= parabola + dot(g(w), w_star - w), "c(w) moved across")
    theorem.step(152, c(w) - c(w_star) <= -lam / 2 * squared + slope, "The signs reversed")
    theorem.step(
        153,
        c(w) >= parabola + dot(ZERO, w - w_star) + c(w_star),
        "Strong convexity, from w* to w",
        uses=[39],
    )
    theorem.step(154, c(w) - c(w_star) >= parabola, "The cost grows quadratically about w*")
    theorem.step(
        155, parabola <= -lam / 2 * squared + slope, "The two joined", uses=["eq-152", "eq-154"]
    )
    theorem.step(156, outwards, "The parabolas collected")

with paper.theorem(42, "Each gradient is within 2G of a pull to w*", uses=[40]) as theorem:
    regularised_losses(theorem)
    i, w = example(theorem), theorem.vector("w")
    gradient = grad(cost(i), w)
    theorem.states(157, norm(gradient - lam * (w - w_star)) <= 2 * G).note(
        "The printed gradient has no argument. It is taken at w, as in (162)."
    )

    theorem.step(158, gradient == lam * w + grad(loss(i), w), "The gradient of one cost")
    theorem.unreadable(
        159,
        "∇cⁱ(w) − λw ≤ ∇fⁱ(w)",
        "Vectors have no order; the two sides are equal.",
        repair=gradient - lam * w == grad(loss(i), w),
        title="The regulariser moved across",
    )
    theorem.step(160, norm(gradient - lam * w) <= G, "What is left is bounded by G")
    theorem.claim("pull-is-bounded", norm(lam * w_star) <= G, "So is λw*", uses=[40])
    theorem.step(161, norm((gradient - lam * w) + lam * w_star) <= 2 * G, "The triangle inequality")
    theorem.step(162, norm(gradient - lam * (w - w_star)) <= 2 * G, "The terms in λ collected")

with paper.theorem(43, "The expected step moves towards w*", uses=[41]) as theorem:
    gradient_descent(theorem)
    theorem.let("g", g)
    w = theorem.vector("w")
    closer = dot((w - eta * g(w)) - w_star, w - w_star) <= (1 - eta * lam) * norm(w - w_star) ** 2
    any_step = theorem.case()
    theorem.assume(eta < 1)
    theorem.states(163, closer)
    any_step.claim("theorem-43.any-step", closer, "The hypothesis η < 1 is not needed", uses=[41])

    squared, slope = norm(w_star - w) ** 2, dot(g(w), w - w_star)
    theorem.step(164, lam * squared <= slope, "The expected gradient points outwards", uses=[41])
    theorem.step(165, eta * lam * squared <= eta * slope, "Multiplied by η")
    theorem.step(166, -eta * slope <= -eta * lam * squared, "The signs reversed")

with paper.theorem(44, "From the origin, descent stays within G/λ of it") as theorem:
    gradient_descent(theorem, may_stand_still=True)
    t = theorem.integer("t", at_least=0)
    examples_drawn(theorem, t)
    w_t = theorem.let("w_t", path(t, ZERO))
    theorem.assume(eta <= 1 / lam)
    any_weight = theorem.case()
    theorem.assume(lam <= 1)
    theorem.states(167, norm(w_t) <= G / lam)
    any_weight.claim(
        "theorem-44.any-lambda", norm(w_t) <= G / lam, "The hypothesis λ ≤ 1 is not needed"
    ).note("Theorems 8, 9 and 69 rest on this form: none of them assumes λ ≤ 1.")

    proof = theorem.case(t >= 1)
    before, drawn = proof.let("w_before", path(t - 1, ZERO)), loss(index(t - 1))
    proof.assume(norm(before) <= G / lam)
    q = 1 - eta * lam
    proof.unreadable(
        169,
        "w_t ≤ w_{t−1}(1 − ηλ) − η∇fⁱ(w_t)",
        "Vectors have no order. The sides are equal, once the gradient is taken at w_{t−1}.",
        repair=w_t == before * q - eta * grad(drawn, before),
        title="One step",
    )
    proof.step(
        170,
        norm(w_t) <= abs(q) * norm(before) + abs(eta) * norm(grad(drawn, w_t)),
        "The triangle inequality",
    ).erratum(
        "The gradient has to be taken at w_{t−1}, not at w_t.",
        repair=norm(w_t) <= abs(q) * norm(before) + abs(eta) * norm(grad(drawn, before)),
        severity="misprint",
    )
    proof.step(171, norm(w_t) <= abs(q) * (G / lam) + abs(eta) * G, "Both norms bounded")
    proof.step(172, norm(w_t) <= q * (G / lam) + eta * G, "Neither factor is negative")
    proof.step(173, norm(w_t) <= G / lam, "The terms in η cancel")

with paper.corollary(45, "Along the way every gradient is at most 2G", uses=[44]) as corollary:
    gradient_descent(corollary, may_stand_still=True)
    t = corollary.integer("t", at_least=0)
    examples_drawn(corollary, t)
    i, w_t = example(corollary), corollary.let("w_t", path(t, ZERO))
    corollary.assume(eta <= 1 / lam, lam <= 1)
    corollary.states(168, norm(grad(cost(i), w_t)) <= 2 * G)
