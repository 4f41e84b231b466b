"""A `Contradiction` of the kernel, as a certificate for the checker in `library/Certificates.v`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce
from operator import add, mul

from flint import fmpq_mpoly

from verify.export.limits import Uncovered
from verify.export.propositions import Knowledge
from verify.export.script import Code, Script, ratio, whole
from verify.kernel import certificate as parts
from verify.kernel.branch import Branch
from verify.kernel.lifting import MAX_EXPANDED_POWER, Lifting
from verify.kernel.normal import normal
from verify.kernel.polynomials import Polynomial
from verify.logic.sorts import REAL, VEC, Sort
from verify.logic.terms import Num, Op, Term, is_op, subterms
from verify.models.rationals import as_fraction

# A longer expression that may occur again gets a step of its own, and is worked out once.
LONGEST_REPEATED = 80
# The parts of a deeper one are written first, which keeps within Python's recursion limit.
DEEPEST = 100

_RING = ("add", "sub", "neg", "mul", "dot")


class _Lifting(Lifting):
    """Notes the atoms that it rewrites, each after those that its value needs."""

    def __init__(self, parameters: Sequence[Term], rewrites: Mapping[Term, Term]) -> None:
        super().__init__(parameters, rewrites)
        self.rewritten: dict[Term, Term] = {}

    def _atom(self, atom: Term) -> Polynomial:
        value = super()._atom(atom)
        if atom in self._rewrites:
            self.rewritten[atom] = self._rewrites[atom]
        return value


def _constant(value: Polynomial) -> Fraction:
    quotient = value.numerator / value.denominator
    return as_fraction(quotient.coeffs()[0]) if value.terms else Fraction()


def _nested(head: str, items: Sequence[str]) -> str:
    """Halving keeps the depth small, and the polynomials that are added of a like size."""
    half = len(items) // 2
    return (
        f"({head} {_nested(head, items[:half])} {_nested(head, items[half:])})"
        if half
        else items[0]
    )


class Refutation:
    def __init__(
        self,
        script: Script,
        known: Knowledge,
        branch: Branch,
        rewrites: Mapping[Term, Term],
        certificate: parts.Contradiction,
    ) -> None:
        self._script, self._known, self._certificate = script, known, certificate
        self._lift = _Lifting(tuple(map(normal, certificate.parameters)), rewrites)
        self._kernel = parts.Arithmetic(branch, self._lift)
        self._atoms: dict[Sort, dict[Term, int]] = {REAL: {}, VEC: {}}
        self._steps: dict[str, Code] = {}  # each with the proof of its premise
        self._givens: dict[str, int] = {}
        self._written: dict[parts.Signed, str] = {}
        self._seen: dict[Term, str] = {}
        self._ready: dict[Term, str] = {}  # for the next use of each
        self._nonzero: list[tuple[Polynomial, str]] = []
        self._inverses: dict[str, str] = {}

    def proof(self) -> Code:
        for expression in self._certificate.nonzero:
            self._nonzero.append(self._whole_expression(expression))
        value, absurd = self._whole_expression(self._certificate.absurd)
        steps = " :: ".join([*self._steps, "nil"])
        data = f"Certificate ({steps}) {absurd} {ratio(_constant(value))}"
        name = self._script.once(f"Definition {{0}} := {data}.")
        checked = self._script.once(
            f"Lemma {{0}} : checks {name} = true. Proof. vm_cast_no_check (eq_refl true). Qed."
        )
        space = "E" if self._atoms[VEC] or "ZeroV" in data else "Line"
        numbers, vectors = (
            (*(part for atom in self._atoms[sort] for part in (atom, "::")), f"@nil {type}")
            for sort, type in ((REAL, "R"), (VEC, f"(vector {space})"))
        )
        return ("refute", space, numbers, vectors, name, checked, *self._steps.values())

    def _whole_expression(self, expression: parts.Signed) -> tuple[Polynomial, str]:
        done = len(self._lift.rewritten)
        value = self._kernel.evaluate(expression)[0]
        for atom, term in list(self._lift.rewritten.items())[done:]:
            self._let(atom, term, self._premise(atom == term, True))
        return value, self._signed(expression)

    def _premise(self, formula: Term, truth: bool) -> Code:
        if (proof := self._known.proof(formula, truth)) is None:
            raise Uncovered("a certificate uses a premise that the exporter cannot derive")
        return proof

    def _given(self, step: str, proof: Code) -> str:
        self._steps.setdefault(step, proof)
        return f"(Given {self._givens.setdefault(step, len(self._givens))})"

    def _signed(self, expression: parts.Signed) -> str:
        if expression not in self._written:
            self._written[expression] = self._expression(expression)
        text = self._written[expression]
        return self._given(f"Keep {text}", "I") if len(text) > LONGEST_REPEATED else text

    def _expression(self, expression: parts.Signed) -> str:
        match expression:
            case parts.Given(relation):
                relation = normal(relation)
                truth = bool(self._kernel.branch.value(relation))
                a, b = map(self._term, relation.args)
                if relation.args[0].sort == VEC:
                    step = f"Along {a} {b} (SubV {b} {a})" if truth else f"UnequalV {a} {b}"
                else:
                    heads = ("NotLe", "Le") if relation.name == "le" else ("Unequal", "Equal")
                    step = f"{heads[truth]} {a} {b}"
                return self._given(step, self._premise(relation, truth))
            case parts.Along(equation, direction):
                terms = map(self._term, (*normal(equation).args, normal(direction)))
                return self._given(
                    f"Along {' '.join(terms)}", self._premise(normal(equation), True)
                )
            case parts.Value(term):
                value = self._lift(normal(term))
                if value.sign() is None:
                    return f"(Value {self._term(normal(term))})"
                return f"(Constant {ratio(_constant(value))})"
            case parts.Square(term):
                return f"(Square{'V' * (term.sort == VEC)} {self._term(normal(term))})"
            case parts.Sum(items):
                return _nested("Plus", [*map(self._signed, items)] or ["(Constant 0 1)"])
            case parts.Product(items):
                return _nested("Times", [*map(self._signed, items)] or ["(Constant 1 1)"])
            case parts.Quotient(dividend, divisor):
                value, below = self._kernel.evaluate(divisor)[0], self._signed(divisor)
                self._nonzero.append((value, below))
                inverse = self._quotient(value.denominator, value.numerator)
                return f"(Over {self._signed(dividend)} {below} {inverse})"

    def _index(self, atom: Term) -> int:
        return self._atoms[atom.sort].setdefault(atom, len(self._atoms[atom.sort]))

    def _atom(self, atom: Term) -> str:
        return f"(Atom{'V' * (atom.sort == VEC)} {self._index(atom)})"

    def _let(self, atom: Term, term: Term, proof: Code) -> None:
        value = self._term(term)
        if is_op(atom, "dot"):
            self._steps[f"LetDot {' '.join(str(self._index(v)) for v in atom.args)} {value}"] = (
                proof
            )
        else:
            self._name(atom, value, proof)

    def _name(self, term: Term, value: str, proof: Code) -> str:
        self._steps[f"Let{'V' if term.sort == VEC else '_'} {self._index(term)} {value}"] = proof
        return self._atom(term)

    def _term(self, term: Term) -> str:
        for part in subterms(term, skip=self._is_quick):
            self._ready[part] = self._use(part)
        return self._ready.pop(term, None) or self._use(term)

    def _is_quick(self, term: Term) -> bool:
        is_done = term in self._ready or 0 < len(self._seen.get(term, "")) <= LONGEST_REPEATED
        return is_done or term.depth <= DEEPEST or not is_op(term, *_RING, "div")

    def _use(self, term: Term) -> str:
        if term not in self._seen:
            self._seen[term] = self._operation(term)
        elif len(self._seen[term]) > LONGEST_REPEATED and not isinstance(term, Num):
            self._seen[term] = self._name(term, self._operation(term), ("eq_refl", term))
        return self._seen[term]

    def _operation(self, term: Term) -> str:
        of = "V" * (term.sort == VEC)
        match term:
            case Num(value):
                return (
                    f"(Whole {whole(int(value))})" if value % 1 == 0 else f"(Ratio {ratio(value)})"
                )
            case Op("zero"):
                return "ZeroV"
            case Op(name, args) if name in _RING:
                return f"({name.title()}{of} {' '.join(map(self._term, args))})"
            case Op("div", (a, b)):
                above, below, divisor = self._term(a), self._term(b), self._lift(b)
                inverse = self._quotient(divisor.denominator, divisor.numerator)
                return f"(Div{of} {above} {below} {inverse})"
            case Op("pow", (base, Num(n))) if n % 1 == 0 and abs(n) <= MAX_EXPANDED_POWER:
                return self._power(term, base, int(n))
        return self._atom(term)

    def _power(self, term: Term, base: Term, n: int) -> str:
        if n < 0:
            return self._name(
                term, self._term(1 / base ** Num(-n)), ("power_negative", base, str(-n))
            )
        if n == 0 or n % 2 or not is_op(base, "norm", "abs"):
            return f"(Pow {self._term(base)} {n})"
        (inner,) = base.args
        if inner.sort == VEC and n == 2:
            return f"(Norm2 {self._term(inner)})"
        square = Op("dot", inner, inner) if inner.sort == VEC else inner * inner
        return self._name(
            term, self._term(square ** (n // 2)), (f"power_{base.name}", inner, str(n // 2))
        )

    def _polynomial(self, polynomial: fmpq_mpoly) -> Term:
        products = (
            [
                Num(as_fraction(c)),
                *(p for p, n in zip(self._lift.parameters, powers, strict=False) for _ in range(n)),
            ]
            for powers, c in polynomial.terms()
        )
        return reduce(add, (reduce(mul, factors) for factors in products))

    def _quotient(self, above: fmpq_mpoly, below: fmpq_mpoly) -> str:
        """Of two polynomials in the parameters, with an atom for the inverse of each factor."""
        (scale, factors), (divisor, divisors) = above.factor(), below.factor()
        powers = [(self._term(self._polynomial(f)), n) for f, n in factors]
        powers += [(self._inverse(f), n) for f, n in divisors]
        items = [base if n == 1 else f"(Pow {base} {n})" for base, n in powers]
        return _nested("Mul", [self._term(Num(as_fraction(scale / divisor))), *items])

    def _inverse(self, factor: fmpq_mpoly) -> str:
        if str(factor) not in self._inverses:
            value, signed = next(n for n in self._nonzero if (n[0].numerator % factor).is_zero())
            cofactor = self._quotient(value.numerator / factor, value.denominator)
            inverse = 1 / self._polynomial(factor)
            step = (
                f"Invert {self._index(inverse)} {self._term(inverse.args[1])} {cofactor} {signed}"
            )
            self._steps[step] = ("eq_refl", inverse)
            self._inverses[str(factor)] = self._atom(inverse)
        return self._inverses[str(factor)]
