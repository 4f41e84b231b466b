"""The example of docs/internals.md: a class of functions is one definition and one record."""

import subprocess
import sys

PROGRAM = '''
import verify
from verify import REAL, VEC, Fun, Var, differentiable, dot, forall, grad, norm, variables
from verify.logic.classes import CLASSES, FunctionClass
from verify.logic.symbols import define
from verify.logic.vocabulary.functions import smooth

f, rho, (x, y) = Var("f", Fun(VEC, REAL)), Var("rho", REAL), variables("x y", VEC)
below = f(y) >= f(x) + dot(grad(f, x), y - x) - rho / 2 * norm(y - x) ** 2
meaning = differentiable(f) & (rho >= 0) & forall([x, y], below)
semiconvex = define("semiconvex", [f, rho], meaning)
CLASSES["semiconvex"] = FunctionClass(
    semiconvex, "rho", r"#1\\text{-semiconvex}", has_gradient=True, like=smooth
)
run = verify.check(verify.claims("""
    real rho
    vector x, y
    function f: semiconvex(rho)
    claim sign: rho >= 0
    claim true_one: dot(grad(f, x) - grad(f, y), x - y) >= -rho*norm(x - y)^2
    claim false_one: dot(grad(f, x) - grad(f, y), x - y) >= 0
"""))
print(*(outcome.verdict for outcome in run.outcomes))
'''


def test_a_new_class_is_read_proved_and_refuted():
    result = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert result.stdout.split() == ["proved", "proved", "refuted"], result.stderr
