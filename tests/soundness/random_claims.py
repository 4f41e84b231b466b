"""Small random claims, as text that is both a `.claims` file and Python.

Most start from a true, tight inequality about random expressions, which is then left alone or
damaged a little. Purely random formulas are nearly always false, and would not tempt the prover.
"""

import re
from dataclasses import dataclass, field
from random import Random

VARIABLES = {"a": "real", "b": "real", "c": "real", "n": "integer", "x": "vector", "y": "vector"}

# S and T stand for numbers, U and V for vectors, and K for an integer.
NUMBERS = ("S + T", "S - T", "S*T", "-S", "S**2", "S/T", "abs(S)", "min(S, T)", "max(S, T)")
NUMBERS += ("sqrt(S)", "sqrt(abs(S))", "S**-1", "S**3", "dot(U, V)", "norm(U)", "norm(U)**2")
FORMS = {"S": NUMBERS, "U": ("U + V", "U - V", "S*U", "-U", "U/S"), "K": ("K + 1", "2*K", "K - 3")}
LEAVES = {"S": ("a", "b", "c", "a", "b", "n", "0", "1", "2", "0.5"), "U": "xy", "K": "n"}
ALIKE = {"T": "S", "V": "U"}
RELATIONS = ("<=", "<", ">=", ">", "==", "!=")

# Assumptions, and a conclusion that follows wherever its parts are defined.
TRUTHS = (
    ("", "2*S*T <= S**2 + T**2"),
    ("", "(S + T)**2 <= 2*S**2 + 2*T**2"),
    ("", "(S - T)*(S + T) == S**2 - T**2"),
    ("", "abs(S + T) <= abs(S) + abs(T)"),
    ("", "abs(S*T) == abs(S)*abs(T)"),
    ("", "min(S, T) + max(S, T) == S + T"),
    ("", "2*max(S, T) == S + T + abs(S - T)"),
    ("", "abs(max(S, 0) - max(T, 0)) <= abs(S - T)"),
    ("", "sqrt(S**2) == abs(S)"),
    ("S >= 0; T >= 0", "2*sqrt(S*T) <= S + T"),
    ("S >= 0; T >= 0", "sqrt(S + T) <= sqrt(S) + sqrt(T)"),
    ("S >= 0", "sqrt(S)**2 == S"),
    ("S > 0", "2 <= S + 1/S"),
    ("S != 0", "S*T/S == T"),
    ("S > 0; S <= T", "1/T <= 1/S"),
    ("S >= 0; S < T", "S**2 < T**2"),
    ("S >= 0; S <= 1", "4*S*(1 - S) <= 1"),
    ("S*T == 0; S != 0", "T == 0"),
    ("", "K <= K**2"),
    ("K > 0", "1 <= K"),
    ("K != 0", "1/K**2 <= 1"),
    ("", "1 <= abs(2*K - 1)"),
    ("", "dot(U, V) <= norm(U)*norm(V)"),
    ("", "dot(U, V)**2 <= dot(U, U)*dot(V, V)"),
    ("", "norm(U + V) <= norm(U) + norm(V)"),
    ("", "norm(S*U) == abs(S)*norm(U)"),
    ("", "norm(U - V)**2 == norm(U)**2 - 2*dot(U, V) + norm(V)**2"),
    ("S > 0", "2*dot(U, V) <= S*norm(U)**2 + norm(V)**2/S"),
    ("S >= 0; S <= 1", "norm(S*U + (1 - S)*V)**2 <= S*norm(U)**2 + (1 - S)*norm(V)**2"),
    ("U != V", "0 < norm(U - V)"),
    ("dot(U, V) == 0", "norm(U) <= norm(U + V)"),
    # These two hold on the line only.
    ("", "abs(dot(U, V)) == norm(U)*norm(V)"),
    ("dot(U, V) == 0", "norm(U)*norm(V) <= 0"),
)
# For M-strongly convex, L-smooth functions. Each has the values and gradients at both points.
CLASS_TRUTHS = (
    "fy - fx - dot(gx, y - x) <= L/2*norm(y - x)**2",
    "M/2*norm(y - x)**2 <= fy - fx - dot(gx, y - x)",
    "norm(gy - gx)**2 <= 2*L*(fy - fx - dot(gx, y - x))",
    "norm(gy - gx)**2 <= L*dot(gy - gx, y - x)",
    "norm(gy - gx) <= L*norm(y - x)",
    "norm(x - gx/L - y + gy/L)**2 <= (1 - M/L)**2*norm(x - y)**2",
    "M*L*norm(y - x)**2 + norm(gy - gx)**2 <= (M + L)*dot(gy - gx, y - x)",
)
SAMPLES = {"fx": "f(x)", "fy": "f(y)", "gx": "grad(f, x)", "gy": "grad(f, y)"}
# f lies between two quadratics. A lower curvature of -L is no convexity at all.
INTERPOLATION = (
    "norm(gy - gx - M*(y - x))**2 <= 2*(L - M)*(fy - fx - dot(gx, y - x) - M/2*norm(y - x)**2)",
    "norm(gy - gx - M*(y - x))**2 <= 2*(L - M)*(fx - fy - dot(gy, x - y) - M/2*norm(y - x)**2)",
)
SLIPS = {"+": "-", "-": "+", "min": "max", "max": "min", "<=": "<", "<": "<=", ">": ">=", ">=": ">"}
SLIPS |= {"==": "<=", "abs": "", "a": "b", "b": "c", "n": "a", "x": "y", "1": "2", "2": "3"}


@dataclass(frozen=True)
class RandomClaim:
    """`implied` is what the class of f, if there is one, says about its `SAMPLES`."""

    assumptions: list[str]
    conclusion: str
    function: str = ""
    implied: list[str] = field(default_factory=list)

    @property
    def variables(self):
        words = re.findall(r"\w+", " ".join([*self.assumptions, self.conclusion, *self.implied]))
        return {name: sort for name, sort in VARIABLES.items() if name in words}

    @property
    def text(self):
        lines = [f"{sort} {name}" for name, sort in self.variables.items()]
        if self.function:
            lines += [f"function f: {self.function}"]
            lines += [f"let {name} = {value}" for name, value in SAMPLES.items()]
        lines += [f"assume {assumption}" for assumption in self.assumptions]
        return "\n".join([*lines, f"claim random: {self.conclusion}"])


def random_claim(seed):
    random = Random(seed)
    kind = random.random()
    if kind < 0.1:
        return _about_a_function(random)
    if kind < 0.25:
        assumptions = [_formula(random) for _ in range(random.randrange(3))]
        return RandomClaim(assumptions, _formula(random))
    assumed, truth = random.choice(TRUTHS)
    *assumptions, conclusion = filter(None, _filled(f"{assumed}; {truth}", random, 1).split("; "))
    if assumptions and random.random() < 0.25:
        slipped = _slip(assumptions.pop(random.randrange(len(assumptions))), random)
        assumptions += random.choice([[], [slipped]])
    if random.random() < 0.2:
        assumptions.append(_formula(random))
    return RandomClaim(assumptions, _damaged(conclusion, random))


def _about_a_function(random):
    high = random.choice([2, 3, 10])
    classes = {0: "convex, ", 1: "strongly_convex(1), ", -high: ""}
    low = random.choice(list(classes))

    def filled(text):
        return text.replace("L", str(high)).replace("M", f"({low})")

    assumptions = random.choice([[], [], ["gy == 0*y"], [f"y == x - gx/{high}"]])
    conclusion = _damaged(filled(random.choice(CLASS_TRUTHS)), random)
    implied = [*map(filled, INTERPOLATION)]
    return RandomClaim(assumptions, conclusion, f"{classes[low]}smooth({high})", implied)


def _damaged(truth, random):
    left, relation, right = re.split(" (<=|<|==) ", truth)
    small = random.choice(["1e-9", "1e-9", "0.01"])
    damages = [
        f"{left} {relation} (1 - {small})*({right})",
        f"{left} {relation} (1 + {small})*({right})",
        f"{left} + {small} {relation} {right}",
        f"{left} < {right}",
        _slip(truth, random),
    ]
    return truth if random.random() < 0.5 else random.choice(damages)


def _slip(formula, random):
    """One token exchanged for a similar one, in a way that keeps the sorts."""
    tokens = re.findall(r"[\w.]+|[<>=!]=|.", formula)
    places = [
        place
        for place, token in enumerate(tokens)
        if token in SLIPS
        and not (token == "-" and tokens[place + 1] != " ")  # there is no unary plus
        and not (token == "==" and tokens[0] in ("y", "gy"))
    ]
    if places:
        place = random.choice(places)
        tokens[place] = SLIPS[tokens[place]]
    return "".join(tokens)


def _formula(random):
    def comparison():
        return _filled(f"S {random.choice(RELATIONS)} T", random, 2)

    shape = random.choice(["{}"] * 5 + ["not {}", "{} or {}", "{} and {}"])
    return shape.format(comparison(), comparison())


def _filled(template, random, depth):
    """Each placeholder replaced by one expression throughout, and if possible by different ones."""
    chosen = {}
    for letter in dict.fromkeys(re.findall("[STUVK]", template)):
        tries = [_expression(ALIKE.get(letter, letter), random, depth) for _ in range(3)]
        chosen[letter] = next((new for new in tries if new not in chosen.values()), tries[0])
    return re.sub("[STUVK]", lambda letter: chosen[letter[0]], template)


def _expression(sort, random, depth):
    if depth == 0 or random.random() < 0.6:
        return random.choice(LEAVES[sort])
    return f"({_filled(random.choice(FORMS[sort]), random, depth - 1)})"
