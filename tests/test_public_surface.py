"""What `import verify` offers, and what it costs."""

import subprocess
import sys

import pytest

import verify
from verify import VEC, Section, convex, lipschitz, smooth, strongly_convex
from verify.logic.errors import SortError


def test_importing_the_package_loads_none_of_it():
    script = "import sys, verify; print([m for m in sys.modules if m.startswith('verify.')])"
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.strip() == "['verify.display']"


@pytest.mark.parametrize("name", verify.__all__)
def test_each_public_name_is_itself(name):
    value = getattr(verify, name)
    symbol = getattr(value, "symbol", value)
    own_name = getattr(symbol, "__name__", None) or getattr(symbol, "name", "")
    assert name in dir(verify)
    assert name.isupper() or own_name == {
        "minimum": "min",
        "maximum": "max",
        "summation": "sum",
    }.get(name, name)


def test_an_unknown_name_is_refused():
    with pytest.raises(AttributeError, match="gradient"):
        _ = verify.gradient


@pytest.mark.parametrize("function_class", [smooth, lipschitz, strongly_convex])
def test_a_class_in_a_declaration_is_the_same_formula(function_class):
    scope = Section("A").context()
    L = scope.real("L")
    f = scope.function("f", convex, function_class(L))
    claim = scope.claim("id", L >= 0).entry.claim
    assert claim.assumptions[-1] is function_class(f, L)


def test_a_class_refuses_a_variable_that_is_no_function():
    with pytest.raises(SortError, match="smooth takes"):
        Section("A").context().variable("x", VEC, smooth(1))
