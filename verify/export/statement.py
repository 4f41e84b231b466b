"""A claim as its theorem states it: as written, with the conditions for being defined in sight.

It is read from the claim and not from the kernel's obligation, from which Coq has to derive it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import cast

from verify.export import points
from verify.export.bridge import bridged, follows, peeled, with_names
from verify.export.limits import Uncovered
from verify.export.numerals import converted
from verify.kernel.algorithms import DEFINED, Reading
from verify.kernel.definedness import defined, of_arguments
from verify.kernel.normal import normal
from verify.kernel.obligation import choices, obligation
from verify.kernel.theorem import Theorem, assume, generalise, specialise
from verify.logic.claims import Claim
from verify.logic.classes import CLASSES
from verify.logic.programs import Element, Line, Loop, lines_of, program_of, spine, stem, within
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import fresh, reduced, replaced
from verify.logic.symbols import domains
from verify.logic.terms import App, Lam, Op, Term, Var, conjuncts, is_op, rebuild, subterms
from verify.logic.vocabulary.algorithms import LOOPS
from verify.logic.vocabulary.analysis import summation
from verify.logic.vocabulary.functions import CHOICES, convex, property_of
from verify.logic.vocabulary.logic import TRUE, all_of, forall, implies

# Coq writes a `let` out, and each step of a method doubles a term. Past this many symbols, a `let`
# is stated as a variable with an equation.
LARGEST_WITH_LETS = 20_000
LARGEST = 1_000_000

_CONVEX = [name for name, record in CLASSES.items() if record.is_convex]
_COMPOUND = ("and", "or", "not", "implies", "forall", "exists")


class Statement:
    """For all `variables`, the `hypotheses` give the `conclusion`.

    `lets` name subterms, and `conditions` are the parts that say where the others are defined.
    """

    def __init__(self, claim: Claim) -> None:
        self._program = program = program_of(claim)
        self._reading = Reading(claim, program) if program else None
        self._chosen, self._obligation = choices(claim), obligation(claim)
        every = self._obligation.variables
        self._flags: dict[Term, Term] = {v: _always(v) for v in every if v.name.endswith(DEFINED)}
        self._inlined: dict[Term, Term] = {}
        self.lets: dict[Term, str] = {}
        self.conditions: set[Term] = set()
        self.hypotheses: list[Term] = []

        lines = program.lines if program else [Line((), (), a) for a in claim.assumptions]
        for line in lines:
            self._assume(self._line(line))
        goals = [self._stated(line, assumed=False) for line in lines_of(claim.conclusion)]
        self.conclusion = all_of(*dict.fromkeys(part for goal in goals for part in conjuncts(goal)))
        for formula in self._about_choices([*lines, *lines_of(claim.conclusion)]):
            self._assume(self._unguarded(formula))

        for owner in list(points.owners(self._body)):
            if owner.free <= set(every):
                self._assume(points.defining(owner))

        self.variables = [variable for variable in every if variable in self._body.free]
        for name, term in claim.lets:
            if term.free and term.free <= set(claim.variables):
                self.lets.setdefault(self._written(term), name)
        declared = set(self.variables)
        self.lets = {t: name for t, name in self.lets.items() if t.args and t.free <= declared}
        self._in_full, self._equations = (self.hypotheses, self.conclusion), 0
        if _size(self._body) > LARGEST_WITH_LETS:
            self._name_by_equations(every)
        if _size(self._body) > LARGEST:
            raise Uncovered(f"it has over {LARGEST:,} symbols; name its repeated parts with let")

    @property
    def formula(self) -> Term:
        return forall(self.variables, self._body)

    @property
    def _body(self) -> Term:
        return _chain(self.hypotheses, self.conclusion)

    def theorem(self, of_obligation: Theorem) -> Theorem:
        (variables, opened), every = peeled(of_obligation), self._obligation.variables
        if [*map(id, variables)] != [*map(id, every)]:
            opened = specialise(of_obligation, *every) if every else of_obligation
        for flag, always in self._flags.items():
            opened = specialise(generalise(cast("Var", flag), opened), always)
        theorem = bridged(opened, *self._in_full)
        if count := self._equations:
            rest = _chain(self.hypotheses[count:], self.conclusion)
            theorem = with_names(theorem, rest, self.hypotheses[:count])
        for variable in reversed(self.variables):
            theorem = generalise(variable, theorem)
        return theorem

    def require_bridge(self) -> None:
        """Raise what `theorem` would, with no proof of the obligation at hand."""
        opened = implies(all_of(*self._obligation.assumptions), self._obligation.conclusion)
        bridged(assume(replaced(opened, self._flags)), *self._in_full)

    def _name_by_equations(self, taken: Sequence[Var]) -> None:
        names: dict[Term, Term] = {}
        parts, equations = list(subterms(self._body)), []
        taken = [*taken, *(part.variable for part in parts if isinstance(part, Lam))]
        for term in (term for term in parts if term in self.lets and term.sort in (REAL, VEC)):
            self.variables.append(fresh(self.lets.pop(term), term.sort, [*taken, *self.variables]))
            equations.append(self.variables[-1] == replaced(term, names))
            names[term] = self.variables[-1]
        self.hypotheses = [*equations, *(replaced(formula, names) for formula in self.hypotheses)]
        self.conclusion, self._equations = replaced(self.conclusion, names), len(equations)
        self.conditions = {replaced(formula, names) for formula in self.conditions}
        self.lets = {replaced(term, names): name for term, name in self.lets.items()}

    def _assume(self, formula: Term) -> None:
        self.hypotheses += [p for p in conjuncts(formula) if p not in set(self.hypotheses)]

    def _line(self, line: Line) -> Term:
        """A `let` of a sequence holds where its right side is defined."""
        if line.kind == "assumes":
            return self._stated(line, assumed=True)
        if line.kind == "declares" or self._abbreviation(spine(line.target)[0]):
            return TRUE
        target, value = line.formula.args
        needs = self._open(defined(self._inline(value)), [loop.guard for loop in line.loops])
        equation = self._written(target) == self._written(value)
        return within(line.loops, implies(all_of(*needs), equation) if needs else equation)

    def _stated(self, line: Line, *, assumed: bool) -> Term:
        known = [loop.guard for loop in line.loops]
        return within(line.loops, self._guarded(line.formula, known, assumed, True))

    def _guarded(self, formula: Term, known: list[Term], assumed: bool, surely: bool) -> Term:
        """The formula is defined and true or, if not `surely`, true where it is defined.

        An assumption also needs each element to lie in the range of its sequence.
        """
        read = self._read if assumed else self._inline
        match formula:
            case Op("and", parts) if surely:
                found: list[Term] = []
                for part in parts:
                    before = [*known, *found] if assumed else known
                    found += conjuncts(self._guarded(part, before, assumed, surely))
                return all_of(*dict.fromkeys(found))
            case Op("and" | "or" as name, parts):
                return Op(name, *(self._guarded(part, known, assumed, surely) for part in parts))
            case Op("not", (part,)) if is_op(reduced(part), *_COMPOUND):
                return ~self._guarded(part, known, assumed, not surely)
            case Op("implies", (premise, then)):
                premise = self._guarded(premise, known, assumed, not surely)
                return implies(premise, self._guarded(then, [*known, premise], assumed, surely))
            case Op("forall" | "exists" as name, (Lam(variable, body),)):
                outer = [fact for fact in known if variable not in fact.free]
                return Op(name, Lam(variable, self._guarded(body, outer, assumed, surely)))
            case Op(name) if name in LOOPS:
                loop, body = Loop.opened(formula)
                return self._guarded(within([loop], body), known, assumed, surely)
            case App(function, _) if isinstance(reduced(function), Lam):
                needs = self._open(of_arguments(read(formula)), known)
                written = self._guarded(reduced(formula), known, assumed, surely)
            case _:
                needs, written = self._open(defined(read(formula)), known), self._written(formula)
        self.conditions.update(needs)
        return all_of(*needs, written) if surely or not needs else implies(all_of(*needs), written)

    def _open(self, conditions: Iterable[Term], known: Sequence[Term]) -> list[Term]:
        """Those that do not follow by logic alone from what stands before them."""
        facts = [*self.hypotheses, *known]
        return [c for c in dict.fromkeys(map(self._total, conditions)) if not follows(c, facts)]

    def _about_choices(self, lines: Sequence[Line]) -> Iterable[Term]:
        """The defining property of each minimiser and subgradient, and of each sequence of them."""
        for choice, variable in self._chosen.items():
            fits = property_of(choice.name, [*map(self._total, choice.args)], variable)
            yield implies(convex(fits.args[0]), fits) if choice.name == "subgrad" else fits
        if self._reading:
            for line in lines:
                list(self._reading.line(line))
            yield from map(self._total, self._reading.choices)

    def _unguarded(self, formula: Term) -> Term:
        """That a choice is a subgradient if f is convex, without the if where f is assumed so."""
        match formula:
            case Op("forall", (Lam(variable, body),)):
                return forall(variable, self._unguarded(body))
            case Op("implies", (Op(convex.name, (f,)), fits)):
                classes = (h for h in self.hypotheses if is_op(h, *_CONVEX))
                return fits if any(normal(h.args[0]) is normal(f) for h in classes) else formula
        return formula

    def _abbreviation(self, variable: Term) -> Line | None:
        return self._program.abbreviation(variable) if self._program else None

    def _read(self, term: Term) -> Term:
        return self._reading.term(term) if self._reading else term

    def _total(self, term: Term) -> Term:
        """With a variable for each choice, and where every element counts as given."""
        return replaced(_without(term, "checked", "total"), {**self._flags, **self._chosen})

    def _written(self, term: Term) -> Term:
        return self._total(self._inline(term))

    def _inline(self, term: Term) -> Term:
        """A sequence that only abbreviates becomes a function with a name."""
        if program := self._program:
            for part in subterms(term, skip=self._inlined.__contains__):
                self._inlined[part] = self._with_inlined_parts(part, program.element(part))
        return self._inlined.get(term, term)

    def _with_inlined_parts(self, term: Term, element: Element | None) -> Term:
        line = element and self._abbreviation(element[0])
        indices = spine(line.target)[1] if line else ()
        if element and line and set(indices) == {loop.index for loop in line.loops}:
            function = self._inline(line.formula.args[1])
            for index in reversed(indices):
                function = Lam(cast("Var", index), function)
            self.lets.setdefault(self._total(function), stem(element[0]))
            return function(*map(self._inline, element[1]))
        if line or is_op(term, *CHOICES):
            return _without(self._read(term), "checked")
        return rebuild(term, tuple(self._inlined[arg] for arg in term.args))


def _chain(hypotheses: Sequence[Term], conclusion: Term) -> Term:
    for hypothesis in reversed(hypotheses):
        conclusion = implies(hypothesis, conclusion)
    return conclusion


def _size(term: Term) -> int:
    sizes: dict[Term, int] = {}
    for part in subterms(converted(term)):
        sizes[part] = 1 + sum(sizes[arg] for arg in part.args)
    return sizes[converted(term)]


def _always(flag: Var) -> Term:
    value = TRUE
    for sort in reversed(domains(flag.sort)):
        value = Lam(Var("index", sort), value)
    return value


def _without(term: Term, *marks: str) -> Term:
    """Without the marks of where an element or a sum is defined, and with ranges written out."""
    done: dict[Term, Term] = {}
    for part in subterms(term):
        args = tuple(done[arg] for arg in part.args)
        if is_op(part, *marks):
            done[part] = args[1] if part.name == "checked" else summation(*args)
        elif isinstance(part, App) and isinstance(args[0], Lam) and is_op(args[0].body, "between"):
            done[part] = reduced(App(*args))
        else:
            done[part] = rebuild(part, args)
    return done[term]
