"""Section J: the support vector machine with the squared hinge, and how it fits the setting."""

from verify import (
    REAL,
    VEC,
    Fun,
    Section,
    argmin,
    convex,
    dist,
    dot,
    function,
    grad,
    lipschitz,
    minimum,
    norm,
    smooth,
    sqrt,
    squared_hinge,
    summation,
)

paper = Section("J", "The support vector machine")

L = function(lambda y, z: squared_hinge(y * z), REAL, REAL)  # z is the prediction ŷ

with paper.context("All the examples") as text:
    m, lam = text.integer("m", at_least=1), text.real("lam", positive=True)
    x, y = text.variable("x", Fun(REAL, VEC)), text.variable("y", Fun(REAL, REAL))
    w, w_i = text.vector("w"), text.variable("w_i", Fun(REAL, VEC))
    text.let("L", L)
    cost = text.let("cost", lambda i, w: lam / 2 * norm(w) ** 2 + L(y(i), dot(w, x(i))), REAL, VEC)
    c = text.let("c", lambda w: 1 / m * summation(1, m, lambda i: cost(i, w)), VEC)
    regulariser = lam / 2 * norm(w) ** 2
    text.step(
        266,
        c(w) == regulariser + 1 / m * summation(1, m, lambda i: L(y(i), dot(w_i(i), x(i)))),
        "The cost of a support vector machine",
    ).erratum(
        "The weight vector has a stray index: wⁱ stands for w.",
        repair=c(w) == regulariser + 1 / m * summation(1, m, lambda i: L(y(i), dot(w, x(i)))),
        severity="misprint",
    ).note("The line defines c. It is checked against the mean of the costs (268).").example(
        "printed", m=1, lam=1, x=[1], y=[1], w=1, w_i=[0]
    )
    text.defines(267, "w_star", argmin(c), "The best weight vector")

with paper.context("One example x with its label y") as text:
    lam, eta = text.real("lam", positive=True), text.real("eta", positive=True)
    x, y, w = text.vector("x"), text.real("y"), text.vector("w")
    text.assume((y == 1) | (y == -1), dot(x, x) == 1)
    text.let("L", L)
    with text.case() as part:
        a, b = part.real("a"), part.real("b")
        part.claim(
            "squared-hinge-is-convex",
            L(y, b) >= L(y, a) + grad(L(y), a) * (b - a),
            "The squared hinge lies above its tangents",
        )
        part.claim(
            "squared-hinge-is-smooth",
            abs(grad(L(y), a) - grad(L(y), b)) <= abs(a - b),
            "Its derivative is Lipschitz, with c* = 1",
        )

    f = text.let("f", lambda w: L(y, dot(w, x)), VEC)
    c = text.let("c", lambda w: lam / 2 * norm(w) ** 2 + f(w), VEC)
    text.defines(268, "c_i", c, "The cost of one example")
    text.step(269, grad(c, w) == lam * w + grad(f, w), "Its gradient")
    with text.case() as part:
        w_t = part.vector("w_t")
        w_next = part.let("w_next", w_t - eta * grad(c, w_t))
        part.step(
            270, w_next == w_t - eta * (lam * w_t + grad(f, w)), "A gradient step on it"
        ).erratum(
            "The gradient of the loss has lost an index: w stands for w_t.",
            repair=w_next == w_t - eta * (lam * w_t + grad(f, w_t)),
            severity="misprint",
        )
    text.claim(
        "gradient-of-a-loss",
        grad(f, w) == x * grad(L(y), dot(w, x)),
        "The gradient of a loss is a multiple of its example",
    )
    phi = text.let("phi", lambda w: w - eta * (lam * w + grad(f, w)), VEC)
    text.defines(271, "phi_i", phi, "The step on one example")

    rho = text.let("rho", minimum(1 / lam, 1 / sqrt(2 * lam)))
    with text.case() as part:
        G = part.real("G", nonnegative=True)
        part.claim(
            "squared-hinge-is-steep",
            norm(grad(f, -G * y * x)) > G,
            "No number bounds the gradient of the squared hinge everywhere",
        )
        part.assume(G >= 1 + rho)
        part.claim("gradient-bound", norm(grad(f, w)) <= G, "The gradients are bounded").erratum(
            "The paper assumes a bound G, which the squared hinge cannot meet on all of ℝⁿ. "
            "Descent from the origin stays in the ball of radius ρ = min(1/λ, 1/√(2λ)), and there "
            "G = 1 + ρ serves.",
            assuming=[norm(w) <= rho],
            severity="unmet assumption",
        ).example("printed", lam=2, eta=0.25, x=1, y=1, w=-2, G=2)
    text.case(eta <= 1 / (1 + lam), norm(w) <= rho).claim(
        "ball-is-invariant", norm(phi(w)) <= rho, "For η ≤ η* a step never leaves that ball"
    )

    # The other sections assume a bound G on all of ℝⁿ. They apply to the squared hinge continued
    # as a line once its slope reaches G, which descent from the origin cannot tell from it.
    with text.case() as part:
        G = part.real("G", nonnegative=True)
        cut = part.let("cut", lambda z: squared_hinge(y * z) - squared_hinge(y * z + G), REAL)
        with part.case() as line:
            a, b = line.real("a"), line.real("b")
            line.claim(
                "cut-hinge-fits",
                (cut(b) >= cut(a) + grad(cut, a) * (b - a))
                & (abs(grad(cut, a) - grad(cut, b)) <= abs(a - b))
                & (abs(grad(cut, a)) <= G),
                "Cut at slope G, the squared hinge is convex, smooth and no steeper than G",
            )
        part.assume(G >= 1 + rho, norm(w) <= rho)
        prediction = dot(w, x)
        part.claim(
            "cut-hinge-agrees",
            (cut(prediction) == f(w)) & (grad(cut, prediction) == grad(L(y), prediction)),
            "On the ball the cut changes neither the loss nor its slope",
        )

with paper.context("Any loss of a linear prediction") as text:
    c_star, K = text.real("c_star", nonnegative=True), text.real("K", nonnegative=True)
    loss = text.variable("L", Fun(REAL, REAL), convex, smooth(c_star))
    x, w, v = text.vector("x"), text.vector("w"), text.vector("v")
    f = text.let("f", lambda w: loss(dot(w, x)), VEC)
    text.claim(
        "losses-are-convex",
        f(v) >= f(w) + dot(grad(f, w), v - w),
        "A convex loss of w·x is convex in w",
    )
    text.claim(
        "losses-are-smooth",
        dist(grad(f, w), grad(f, v)) <= norm(x) ** 2 * c_star * dist(w, v),
        "Its gradient is Lipschitz, with H = ‖x‖²c*",
    )
    text.case(lipschitz(loss, K)).claim(
        "losses-are-lipschitz",
        norm(grad(f, w)) <= K * norm(x),
        "A loss of slope at most K has a gradient bounded by G = K‖x‖",
    )
