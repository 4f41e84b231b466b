"""Section I, last part: the mean square of a stationary law, and of that of gradient descent.

Theorem 64 is stated for the limit ℓ where it exists, as Theorem 63 is.
"""

from fractions import Fraction

from verify import (
    REAL,
    VEC,
    Dist,
    E,
    Fun,
    Scope,
    Section,
    Term,
    Var,
    all_of,
    almost_surely,
    bind,
    dirac,
    dot,
    exists,
    forall,
    function,
    implies,
    lim_left,
    mean,
    moment,
    norm,
    push,
    summation,
    tends_left,
    uniform,
    variables,
)

from ..processes import c, contracts, gamma
from ..setting import (
    SHORT_STEPS,
    D_star,
    G,
    eta,
    eta_star,
    example,
    gradient_descent,
    lam,
    m,
    phi,
    stationary_law,
    w_star,
)
from .closed_form import closed_form
from .extremal_process import A, K, M, V_star, parameters, r, square, state, supported, w

paper = Section("I", "The squared distance from the optimum")

p, v, ell = Var("p", Fun(Dist(VEC), Dist(VEC))), Var("v", VEC), Var("ell", REAL)
D, other = variables("D other", Dist(VEC))
# The laws on S, which have all moments.
P = function(lambda D: moment(D, 1) & supported(D), Dist(VEC))
step_from = function(lambda v: p(dirac(v)), VEC)

stationary, mean_square = p(D_star) == D_star, E(D_star, square)
has_one_fixed_law = exists(
    D, forall(other, other == D, where=P(other) & (p(other) == other)), where=P(D) & (p(D) == D)
)
moves_each_point = forall(D, p(D) == bind(D, step_from), where=P(D))
markov_process = all_of(
    contracts(p, P), forall(v, A(v, step_from(v)), where=norm(v) <= K), moves_each_point
)
limit_exists = tends_left(lambda gamma: (1 - gamma) * V_star(gamma, w), 1, ell)
acts_where_it_lives = almost_surely(D_star, lambda v: A(v, step_from(v)))
is_markov = p(D_star) == bind(D_star, step_from)
# The closed form, which bounds V*, is no farther than this below its limit.
shortfall = (1 - gamma) * M**2 / ((2 - r) * r) ** 2
below_the_closed_form = mean_square <= (1 - gamma) * closed_form(gamma, w) + shortfall
of_a_stationary_law = [r > 0, acts_where_it_lives, is_markov, stationary, gamma >= 0, gamma < 1]


def spreading(law: Term) -> Term:
    """This map contracts by ¾. It moves δ_w to w/4 ± 1, and spreads other laws farther."""
    centre = mean(law)
    width = 1 + E(law, lambda x: norm(x - centre)) / 4
    return push(uniform(2), lambda i: centre / 4 + (2 * i - 3) * width * Var("e1", VEC))


def process_on_laws(scope: Scope) -> None:
    """Declare a map p of laws, a factor c for it to contract by, and a law D* on S."""
    parameters(scope)
    scope.let("P", P)
    scope.real("c", nonnegative=True)
    scope.assume(c < 1)
    scope.variable("D_star", D_star.sort, P)
    scope.variable("p", p.sort)


with paper.theorem(
    64, "The optimal value bounds every stationary mean square", uses=[63]
) as theorem:
    process_on_laws(theorem)
    state(theorem)
    theorem.real("ell")
    theorem.needs_premise(
        moves_each_point, "Theorem 66, which rests on this one, fails without it."
    )
    theorem.leaves_unproved(
        limit_exists,
        "The theorem asserts that this limit exists. Neither the paper nor we show that, so the "
        "bound is proved for the limit wherever there is one. Theorem 66 is proved without it.",
    )
    bounded_by_the_limit = implies(stationary & limit_exists, ell >= mean_square)
    theorem.states(
        241, implies(markov_process, has_one_fixed_law & bounded_by_the_limit)
    ).tested_through(below_the_closed_form, assuming=of_a_stationary_law)
    restated = theorem.case()

with paper.theorem(
    66, "The stationary mean square is at most M²/((2 − r)r)", uses=[64, 65]
) as theorem:
    process_on_laws(theorem)
    theorem.assume(acts_where_it_lives)
    theorem.needs(is_markov, "What p does to point masses says nothing about other laws.")
    theorem.needs(r > 0, "The bound divides by r.")
    bound = M**2 / ((2 - r) * r)
    theorem.states(
        259, implies(contracts(p, P), has_one_fixed_law) & implies(stationary, mean_square <= bound)
    ).tested_through(mean_square <= bound, assuming=[stationary]).example(
        "without-0", M=1, K=2, r=0.75, c=0.75, D_star=[-Fraction(4, 3), Fraction(4, 3)], p=spreading
    ).example(
        "without-1", M=1, K=1, r=0, c=0.5, D_star=0, p=lambda D: push(D, lambda x: x / 2)
    ).note(
        "The hypotheses on the actions are made only where D* has mass, which is less than is "
        "printed. They hold for every law on S if p(δ_w) is an action at each w."
    )

    theorem.assume(stationary)
    state(theorem)
    restated.assume(r > 0)
    restated.step(
        260,
        implies(all_of(markov_process, stationary, limit_exists), mean_square <= ell),
        "Below the limit of the optimal value",
        uses=[64],
    ).tested_through(below_the_closed_form, assuming=of_a_stationary_law).amend(result="theorem-66")
    scaled = lim_left(lambda gamma: (1 - gamma) * closed_form(gamma, w), 1)
    theorem.step(261, mean_square <= scaled, "The closed form put in", uses=[65]).tested_through(
        below_the_closed_form, assuming=[gamma >= 0, gamma < 1]
    )
    multiplied = lim_left(
        lambda gamma: 1 / (1 - gamma * (1 - r) ** 2) * ((1 - gamma) * square(w) + gamma * M**2), 1
    )
    theorem.step(262, mean_square <= multiplied, "Multiplied out")
    at_one = 1 / (1 - 1 * (1 - r) ** 2) * (0 * square(w) + 1 * M**2)
    theorem.step(263, mean_square <= at_one, "The limit taken")
    theorem.step(264, mean_square <= M**2 / (1 - (1 - r) ** 2), "The start has dropped out")
    theorem.step(265, mean_square <= bound, "The denominator factored")

with paper.theorem(10, "The stationary law is near the minimiser", uses=[42, 43, 66]) as theorem:
    gradient_descent(theorem)
    proof = theorem.case()
    stationary_law(theorem)
    theorem.assume(eta <= eta_star)
    theorem.states(
        None, E(D_star, lambda w: square(w - w_star)) <= 4 * eta * G**2 / ((2 - eta * lam) * lam)
    ).note(SHORT_STEPS)

    proof.vector("w")
    away, shrunk = function(lambda i: phi(i, w) - w_star, REAL), (1 - eta * lam) * (w - w_star)
    proof.claim(
        "theorem-10.drift",
        1 / m * summation(1, m, lambda i: dot(away(i), w - w_star)) <= dot(shrunk, w - w_star),
        "A step drifts inwards, with r = ηλ",
        uses=[41],
    )
    proof.claim(
        "theorem-10.noise",
        norm(away(example(proof)) - shrunk) <= 2 * eta * G,
        "Its noise is at most M = 2ηG",
        uses=[42],
    )
