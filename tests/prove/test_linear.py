"""The linear rows of one case."""

from verify.deadline import Deadline
from verify.kernel.normal import normal
from verify.logic.sorts import REAL
from verify.logic.symbols import variables
from verify.prove.arithmetic.laurent import Algebra
from verify.prove.arithmetic.linear import Linear

a, b, c = variables("a b c", REAL)


def test_the_search_for_signs_heeds_its_deadline():
    literals = [(normal(formula), True) for formula in (a > b, b > 0, a * c > 1)]
    linear = Linear(Algebra()).extended(literals)
    assert not linear.find_signs(Deadline.after(0))
    assert linear.find_signs(Deadline.after(60))
