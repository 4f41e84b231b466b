"""Section D.3: limits of expectations, and of their running means.

That a sequence converges is a premise of each statement, written with `implies`. Few instances
can evaluate a limit, so each is tested through a bound at a finite time.
"""

from verify import (
    REAL,
    Dist,
    E,
    Fun,
    Scope,
    Section,
    Term,
    Var,
    W,
    all_of,
    between,
    exists,
    forall,
    implies,
    integer,
    lim,
    lipschitz,
    moment,
    natural,
    summation,
    tends,
    variables,
)

from ..appendix_c.wasserstein_contraction import M

paper = Section("D.3", "Wasserstein limits and Cesàro means")

s, t, T = variables("s t T", REAL)
z, c_star = variables("z c_star", REAL)
c, D, D_star = Var("c", Fun(M, REAL)), Var("D", Fun(REAL, Dist(M))), Var("D_star", Dist(M))
laws_converge = tends(lambda t: W(z, D(t), D_star), 0)


def counts(n: Term) -> Term:
    """n is one of 1, 2, 3, …"""
    return integer(n) & (n >= 1)


ORDER = "The order is at least 1. The statement does not say so, but a lower order gives no metric."


def sequence_of_laws(scope: Scope) -> None:
    """Declare an order z, a cost c with constant c*, and laws D(1), D(2), … and D*."""
    scope.real("z", positive=True)
    scope.real("c_star", nonnegative=True)
    scope.variable("c", c.sort, lipschitz(c_star))
    scope.variable("D", D.sort)
    scope.assume(forall(t, moment(D(t), z), where=counts(t)))
    scope.distribution("D_star", M, order=z)
    scope.assume(z >= 1)


with paper.theorem(35, "Expected Lipschitz costs converge with their laws", uses=[25]) as theorem:
    sequence_of_laws(theorem)
    error = abs(E(D(t), c) - E(D_star, c))
    theorem.states(
        113, implies(laws_converge, tends(lambda t: E(D(t), c), E(D_star, c)))
    ).tested_through(error <= c_star * W(z, D(t), D_star), assuming=[counts(t)]).note(ORDER)

    with theorem.case() as part:
        part.integer("t", at_least=1)
        bounded_by_distance = error <= c_star * W(1, D(t), D_star)
        part.step(114, bounded_by_distance, "The error at time t", uses=[25])
    last_error = lim(lambda t: abs(E(D(t), c) - E(D_star, c)))
    last_bound = lim(lambda t: c_star * W(1, D(t), D_star))
    last_distance = lim(lambda t: W(1, D(t), D_star))
    theorem.step(
        115, implies(laws_converge, last_error <= last_bound), "Limits of both sides"
    ).tested_through(bounded_by_distance, assuming=[counts(t)])
    below_distance = c_star * W(1, D(t), D_star) <= c_star * W(z, D(t), D_star)
    theorem.step(
        116, implies(laws_converge, last_bound <= c_star * last_distance), "The constant taken out"
    ).tested_through(below_distance, assuming=[counts(t)])
    theorem.step(
        117,
        implies(laws_converge, (c_star * last_distance <= c_star * 0) & (c_star * 0 == 0)),
        "The distance tends to 0",
    ).tested_through(below_distance, assuming=[counts(t)])

with paper.theorem(36, "Running means converge to the limit of a sequence") as theorem:
    a, a_star = theorem.variable("a", Fun(REAL, REAL)), theorem.real("a_star")
    eps = Var("eps", REAL)
    settled = forall(s, abs(a(s) - a_star) < eps / 2, where=between(s, t + 1, T))
    later = [eps > 0, counts(t), integer(T), T > t, settled]
    theorem.states(
        118, implies(tends(a, a_star), tends(lambda T: 1 / T * summation(1, T, a), a_star))
    ).tested_through(
        abs(1 / T * summation(1, T, a) - a_star)
        <= abs(summation(1, t, a) - t * a_star) / T + eps / 2,
        assuming=later,
    )

    theorem.real("eps", positive=True)
    from_t_on = theorem.case()
    from_t_on.integer("t", at_least=1)
    begin, high = from_t_on.let("a_begin", summation(1, t, a)), a_star + eps / 2
    with from_t_on.case() as proof:
        proof.integer("T", at_least=t + 1)
        printed, running_mean = 1 / T * summation(1, T, lambda s: a(t)), 1 / T * summation(1, T, a)
        lost_prime = "The sum on the left runs over t′, but its term is a at t."
        right = 1 / T * (summation(1, t, a) + summation(t + 1, T, a))
        proof.step(119, printed == right, "The sum split at t").erratum(
            lost_prime, repair=running_mean == right, severity="misprint"
        )
        right = 1 / T * (begin + summation(t + 1, T, a))
        proof.step(120, printed == right, "The first part named").erratum(
            lost_prime, repair=running_mean == right, severity="misprint"
        )
        proof.assume(settled)
        right = 1 / T * (begin + summation(t + 1, T, lambda s: high))
        proof.step(121, printed <= right, "The later terms bounded").erratum(
            lost_prime, repair=running_mean <= right, severity="misprint"
        )
        right = 1 / T * (begin + (T - t) * high)
        proof.step(122, printed <= right, "And counted").erratum(
            lost_prime, repair=running_mean <= right, severity="misprint"
        )
    split = lim(lambda T: t / T * begin + (T - t) / T * high)
    from_t_on.step(
        123, lim(lambda T: 1 / T * (begin + (T - t) * high)) == split, "The limit of the bound"
    ).note("The first term has gained a factor t, which does not change its limit.")
    from_t_on.step(124, split == 0 * begin + 1 * high, "The limits of the two weights")
    from_t_on.step(125, 0 * begin + 1 * high == high, "Only the later terms count")
    below = 1 / (T + 1) * summation(1, T, a) < a_star + eps
    theorem.step(
        126,
        implies(
            tends(a, a_star),
            exists(t, forall(T, below, where=all_of(integer(T), T > t)), where=natural(t)),
        ),
        "In the end the mean stays below a* + ε",
    ).tested_through(
        below, assuming=[*later, (T + 1) * eps > 2 * (summation(1, t, a) - (t + 1) * high)]
    )

with paper.theorem(37, "So do the running means of expected costs", uses=[35, 36]) as theorem:
    sequence_of_laws(theorem)
    mean_costs = tends(lambda T: 1 / T * summation(1, T, lambda t: E(D(t), c)), E(D_star, c))
    theorem.states(127, implies(laws_converge, mean_costs)).tested_through(
        abs(1 / T * summation(1, T, lambda t: E(D(t), c)) - E(D_star, c))
        <= c_star / T * summation(1, T, lambda t: W(z, D(t), D_star)),
        assuming=[counts(T)],
    ).note(ORDER)
