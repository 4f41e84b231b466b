"""What is known at one point of a proof, and the routine ways to get a goal from it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

from verify.deadline import Deadline
from verify.kernel import theorem as kernel
from verify.kernel.facts import Fact
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.affine import affine, contradictory, tidy
from verify.logic.ordering import nonnegative_by
from verify.logic.programs import Line, Program, spine
from verify.logic.sorts import REAL, Sort
from verify.logic.substitution import apply, fresh, replaced, substitute
from verify.logic.terms import Lam, Num, Op, Term, TermLike, Var, conjuncts, is_op, subterms
from verify.logic.vocabulary.arithmetic import between
from verify.logic.vocabulary.logic import all_of
from verify.prove.ground import SIDE_STEPS, Effort, prove_from
from verify.prove.rules import by_logic, detach, for_all, instance, show_each
from verify.prove.theorems.elements import is_flag, is_plain
from verify.prove.theorems.rules import Rule, match, rules_of
from verify.prove.walks import is_closed
from verify.store import lemmas

Tactic: TypeAlias = "Callable[[Scope, Term], Theorem | None]"
Equations: TypeAlias = Callable[[Term], Theorem | None]

# Side conditions recurse on the shape of a term, so this bounds only rules that loop.
MAX_DEPTH = 60
# An element is defined if the one before it is, which from a symbolic index leads to no start.
MAX_DESCENT = 4


def lemma(source: str | Fact, *values: TermLike) -> Theorem:
    general = lemmas.theorem(lemmas.PREFIX + source) if isinstance(source, str) else source
    return instance(general, *values)


@dataclass(eq=False)
class Shared:
    """What all the scopes of one proof have in common. `routine` gets a goal without parts."""

    program: Program | None
    deadline: Deadline
    routine: Tactic
    expected: Callable[[Scope, Term, Equations], Theorem | None]  # works out a vector's mean
    notes: list[str]
    declared: frozenset[Var]
    conclusion: Term

    # The assumed lines that serve as definitions, and the sequences that only name a formula.
    updates: dict[str, Line] = field(default_factory=dict)
    names: frozenset[str] = frozenset()
    shown: defaultdict[Term, list[Theorem]] = field(default_factory=lambda: defaultdict(list))
    under_way: list[Term] = field(default_factory=list)
    # The sums whose sign is being sought, and those for which none was found.
    signing: set[Term] = field(default_factory=set)
    unsigned: set[Term] = field(default_factory=set)


class Scope:
    def __init__(self, shared: Shared, parent: Scope | None = None) -> None:
        self.shared = shared
        self.facts: dict[Term, Theorem] = dict(parent.facts) if parent else {}
        self.rules: list[Rule] = list(parent.rules) if parent else []
        self.hypotheses: frozenset[Term] = parent.hypotheses if parent else frozenset()
        self.variables: frozenset[Var] = parent.variables if parent else frozenset()
        self._failed: set[Term] = set()
        self.given: frozenset[Term] = (
            frozenset(parent.given or parent.facts) if parent else frozenset()
        )

    @property
    def deadline(self) -> Deadline:
        return self.shared.deadline

    def plus(self, *theorems: Theorem) -> Scope:
        inner = Scope(self.shared, self)
        for theorem in theorems:
            inner.learn(theorem)
        return inner

    def assuming(self, *formulas: Term) -> Scope:
        return self.plus(*map(kernel.assume, formulas))

    def learn(self, theorem: Theorem, *, is_lemma: bool = False) -> None:
        self.hypotheses |= theorem.hypotheses
        self.variables = self.variables.union(
            theorem.conclusion.free, *(h.free for h in theorem.hypotheses)
        )
        self._failed = set()
        for rule in rules_of(theorem, is_lemma=is_lemma):
            if rule.holes or rule.guards or rule.is_definition:
                self.rules += [] if rule.is_idle else [rule]
            elif fact := rule.at({}, self.side):
                self._add(fact)
                self._add(self.tidied(fact))
        for part in conjuncts(theorem.conclusion):
            if is_op(part, "forall", "implies"):
                self.note(by_logic(part, theorem))

    def _add(self, fact: Theorem) -> None:
        self.facts[fact.conclusion] = fact
        for cached in ("integers", "plain", "_rows"):
            vars(self).pop(cached, None)

    def note(self, theorem: Theorem) -> Theorem:
        """Have a theorem at hand for when it is asked for, and for nothing else."""
        for part in {theorem.conclusion, *conjuncts(theorem.conclusion)}:
            self.shared.shown[part].append(by_logic(part, theorem))
            self._failed.discard(part)
        return theorem

    def lookup(self, formula: Term) -> Theorem | None:
        usable = (t for t in self.shared.shown.get(formula, ()) if t.hypotheses <= self.hypotheses)
        return self.facts.get(formula) or next(usable, None)

    def fresh(self, name: str, sort: Sort, *terms: Term) -> Var:
        return fresh(name, sort, self.variables.union(*(term.free for term in terms)))

    def fixing(self, name: str, sort: Sort, *terms: Term) -> tuple[Scope, Var]:
        inner, variable = self.plus(), self.fresh(name, sort, *terms)
        inner.variables |= {variable}
        return inner, variable

    def at_an_index(self, *parts: Term) -> tuple[Scope, Var, Term]:
        """With an arbitrary index between the first two parts, and the guard that says so."""
        inner, j = self.fixing("j", REAL, *parts)
        inner.learn(kernel.assume(inside := normal(between(j, *parts[:2]))))
        return inner, j, inside

    def deduced(
        self, rule: Rule, deduce: Callable[[Scope, Theorem], Theorem | None]
    ) -> Theorem | None:
        """What follows from the conclusion of a rule, wherever that holds."""
        names = {hole: self.fresh(f"k{n}", hole.sort) for n, hole in enumerate(rule.holes)}
        inner = self.assuming(guard := normal(substitute(all_of(*rule.guards), names)))
        fact = rule.at(names, inner.side)
        found = fact and deduce(inner, fact)
        return found and for_all(found, *names.values(), guard)

    # Taking a goal apart

    def show(self, goal: Term, close: Tactic) -> Theorem | None:
        """`close` gets each part that has no parts."""
        goal = normal(goal)
        if (found := self.lookup(goal)) or self.deadline.passed:
            return found
        match goal:
            case Op("and" | "true", _):
                proved = show_each(conjuncts(goal), lambda part: self.show(part, close))
                found = None if proved is None else by_logic(goal, *proved)
            case Op("implies", (premise, conclusion)):
                found = self.assuming(premise).show(conclusion, close)
                found = found and kernel.discharge(premise, found)
            case Op("forall", (predicate,)):
                sort = predicate.sort.parts[0]
                inner, x = self.fixing({"Real": "k", "Vec": "u"}.get(sort.kind, "ω"), sort, goal)
                found = inner.show(apply(predicate, x), close)
                found = found and kernel.generalise(x, found)
            case _:
                found = self.by_rewriting(
                    goal, self.tidy, lambda tidied: self.lookup(tidied) or close(self, tidied)
                )
        if found:
            self.shared.shown[goal].append(found)
        return found

    def side(self, goal: Term) -> Theorem | None:
        """A goal that should need no idea."""
        goal, under_way = normal(goal), self.shared.under_way
        if found := self.lookup(goal):
            return found
        if goal in self._failed or _loops(goal, under_way):
            return None
        under_way.append(goal)
        try:
            found = self.show(goal, self.shared.routine)
        finally:
            under_way.pop()
        if found is None:
            self._failed.add(goal)
        return found

    def use(
        self, source: str | Fact, *values: TermLike, given: Iterable[Theorem] = ()
    ) -> Theorem | None:
        """A lemma's conclusion, if its premises are `given` or routine."""
        theorem = lemma(source, *values)
        if not is_op(theorem.conclusion, "implies"):
            return theorem
        known = {part: t for t in given for part in conjuncts(t.conclusion)}
        shown = show_each(
            conjuncts(theorem.conclusion.args[0]), lambda g: known.get(g) or self.side(g)
        )
        return None if shown is None else detach(theorem, *shown)

    def follow(
        self, source: str | Fact, fact: Theorem, *values: TermLike, given: Iterable[Theorem] = ()
    ) -> Theorem | None:
        """As `use`, for a lemma whose first values are the arguments of its premise `fact`."""
        return self.use(source, *fact.conclusion.args, *values, given=[fact, *given])

    def bounds(self, term: Term, *, side: int = 0) -> Iterator[Theorem]:
        """The instances of the rules that have the term on this side of a `<=`."""
        for fact in self.instances(
            lambda rule: rule.conclusion.args[side] if is_op(rule.conclusion, "le") else None, term
        ):
            yield from [fact] if fact.conclusion.args[side] is term else []

    def instances(self, pattern_of: Callable[[Rule], Term | None], term: Term) -> Iterator[Theorem]:
        """The conclusions of the rules whose pattern fits the term."""
        for rule in reversed(self.rules):
            pattern = pattern_of(rule)
            if (
                pattern is not None
                and (binding := match(pattern, term, rule.holes, {})) is not None
            ) and (theorem := rule.at(binding, self.side)):
                yield self.tidied(theorem)

    def by_rule(self, goal: Term) -> Theorem | None:
        head = spine(goal)[0].name

        def conclusion(rule: Rule) -> Term | None:
            return rule.conclusion if spine(rule.conclusion)[0].name == head else None

        return next((t for t in self.instances(conclusion, goal) if t.conclusion is goal), None)

    # Numbers and indices

    @cached_property
    def plain(self) -> list[Theorem]:
        return [theorem for formula, theorem in self.facts.items() if is_plain(formula)]

    @cached_property
    def integers(self) -> frozenset[Term]:
        return frozenset(
            f.args[0] for f in self.facts if is_op(f, "integer") and not f.args[0].args
        )

    def is_index(self, term: Term) -> bool:
        return term.sort == REAL and all(p in self.integers or p is Num(1) for p in affine(term))

    def excludes(self, *formulas: Term) -> bool:
        """Whether the comparisons of indices contradict what is known. This proves nothing."""
        return contradictory([*self._rows, *self._rows_of(map(normal, formulas))])

    @cached_property
    def _rows(self) -> list[Term]:
        return [*self._rows_of(self.facts)]

    def _rows_of(self, formulas: Iterable[Term]) -> Iterator[Term]:
        for formula in formulas:
            if is_op(formula, "not") and is_op(denied := formula.args[0], "le", "lt"):
                formula = Op("gt" if denied.name == "le" else "ge", *denied.args)
            if all(map(self.is_index, formula.args)):
                yield from nonnegative_by(formula)

    def arithmetic(
        self, goal: Term, facts: Iterable[Theorem] = (), effort: Effort = "quick"
    ) -> Theorem | None:
        """From these facts, and those about the numbers in them."""
        facts = list(facts)
        used = goal.free.union(*(fact.conclusion.free for fact in facts))
        near = [t for t in self.plain if not t.conclusion.free.isdisjoint(used)]
        used = used.union(*(t.conclusion.free for t in near))
        facts += [t for t in self.plain if t.conclusion.free <= used]
        return prove_from(facts, goal, self.deadline.within(SIDE_STEPS), effort=effort)

    def tidy(self, term: Term) -> Theorem | None:
        if not (is_op(term, "add", "sub", "neg", "mul") and self.is_index(term)):
            return None
        same = normal(tidy(term))
        return None if same is term else self.identity(term == same)

    def identity(self, equation: Term) -> Theorem | None:
        found = self.lookup(equation := normal(equation)) or self.arithmetic(equation)
        return found and self.note(found)

    # Rewriting

    def converted(self, term: Term, equations: Equations) -> Theorem | None:
        """`term == …`, with the equations used from the outside in. None if none applies."""
        chain, now = None, term
        while not self.deadline.passed and (equation := _first(now, equations)):
            old, new = equation.conclusion.args
            hole = fresh("hole", old.sort, now.free | new.free)
            rule = lemma("steps.rewriting", term, Lam(hole, replaced(now, {old: hole})), old, new)
            chain = detach(rule, equation, *([chain] if chain else []))
            now = chain.conclusion.args[1]
        return chain

    def written(self, term: Term, equations: Equations) -> tuple[Term, list[Theorem]]:
        """What the equations make of a term, and the proof of that if it has changed."""
        same = self.converted(term, equations)
        return (same.conclusion.args[1], [same]) if same else (term, [])

    def rewritten(self, theorem: Theorem, equations: Equations) -> Theorem:
        if (same := self.converted(theorem.conclusion, equations)) is None:
            return theorem
        return detach(lemma("steps.forth", *same.conclusion.args), same, theorem)

    def tidied(self, theorem: Theorem) -> Theorem:
        return self.rewritten(theorem, self.tidy)

    def by_rewriting(
        self, goal: Term, equations: Equations, show: Callable[[Term], Theorem | None]
    ) -> Theorem | None:
        if (same := self.converted(goal, equations)) is None:
            return show(goal)
        found = show(same.conclusion.args[1])
        return found and detach(lemma("steps.back", *same.conclusion.args), same, found)

    def by_cases(self, goal: Term, index: Term, value: Term, close: Tactic) -> Theorem | None:
        """An index that is at least the value is equal to it, or else greater."""
        at_most = normal(index <= value)
        inner = self.assuming(at_most)
        if (equal := inner.arithmetic(index == value)) is None:
            return None
        first = inner.by_rewriting(goal, {index: equal}.get, lambda at: inner.show(at, close))
        above = normal(value + 1 <= index)
        second = first and self.assuming(above).show(goal, close)
        if not (first and second and (either := self.arithmetic(at_most | above))):
            return None
        cases = kernel.discharge(at_most, first), kernel.discharge(above, second)
        return by_logic(goal, either, *cases)


def _loops(goal: Term, under_way: list[Term]) -> bool:
    head, indices = spine(goal)
    is_symbolic = is_flag(goal) and any(index.free for index in indices)
    if is_symbolic and sum(spine(other)[0] is head for other in under_way) >= MAX_DESCENT:
        return True
    return len(under_way) > MAX_DEPTH or any(goal is other for other in under_way)


def _first(root: Term, equations: Equations) -> Theorem | None:
    outermost_first = reversed(list(subterms(root)))
    closed = (
        term for term in outermost_first if (term.args or type(term) is Var) and is_closed(term)
    )
    return next(filter(None, map(equations, closed)), None)
