"""What a random claim means, worked out with none of verify: Python parses, and z3 calculates."""

import ast
import operator
from fractions import Fraction
from functools import reduce

import z3
from z3.z3num import Numeral

# z3 counts its own steps. The time limit is for the algebraic numbers, whose steps it misses.
Z3_STEPS, Z3_MILLISECONDS = 20_000, 100

OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
RELATIONS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}


class Meaning:
    """A vector is a list of coordinates. A subclass says what numbers and truth values are."""

    def __init__(self, values):
        self.values = values

    def read(self, text):
        """Whether the formula is defined, and whether it is true."""
        self.conditions = []
        truth = self.value(ast.parse(text, mode="eval").body)
        return self.all(self.conditions), truth

    def holds(self, *texts):
        return self.all([part for text in texts for part in self.read(text)])

    def value(self, node):
        match node:
            case ast.Name(name):
                return self.values[name]
            case ast.Constant(number):
                return self.number(Fraction(repr(number)))
            case ast.UnaryOp(ast.Not(), inner):
                return self.negation(self.value(inner))
            case ast.UnaryOp(ast.USub(), inner):
                return _each(operator.mul, self.number(-1), self.value(inner))
            case ast.BoolOp(ast.And(), parts):
                return self._conjunction(parts)
            case ast.BoolOp(ast.Or(), parts):
                return self.negation(self._conjunction([ast.UnaryOp(ast.Not(), p) for p in parts]))
            case ast.BinOp(base, ast.Pow(), exponent):
                power = ast.literal_eval(exponent)
                product = reduce(operator.mul, [self.value(base)] * abs(power))
                return product if power > 0 else self._reciprocal(product)
            case ast.BinOp(left, ast.Div(), right):
                return _each(operator.mul, self.value(left), self._reciprocal(self.value(right)))
            case ast.BinOp(left, sign, right):
                return _each(OPERATORS[type(sign)], self.value(left), self.value(right))
            case ast.Compare(left, [ast.Eq() | ast.NotEq() as sign], [right]):
                equal = _each(operator.eq, self.value(left), self.value(right))
                equal = self.all(equal) if isinstance(equal, list) else equal
                return equal if isinstance(sign, ast.Eq) else self.negation(equal)
            case ast.Compare(left, [sign], [right]):
                return RELATIONS[type(sign)](self.value(left), self.value(right))
            case ast.Call(ast.Name(name), arguments):
                return self._call(name, *map(self.value, arguments))
        raise NotImplementedError(ast.unparse(node))

    def _conjunction(self, parts):
        """It is defined if every part is, or if one part is defined and false."""
        outer, defined, truths, unsettled = self.conditions, [], [], []
        for part in parts:
            self.conditions = []
            truths.append(self.value(part))
            defined.append(self.all(self.conditions))
            unsettled.append(self.negation(self.all([defined[-1], self.negation(truths[-1])])))
        undefined = self.all([self.negation(self.all(defined)), *unsettled])
        self.conditions = [*outer, self.negation(undefined)]
        return self.all(truths)

    def _call(self, *call):
        match call:
            case "dot", u, v:
                return reduce(operator.add, _each(operator.mul, u, v))
            case "norm", u:
                return self.root(self._call("dot", u, u))
            case "abs", a:
                return self.choice(a >= 0, a, 0 - a)
            case "min", a, b:
                return self.choice(a <= b, a, b)
            case "max", a, b:
                return self.choice(a <= b, b, a)
            case "sqrt", a:
                self.conditions.append(a >= 0)
                return self.root(self._call("abs", a))
        raise NotImplementedError(call[0])

    def _reciprocal(self, a):
        self.conditions.append(a != 0)
        return self.number(1) / self.choice(a != 0, a, self.number(1))


def _each(combine, left, right):
    if isinstance(left, list) and isinstance(right, list):
        return [combine(a, b) for a, b in zip(left, right, strict=True)]
    if isinstance(left, list):
        return [combine(a, right) for a in left]
    return [combine(left, b) for b in right] if isinstance(right, list) else combine(left, right)


class Exact(Meaning):
    """At given values, in real algebraic numbers."""

    all, negation = staticmethod(all), staticmethod(operator.not_)

    @staticmethod
    def number(value):
        return Numeral(str(value))

    @staticmethod
    def root(a):
        return a.root(2)

    @staticmethod
    def choice(test, then, otherwise):
        return then if test else otherwise


class Symbolic(Meaning):
    """At unknown values, as formulas of z3. Each root is one more unknown."""

    all, negation, choice = staticmethod(z3.And), staticmethod(z3.Not), staticmethod(z3.If)

    def __init__(self, values):
        super().__init__(values)
        self.roots = {}

    @staticmethod
    def number(value):
        return z3.RealVal(str(value))

    def root(self, a):
        return self.roots.setdefault(a.sexpr(), (z3.Real(f"root{len(self.roots)}"), a))[0]


def status(claim, values):
    """What the claim does at these values: `unmet`, `undefined`, `refuted` or `holds`."""
    exact = Exact(values)
    whole = all(values[n].is_integer() for n, sort in claim.variables.items() if sort == "integer")
    if not (whole and exact.holds(*claim.assumptions, *claim.implied)):
        return "unmet"
    defined, true = exact.read(claim.conclusion)
    return "undefined" if not defined else "holds" if true else "refuted"


def ask_z3(claim, dimension, *, to_break, milliseconds=Z3_MILLISECONDS):
    """`sat`, `unsat` or `unknown`: whether values meet the assumptions, and break the claim."""
    sorts = claim.variables | {"fx": "real", "fy": "real", "gx": "vector", "gy": "vector"}
    make = {
        "real": z3.Real,
        "integer": lambda name: z3.ToReal(z3.Int(name)),
        "vector": lambda name: z3.RealVector(name, dimension),
    }
    meaning = Symbolic({name: make[sort](name) for name, sort in sorts.items()})
    solver = z3.SimpleSolver() if "integer" in sorts.values() else z3.Tactic("qfnra-nlsat").solver()
    solver.set(rlimit=Z3_STEPS, timeout=milliseconds)
    solver.add(meaning.holds(*claim.assumptions, *claim.implied))
    if to_break:
        solver.add(z3.Not(meaning.holds(claim.conclusion)))
    for root, square in meaning.roots.values():
        solver.add(root >= 0, root * root == square)
    return str(solver.check())
