"""What a claim about an algorithm means in the total logic.

A sequence is a function of its indices, and a random one also of the outcome ω, whose law is P.
`past(t)(ω)` is the law of the outcome given all that is drawn before the stamp t. The outcomes on
which an assumption fails form a null set and are discarded, so "almost surely" becomes "for all ω".

A `let` holds wherever its right side is defined, and a hidden predicate says where that is. So a
step that divides by zero makes the conclusion undefined, and never the assumptions false.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.kernel.definedness import defined, holds
from verify.kernel.normal import normal
from verify.logic.claims import Claim
from verify.logic.errors import InputError
from verify.logic.ordering import require_well_formed
from verify.logic.programs import Line, Loop, Program, arity, lines_of, spine, stem, within
from verify.logic.sorts import BOOL, REAL, VEC, Dist, Fun, Space
from verify.logic.substitution import apply, fresh, substitute
from verify.logic.terms import Lam, Num, Op, Term, Var, conjuncts, is_op, rebuild, subterms
from verify.logic.vocabulary.algorithms import LOOPS, checked
from verify.logic.vocabulary.analysis import summation
from verify.logic.vocabulary.arithmetic import between, norm
from verify.logic.vocabulary.functions import CHOICES, convex, property_of
from verify.logic.vocabulary.logic import all_of, any_of, forall, implies
from verify.logic.vocabulary.probability import E, borel, integrable, known, refines

OUTCOMES = Space("Ω")
OUTCOME, LAW = Var("ω", OUTCOMES), Var("ℙ", Dist(OUTCOMES))
PAST, DEFINED = "the past", " is defined"


def meaning(claim: Claim, program: Program) -> Claim:
    """A claim whose formulas already include their conditions for being defined."""
    require_well_formed(program)
    binders = (part for part in subterms(*claim.assumptions, claim.conclusion) if type(part) is Lam)
    if not set(claim.variables).isdisjoint(binder.args[0] for binder in binders):
        raise InputError("a declared variable is also bound; give the bound one another name")
    reading = Reading(claim, program)
    assumed = [formula for line in program.lines for formula in reading.line(line)]
    goals = [reading.statement(line) for line in lines_of(claim.conclusion)]
    lets = tuple(
        (name, _erased(reading.term(term))) for name, term in claim.lets if is_op(term, *CHOICES)
    )
    assumed += [*reading.choices, *reading.conditioning()]
    variables = (*(reading.variable(v) for v in claim.variables), *reading.hidden.values())
    return Claim(variables, tuple(map(_erased, assumed)), _erased(all_of(*goals)), lets)


def _erased(term: Term) -> Term:
    """Without the symbols that only say where a term is defined."""
    for part in subterms(term, skip=lambda part: "erased" in part.memo):
        args = tuple([arg.memo["erased"] for arg in part.args])
        if is_op(part, "checked", "total"):
            part.memo["erased"] = args[1] if part.name == "checked" else summation(*args)
        else:
            part.memo["erased"] = rebuild(part, args)
    result: Term = term.memo["erased"]
    return result


def surely(formula: Term) -> Term:
    return forall(OUTCOME, formula) if OUTCOME in formula.free else formula


def _before(first: Sequence[Term], second: Sequence[Term]) -> Term:
    a, b = first[0], second[0]
    return a < b if len(first) == 1 else (a < b) | ((a == b) & _before(first[1:], second[1:]))


class Reading:
    """Translates the terms and lines of one claim, and gathers what they leave unnamed."""

    def __init__(self, claim: Claim, program: Program) -> None:
        self._program, self._declared = program, frozenset(claim.variables)
        self._done: dict[Term, Term] = {}
        self._times = [Var(f"time {k}", REAL) for k in range(program.width)]
        self._past = Var(PAST, Fun(*[REAL] * program.width, OUTCOMES, Dist(OUTCOMES)))
        self.hidden: dict[object, Var] = {LAW: LAW, PAST: self._past} if program.draws else {}
        self.choices: list[Term] = []

    def variable(self, variable: Var) -> Var:
        if not self._program.sources(variable):
            return variable
        value = variable(*self._times[:1] * arity(variable)).sort
        return Var(variable.name, Fun(*[REAL] * arity(variable), OUTCOMES, value))

    def conditioning(self) -> Iterator[Term]:
        """Conditioning on more of the past, and averaging again, changes no law."""
        if self._program.draws:
            later = [Var(f"later {t.name}", REAL) for t in self._times]
            yield forall(self._times, refines(LAW, self._past(*self._times)))
            again = refines(self._past(*self._times, OUTCOME), self._past(*later))
            yield forall([*self._times, *later, OUTCOME], again, where=~_before(later, self._times))

    def statement(self, line: Line) -> Term:
        self._minimisers(line)
        return within(line.loops, surely(holds(self.term(line.formula))))

    def line(self, line: Line) -> Iterator[Term]:
        if line.kind == "assumes":
            yield self.statement(line)
            return
        self._minimisers(line)
        (variable, indices), program = spine(line.target), self._program
        if program.abbreviation(variable):
            return
        value, parts = self._value(variable, indices), list[Term]()
        flags = [self._flag(variable, indices)] if self._is_recursive(variable) else []
        if line.kind == "defines":
            formula = self.term(line.formula.args[1])
            gives = all_of(*flags, value == formula)
            parts.append(implies(all_of(*needs), gives) if (needs := defined(formula)) else gives)
        elif program.sources(variable) and not program.behind(line):
            parts.append(all_of(*flags, value == self._fixed(line)))
        else:
            parts += flags
        if line.kind == "draws":
            parts += self._draw(line, value)
        if OUTCOME in value.free:
            own = Lam(OUTCOME, value)
            is_known = known(self._past(*self._times), own)
            if program.behind(line):
                is_known = implies(_before(program.padded(line.stamp), self._times), is_known)
            parts += [borel(own), forall(self._times, is_known)]
        yield from (within(line.loops, surely(part)) for part in parts)

    def _draw(self, line: Line, value: Term) -> Iterator[Term]:
        law, own = self._past(*self._program.padded(line.stamp), OUTCOME), Lam(OUTCOME, value)
        other, phi = Var("ω'", OUTCOMES), Var("φ", Fun(REAL, REAL))
        properties = [self.term(has) for has in conjuncts(line.formula.args[1])]
        centre = next((has.args[0] for has in properties if has.name == "has_mean"), E(law, own))
        if self._program.is_independent(line):
            yield integrable(LAW, own, 2)
        for has in properties:
            yield from (condition for arg in has.args for condition in defined(arg))
            match has.name, has.args:
                case "has_mean", (mean,):
                    yield integrable(law, own, 1) & (E(law, own) == mean)
                case "has_variance" | "has_second_moment", (bound,):
                    drawn = apply(own, other)
                    spread = norm(drawn - centre if has.name == "has_variance" else drawn) ** 2
                    yield integrable(law, own, 2) & (E(law, Lam(other, spread)) <= bound)
                case "has_uniform", (low, high):
                    yield between(value, low, high)
                    average = summation(low, high, phi) / (high - low + 1)
                    yield forall(phi, E(law, Lam(OUTCOME, phi(value))) == average)
                case "has_bernoulli", (p,):
                    yield all_of(p >= 0, p <= 1, between(value, 0, 1))
                    average = p * phi(1) + (1 - p) * phi(0)
                    yield forall(phi, E(law, Lam(OUTCOME, phi(value))) == average)
                case _:
                    raise InputError(f"{has.name} is no property of a draw")

    def term(self, term: Term) -> Term:
        for part in subterms(term, skip=self._done.__contains__, into=self._program.is_plain):
            self._done[part] = self._translated(part)
        return self._done[term]

    def _translated(self, term: Term) -> Term:
        if element := self._program.element(term):
            return self._element(element[0], tuple(map(self.term, element[1])))
        match term:
            case Var() if term in self._program.pieces:
                raise InputError(f"{stem(term)} is a sequence, and needs all its indices")
            case Op("expect" | "expect_given", (inner, *step)):
                if OUTCOME not in (body := self.term(inner)).free:
                    return body
                if not step:
                    return E(LAW, Lam(OUTCOME, body))
                if OUTCOME in (k := self.term(step[0])).free:
                    raise InputError("the step after given cannot be random")
                stamp = self._program.padded([Num(self._program.block_of(inner)), k])
                return E(self._past(*stamp, OUTCOME), Lam(OUTCOME, body))
            case Op(name, _) if name in LOOPS:
                loop, body = Loop.opened(Op(name, *map(self.term, term.args)))
                return within([loop], body)
            case Op(name, args) if name in CHOICES and self._varies(term):
                written = Op(name, *map(self.term, args))
                return checked(all_of(*map(_erased, defined(written))), self._selection(term))
        return rebuild(term, tuple(map(self.term, term.args)))

    def _element(self, variable: Var, indices: tuple[Term, ...]) -> Term:
        program, pieces = self._program, self._program.pieces[variable]
        if line := program.abbreviation(variable):
            value = substitute(self.term(line.formula.args[1]), line.step_for(indices)[0])
            return _provided(line.gives(indices), value)
        for piece in pieces if program.sources(variable) else ():
            pairs = zip(indices, spine(piece.target)[1], strict=True)
            is_it = not piece.loops and all(normal(a) is normal(b) for a, b in pairs)
            if is_it and piece.kind == "declares":
                return self._fixed(piece)
        if self._is_recursive(variable):
            return checked(self._flag(variable, indices), self._value(variable, indices))
        given = any_of(*(piece.gives(indices) for piece in pieces))
        return checked(given, self._value(variable, indices))

    def _is_recursive(self, variable: Term) -> bool:
        return any(piece.kind == "defines" for piece in self._program.pieces[variable])

    def _arguments(self, variable: Term, indices: Sequence[Term]) -> list[Term]:
        return [*indices, *([OUTCOME] if self._program.sources(variable) else [])]

    def _value(self, variable: Term, indices: Sequence[Term]) -> Term:
        own = self.variable(Var(variable.name, variable.sort))
        return own(*self._arguments(variable, indices))

    def _flag(self, variable: Term, indices: Sequence[Term]) -> Term:
        arguments = self._arguments(variable, indices)
        sort = Fun(*(argument.sort for argument in arguments), BOOL)
        return self.hidden.setdefault(variable, Var(variable.name + DEFINED, sort))(*arguments)

    def _fixed(self, piece: Line) -> Term:
        """What is declared before the draws, in a sequence that is random elsewhere."""
        indices = [loop.index for loop in piece.loops]
        variable, written = spine(piece.target)
        shown = (str(k.value) if isinstance(k, Num) else "·" for k in map(normal, written))
        name = f"{stem(variable)}[{', '.join(shown)}]"
        own = fresh(name, Fun(*[REAL] * len(indices), piece.target.sort), self.hidden.values())
        return self.hidden.setdefault(piece, own)(*indices)

    def _varies(self, choice: Term) -> bool:
        """Whether a choice is one of a sequence of choices."""
        if choice.name == "subgrad" and not choice.free.isdisjoint(self._program.pieces):
            return True
        return bool(choice.free - self._declared or self._program.sources(choice))

    def _selection(self, choice: Term) -> Term:
        """One hidden function serves the choices that are written alike but for their indices."""
        values: list[Term] = []

        def hole(value: Term) -> Var:
            values.append(value)
            return Var(f"index {len(values)}", value.sort)

        def shape(term: Term, inside: frozenset[Var]) -> Term:
            if (element := self._program.element(term)) and term.free.isdisjoint(inside):
                return element[0](*map(hole, element[1]))
            if term.free <= self._declared | inside and term.free.isdisjoint(self._program.pieces):
                return term
            if isinstance(term, Var) and term not in self._declared | inside:
                return hole(term)
            inside |= {term.variable} if isinstance(term, Lam) else set()
            return rebuild(term, tuple([shape(arg, inside) for arg in term.args]))

        key = shape(choice, frozenset())
        holes = [Var(f"index {k}", value.sort) for k, value in enumerate(values, start=1)]
        outcome = [OUTCOME] if self._program.sources(key) else []
        if key not in self.hidden:
            name = f"{choice.name}@{key.digest:x}"
            name += f"[{',' * (len(holes) - 1)}]" if holes else ""
            sort = Fun(*(v.sort for v in (*holes, *outcome)), VEC)
            self.hidden[key] = fresh(name, sort, self.hidden.values())
            self._select(key, holes, self.hidden[key](*holes, *outcome))
        return self.hidden[key](*map(self.term, values), *outcome)

    def _select(self, key: Term, holes: list[Var], value: Term) -> None:
        parts = [_erased(self.term(arg)) for arg in key.args]
        if key.name == "subgrad":
            supports = implies(convex(parts[0]), property_of(key.name, parts, value))
            self.choices.append(forall(holes, surely(supports)))
        if OUTCOME in value.free:  # measurable, and made without a look at later draws
            past, own = self._past(*self._times), Lam(OUTCOME, value)
            given = all_of(*(known(past, Lam(OUTCOME, p)) for p in parts if OUTCOME in p.free))
            self.choices.append(forall(holes, borel(own)))
            self.choices.append(forall([*holes, *self._times], known(past, own), where=given))

    def _minimisers(self, line: Line) -> None:
        """To use a minimiser in a line assumes that one exists at each of the line's steps."""
        for part in subterms(line.formula):
            if is_op(part, *CHOICES) and part.name != "subgrad" and self._varies(part):
                if not part.free <= self._declared | {loop.index for loop in line.loops}:
                    cause = "a minimiser cannot depend on the variable of a sum or a for all"
                    raise InputError(f"{cause}; name it with let")
                chosen = self.term(part)
                minimal = property_of(part.name, [*map(self.term, part.args)], chosen)
                self.choices.append(within(line.loops, surely(implies(chosen.args[0], minimal))))


def _provided(condition: Term, value: Term) -> Term:
    """A function that is written out stays so: it has to be defined only where it is used."""
    if not isinstance(value, Lam):
        return checked(condition, value)
    bound = fresh(value.variable.name, value.variable.sort, condition.free | value.free)
    return Lam(bound, _provided(condition, apply(value, bound)))
