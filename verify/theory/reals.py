"""Absolute values, extremes, square roots and norms. The arithmetic search uses all of these."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.derive.lemmas import lemma
from verify.logic.sorts import REAL, VEC
from verify.logic.symbols import variables
from verify.logic.terms import Term
from verify.logic.vocabulary.arithmetic import dot, integer, magnitude, maximum, minimum, norm, sqrt
from verify.logic.vocabulary.logic import all_of, implies

if TYPE_CHECKING:
    from verify.derive.derivation import Derivation

a, b, c, s, t = variables("a b c s t", REAL)
u, v, w = variables("u v w", VEC)


def ordered_alike(x: Term, y: Term, image_of_x: Term, image_of_y: Term) -> Term:
    return ((x <= y) == (image_of_x <= image_of_y)) & ((y <= x) == (image_of_y <= image_of_x))


@lemma(
    [a],
    then=all_of(
        a <= abs(a),
        -a <= abs(a),
        abs(a) >= 0,
        implies(a >= 0, abs(a) == a),
        implies(a < 0, abs(a) == -a),
    ),
)
def absolute(p: Derivation) -> None:
    """The absolute value"""
    p.qed([magnitude])


@lemma(
    [a, b],
    then=all_of(
        minimum(a, b) <= a,
        minimum(a, b) <= b,
        implies(a <= b, minimum(a, b) == a),
        implies(b < a, minimum(a, b) == b),
    ),
)
def smaller(p: Derivation) -> None:
    """The smaller of two numbers"""
    p.qed([minimum])


@lemma(
    [a, b],
    then=all_of(
        a <= maximum(a, b),
        b <= maximum(a, b),
        implies(a <= b, maximum(a, b) == b),
        implies(b < a, maximum(a, b) == a),
    ),
)
def larger(p: Derivation) -> None:
    """The larger of two numbers"""
    p.qed([maximum])


@lemma([a, b], then=abs(a * b) == abs(a) * abs(b))
def absolute_product(p: Derivation) -> None:
    """The absolute value of a product"""


@lemma([a, b], given=[b != 0], then=abs(a / b) * abs(b) == abs(a))
def absolute_quotient(p: Derivation) -> None:
    """The absolute value of a quotient"""
    p.qed([absolute_product(a / b, b)])


@lemma([a], given=[integer(a)], then=integer(abs(a)))
def integer_abs(p: Derivation) -> None:
    """The absolute value of an integer"""
    p.have(integer(-a))
    p.have((abs(a) == a) | (abs(a) == -a))


@lemma([a, b], given=[integer(a), integer(b)], then=integer(minimum(a, b)))
def integer_min(p: Derivation) -> None:
    """The smaller of two integers"""


@lemma([a, b], given=[integer(a), integer(b)], then=integer(maximum(a, b)))
def integer_max(p: Derivation) -> None:
    """The larger of two integers"""


@lemma([a], given=[a > 0], then=sqrt(a) > 0)
def root_positive(p: Derivation) -> None:
    """The root of a positive number"""


@lemma([a, b], given=[a >= 0, b >= 0], then=ordered_alike(a, b, sqrt(a), sqrt(b)))
def root_order(p: Derivation) -> None:
    """Square roots keep order"""


@lemma(
    [a, b, c], given=[b >= 0, c >= 0, b * b <= a, a <= c * c], then=(b <= sqrt(a)) & (sqrt(a) <= c)
)
def root_between(p: Derivation) -> None:
    """Bounds on a square root"""


@lemma([a, b], given=[a == b * b], then=sqrt(a) == abs(b))
def root_of_square(p: Derivation) -> None:
    """The root of a square"""
    p.qed([root_between(a, abs(b), abs(b))])


@lemma([c, a, b], given=[c == a * b, a >= 0, b >= 0], then=sqrt(c) == sqrt(a) * sqrt(b))
def root_product(p: Derivation) -> None:
    """The root of a product"""
    p.qed([root_of_square(c, sqrt(a) * sqrt(b))])


@lemma([v], then=(norm(v) >= 0) & (norm(v) * norm(v) == dot(v, v)))
def length(p: Derivation) -> None:
    """The norm"""
    p.qed([norm])


@lemma([u, v], then=ordered_alike(dot(u, u), dot(v, v), norm(u), norm(v)))
def length_order(p: Derivation) -> None:
    """Norms are ordered like their squares"""


@lemma([u, v], then=(dot(u, v) <= norm(u) * norm(v)) & (-dot(u, v) <= norm(u) * norm(v)))
def cauchy_schwarz(p: Derivation) -> None:
    """The Cauchy–Schwarz inequality"""
    with p.case(u == 0):
        pass
    with p.case(v == 0):
        pass
    with p.case((u != 0) & (v != 0)):
        p.have((norm(u) > 0) & (norm(v) > 0))
        p.have(norm(u / norm(u) - v / norm(v)) ** 2 > -1)
        p.have(norm(u / norm(u) + v / norm(v)) ** 2 > -1)


@lemma([w, t, b, v], given=[w == t * v, b >= 0, (b == t) | (b == -t)], then=norm(w) == b * norm(v))
def scaled_length(p: Derivation) -> None:
    """The norm is homogeneous"""
    p.have(norm(w) * norm(w) == (b * norm(v)) ** 2)


@lemma(
    [w, s, a, u, t, b, v],
    given=[w == s * u + t * v, s <= a, -s <= a, t <= b, -t <= b],
    then=norm(w) <= a * norm(u) + b * norm(v),
)
def triangle(p: Derivation) -> None:
    """The triangle inequality"""
    x, y = s * u, t * v
    p.have(dot(w, w) == dot(x, x) + 2 * dot(x, y) + dot(y, y))
    p.have(dot(x, y) <= norm(x) * norm(y), [cauchy_schwarz(x, y)])
    p.have(norm(w) * norm(w) <= (norm(x) + norm(y)) ** 2)
    p.have(norm(w) <= norm(x) + norm(y))
    p.have(norm(x) <= a * norm(u), [scaled_length(x, s, abs(s), u)])
    p.have(norm(y) <= b * norm(v), [scaled_length(y, t, abs(t), v)])
