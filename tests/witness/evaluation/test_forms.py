"""What is said of a formula at an unknown has to be true of its value at each point."""

from fractions import Fraction
from itertools import pairwise, product

import pytest
from mpmath import libmp

from verify.kernel import numbers
from verify.witness.evaluation import Undecided, forms, profiles
from verify.witness.evaluation.forms import Coordinate, Form, generators, greatest, least
from verify.witness.evaluation.jets import Jet
from verify.witness.evaluation.profiles import EXP, RAMP, absolute, huber, log, maximum, power
from verify.witness.evaluation.truth import attempt

ZERO, HALF, ONE, TWO, THREE = map(Fraction, ("0", "1/2", "1", "2", "3"))
GRID = [Fraction(n) for n in ("-40", "-3", "-2", "-1", "-1/3", "0", "1/3", "1", "2", "3", "40")]
RANGES = [(None, None), (ZERO, None), (HALF, None), (None, -ONE), (-TWO, THREE), (ONE, THREE)]
ROUNDING = 1e-9

ONE_VARIABLE = {
    "line": lambda t: 3 - 2 * t,
    "decay to the left": lambda t: power(HALF, -t) - power(Fraction(1, 9), t),
    "parabola": lambda t: t * t - 2 * t,
    "cap": lambda t: t - t * t,
    "cubic": lambda t: t * t * t,
    "concave cubic": lambda t: t - t * t * t,
    "quartic": lambda t: t * t * t * t - 1,
    "third power": lambda t: power(t - 1, THREE),
    "fourth power": lambda t: power(t - 1, Fraction(4)),
    "zeroth power": lambda t: power(t, ZERO) + power(t, ONE),
    "root": lambda t: power(t, HALF),
    "root of a cube": lambda t: power(4 * power(t, 3 * HALF), HALF),
    "reciprocal": lambda t: 1 / t,
    "inverse root": lambda t: power(t, -HALF),
    "power of a power": lambda t: power(power(t, Fraction(4)), HALF),
    "inverse square": lambda t: power(t, -TWO),
    "exponential": lambda t: power(3 * EXP(t / 8), TWO),
    "decay": lambda t: power(HALF, t),
    "growth": lambda t: power(TWO, t) + power(ONE, t),
    "power of zero": lambda t: power(ZERO, t),
    "tower": lambda t: power(t, t / 40),
    "log": lambda t: log(t),
    "softplus": lambda t: log(1 + EXP(t)),
    "no softplus": lambda t: log(1 + 2 * EXP(t)) + log(1 + absolute(t)),
    "abs": lambda t: absolute(t - 1),
    "abs squared": lambda t: power(3 * absolute(t), TWO),
    "abs cubed": lambda t: power(3 * absolute(t), THREE),
    "ramp squared": lambda t: power(3 * RAMP(t), TWO),
    "ramp cubed": lambda t: power(3 * RAMP(t), THREE),
    "minus a ramp, squared": lambda t: power(-3 * RAMP(t), TWO),
    "product, squared": lambda t: power(EXP(t / 8) * absolute(t), TWO),
    "maximum": lambda t: maximum(t, ZERO) + maximum(ONE, 2 * t) + maximum(t, absolute(t - 1)),
    "minimum": lambda t: profiles.minimum(t, ONE),
    "huber": lambda t: huber(t) + huber(3 * absolute(t)),
    "radial huber": lambda t: huber(
        3 * profiles.root_of_squares(t * t + HALF * HALF * HALF * HALF)
    ),
    "clip": lambda t: profiles.CLIP(t),
    "sigmoid": lambda t: profiles.SIGMOID(t),
}
TWO_VARIABLES = {
    "product": lambda s, t: s * t,
    "minus a product": lambda s, t: 1 - s * t,
    "saddle": lambda s, t: s * s - t * t,
    "bowl": lambda s, t: s * s + s * t + t * t - 3 * s,
    "trough": lambda s, t: s * s + 2 * t,
    "cubic": lambda s, t: s * s * t,
    "minus a cubic": lambda s, t: s - s * s * t,
    "squares": lambda s, t: s * s * t * t + EXP(s),
}


def points_of(span):
    low, high = span
    return [x for x in GRID if (low is None or low <= x) and (high is None or x <= high)]


def at_most(a, b):
    return a is None or b is None or float(a) <= float(b) + ROUNDING * (1 + abs(float(b)))


def agrees_with_its_values(build, spans):
    unknowns = [Coordinate(span) for span in spans]
    form = attempt(build, *(unknown.form for unknown in unknowns))
    if form is None:
        return False
    low, high, (least_sign, greatest_sign) = least(form), greatest(form), numbers.signs(form)
    for point in product(*map(points_of, spans)):
        value = build(*point)
        at_point = Jet(dict(zip(unknowns, point, strict=True))).value(form)
        assert float(at_point) == pytest.approx(float(value))
        assert at_most(low, value)
        assert at_most(value, high)
        assert least_sign <= numbers.signs(value)[1]
        assert numbers.signs(value)[0] <= greatest_sign
    return True


@pytest.mark.parametrize("name", ONE_VARIABLE)
def test_a_form_has_the_values_of_its_formula_and_bounds_them(name):
    assert sum(agrees_with_its_values(ONE_VARIABLE[name], [span]) for span in RANGES) >= 2


@pytest.mark.parametrize("name", TWO_VARIABLES)
def test_bounds_hold_on_a_box(name):
    for spans in product(RANGES, repeat=2):
        assert agrees_with_its_values(TWO_VARIABLES[name], spans)


@pytest.mark.parametrize("name", ONE_VARIABLE)
def test_a_profile_keeps_within_its_range_its_slopes_and_its_curvature(name):
    built = (attempt(ONE_VARIABLE[name], Coordinate(span).form) for span in RANGES)
    found = generators(*(form for form in built if form is not None))
    for profile in {atom.profile for atom in found if isinstance(atom, forms.Atom)}:
        points = GRID[6:] if profile.name in ("power", "log", "radial huber") else GRID
        graph = [(x, profile(x)) for x in points]
        slopes = [(v - u) / (y - x) for (x, u), (y, v) in pairwise(graph)]
        spans = [z - x for x, z in zip(points, points[2:], strict=False)]
        bends = [2 * (b - a) / span for (a, b), span in zip(pairwise(slopes), spans, strict=True)]
        for (low, high), values in (
            (profile.range, [value for _, value in graph]),
            (profile.slopes, slopes),
            (profile.curvature, bends),
        ):
            assert all(at_most(low, value) and at_most(value, high) for value in values)
        step = Fraction(1, 10**12)
        for x in (x + Fraction(1, 7) for x in points):
            chord = (profile(x + step) - profile(x)) / step
            assert float(profile.derivative(x)) == pytest.approx(float(chord), rel=1e-9, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "spans", "bounds"),
    [
        ("product", [(ONE, THREE), (ONE, THREE)], (1, 9)),
        ("product", [(-TWO, THREE), (ONE, THREE)], (-6, 9)),
        ("product", [(HALF, None), (THREE, None)], (1.5, None)),
        ("product", [(ZERO, None), (ZERO, None)], (0, None)),
        ("cubic", [(ONE, THREE), (ONE, THREE)], (1, 27)),
        ("bowl", [(None, None), (None, None)], (-3, None)),
        ("trough", [(None, None), (ONE, THREE)], (2, None)),
        ("squares", [(None, None), (None, None)], (0, None)),
    ],
)
def test_bounds_that_are_tight(name, spans, bounds):
    form = TWO_VARIABLES[name](*(Coordinate(span).form for span in spans))
    assert (least(form), greatest(form)) == bounds


@pytest.mark.parametrize("ends", list(product([False, True], repeat=2)))
def test_only_an_open_end_gives_a_strict_sign(ends):
    t = Coordinate((ZERO, ONE), ends).form
    assert t.signs() == (ends[0], 1)
    assert (t - 1).signs() == (-1, -ends[1])
    assert power(t, HALF).signs() == (ends[0], 1)


def test_only_whole_multiples_of_whole_unknowns_are_integers():
    n, t = Coordinate(whole=True).form, Coordinate().form
    assert forms.is_integer(2 * n * n - THREE) is True
    for form in (n / 2, n + HALF, n + t, numbers.sqrt(TWO) * n, EXP(n)):
        assert isinstance(form, Form)
        with pytest.raises(Undecided):
            forms.is_integer(form)


@pytest.mark.parametrize(("low", "high"), [(-2, -1), (-1, 0), (-1, 1), (0, 0), (0, 1), (1, 2)])
def test_an_enclosure_is_compared_only_if_all_its_points_agree(low, high):
    box = numbers.between(low, high)
    points = [Fraction(low), Fraction(low + high, 2), Fraction(high)]
    for compare in (numbers.at_most, numbers.less, numbers.same):
        answers = {compare(ZERO, x) for x in points}
        assert attempt(compare, ZERO, box) is (answers.pop() if len(answers) == 1 else None)


@pytest.mark.parametrize(
    ("operation", "box", "ends"),
    [
        (absolute, (-3, 2), (0, 3)),
        (lambda x: maximum(x, ONE), (0, 2), (1, 2)),
        (lambda x: maximum(x, ONE), (2, 3), (2, 3)),
        (lambda x: maximum(ONE, x), (2, 3), (2, 3)),
        (lambda x: power(x, TWO), (-3, 2), (0, 9)),
        (lambda x: power(x, -ONE), (2, 4), (0.25, 0.5)),
        (lambda x: power(x, HALF), (0, 4), (0, 2)),
        (lambda x: power(x, 3 * HALF), (0, 4), (0, 8)),
        (lambda x: power(x, 3 * HALF), (0, 0), (0, 0)),
        (profiles.root_of_squares, (-1, 4), (0, 2)),
    ],
)
def test_an_enclosure_holds_every_value_and_little_more(operation, box, ends):
    low, high = operation(numbers.between(*box)).ends()
    assert ends[0] - ROUNDING <= low <= ends[0]
    assert ends[1] <= high <= ends[1] + ROUNDING


@pytest.mark.parametrize(
    "operation",
    [
        numbers.log,
        numbers.reciprocal,
        numbers.ceil,
        numbers.sign,
        numbers.is_integer,
        lambda x: x.log(),
        lambda x: numbers.sqrt(x - HALF),
        lambda x: numbers.power(x, -HALF),
    ],
)
def test_an_enclosure_that_touches_a_singularity_is_undecided(operation):
    with pytest.raises(Undecided):
        operation(numbers.between(0, 1))


def test_an_enclosure_that_is_not_a_number_has_any_sign():
    assert numbers.Interval((libmp.fnan, libmp.fone)).signs() == (-1, 1)


@pytest.mark.parametrize("argument", [10**6, -(10**6), 2**5000], ids=["large", "small", "infinite"])
def test_an_enclosure_too_long_to_write_out_has_no_ends(argument):
    with pytest.raises(Undecided):
        numbers.exp(Fraction(argument)).ends()


@pytest.mark.parametrize("bounds", [(libmp.fone, libmp.finf), (libmp.fninf, libmp.fone)])
def test_a_half_line_has_no_ends(bounds):
    with pytest.raises(Undecided):
        numbers.Interval(bounds).ends()


def test_a_power_is_only_taken_where_it_is_defined_for_every_value():
    for span, exponent in (((None, -ONE), HALF), ((-ONE, ONE), -ONE), ((ZERO, ONE), -HALF)):
        with pytest.raises(Undecided):
            power(Coordinate(span).form, exponent)


def test_an_enclosure_between_two_enclosures_holds_both():
    assert numbers.between(numbers.between(0, 1), numbers.between(2, 3)).ends() == (0, 3)


def test_a_base_that_may_be_negative_has_no_fractional_power_above_two():
    with pytest.raises(Undecided):
        power(Coordinate().form, 5 * HALF)


def test_a_product_has_no_floor_if_a_factor_may_be_negative():
    doubtful, positive = Coordinate((numbers.between(-1, 1), None)), Coordinate((ONE, None))
    assert least(doubtful.form * positive.form) is None


@pytest.mark.parametrize("corner", [-ONE, ONE])
def test_a_clip_has_no_slope_at_its_corners(corner):
    with pytest.raises(Undecided):
        profiles.CLIP.derivative(corner)


def test_one_strict_term_gives_a_sum_its_sign():
    t = Coordinate((ZERO, None)).form
    assert (EXP(-t) + t).signs() == (1, 1)
    assert (-EXP(t)).signs() == (-1, -1)


def test_a_maximum_is_the_argument_that_is_never_smaller():
    t, unit = Coordinate((ZERO, None)).form, numbers.between(0, 1)
    for larger, smaller in ((t, ZERO), (ONE, unit)):
        assert maximum(larger, smaller) is larger
        assert maximum(smaller, larger) is larger
