"""The real numbers and their elementary functions. The field and order laws need no fact."""

from verify.kernel.facts.fact import Fact
from verify.logic.sorts import REAL, Space
from verify.logic.symbols import variables
from verify.logic.vocabulary.arithmetic import ceil, dist, exp, integer, log, natural, sqrt
from verify.logic.vocabulary.logic import all_of

a, b, p, q, m, n = variables("a b p q m n", REAL)
x, y, z = variables("x y z", Space("M"))

discrete = Fact(
    "No integer lies between two neighbours",
    [m, n],
    given=[integer(m), integer(n), m < n],
    then=m + 1 <= n,
)
archimedes = Fact(
    "Archimedes' axiom", [a], then=all_of(integer(ceil(a)), a <= ceil(a), ceil(a) < a + 1)
)

root = Fact("Square roots", [a], given=[a >= 0], then=(sqrt(a) >= 0) & (sqrt(a) ** 2 == a))

exp_sum = Fact("Laws of exp and log", [a, b], then=exp(a + b) == exp(a) * exp(b))
exp_log = Fact("Laws of exp and log", [a], given=[a > 0], then=exp(log(a)) == a)
exp_tangent = Fact("1 + x ≤ eˣ", [a], then=(exp(a) > 1 + a) | ((a == 0) & (exp(a) == 1)))

# The Lagrange remainder of a Taylor polynomial of odd degree has the sign of the next derivative.
exp_taylor = Fact("Taylor's theorem", [a], then=exp(a) >= 1 + a + a**2 / 2 + a**3 / 6)
log_taylor = Fact(
    "Taylor's theorem",
    [a],
    given=[a > 0],
    then=log(a) <= (a - 1) - (a - 1) ** 2 / 2 + (a - 1) ** 3 / 3,
)

power_positive = Fact("Laws of powers", [a, p], given=[a > 0], then=a**p == exp(p * log(a)))
power_of_zero = Fact("Laws of powers", [a, p], given=[a == 0, p > 0], then=a**p == 0)
power_step = Fact(
    "Laws of powers",
    [a, n],
    given=[natural(n) | (integer(n) & (a != 0))],
    then=a ** (n + 1) == a**n * a,
)

metric = Fact(
    "Axioms of a metric",
    [x, y],
    then=all_of(dist(x, y) >= 0, dist(x, y) == dist(y, x), (dist(x, y) == 0) == (x == y)),
)
triangle = Fact("Axioms of a metric", [x, y, z], then=dist(x, z) <= dist(x, y) + dist(y, z))
