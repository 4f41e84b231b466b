"""Closing a goal that cannot be taken apart further."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from verify.kernel import theorem as kernel
from verify.kernel.facts import logic
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.sorts import BOOL, REAL, VEC
from verify.logic.substitution import apply
from verify.logic.symbols import Argument, Symbol
from verify.logic.terms import Op, Term, Var, conjuncts, is_op, subterms
from verify.logic.vocabulary.logic import all_of, implies
from verify.models.fingerprints import fingerprint
from verify.prove import strategies
from verify.prove.goal import Goal
from verify.prove.ground import SIDE_STEPS, prove_from
from verify.prove.rules import by_logic, detach, instance
from verify.prove.tactics.auto import Decomposition, Stuck, automatic
from verify.prove.tactics.general import Form, General
from verify.prove.tactics.knowledge import Knowledge
from verify.prove.tactics.matching import Binding, match
from verify.prove.tactics.pool import Pool, atoms, completions, is_atom
from verify.prove.tactics.rewriting import lookalikes, rewritten

# Automatic rules follow the shape of a term inwards; these bounds stop those that loop.
MAX_ROUNDS = 12
MAX_TERMS = 1500
# The arithmetic search compares the arguments of these by itself.
ELEMENTARY = ("dot", "norm", "abs", "sqrt", "pow", "exp", "log", "min", "max", "integer")


class Tactic(Decomposition):
    def close(self, goal: Term, known: Knowledge) -> Theorem:
        return Leaf(self, goal, known).close()


class Leaf:
    """`focus` is what the step was told to use and what follows from it; `pool` has its terms."""

    def __init__(self, tactic: Decomposition, goal: Term, known: Knowledge) -> None:
        self.tactic, self.goal, self.outer = tactic, goal, known
        self.known = known.plus()
        self.known.variables |= goal.free
        self.focus: dict[Term, None] = {}
        self.pool = Pool(goal)
        self.remarks: list[tuple[str, Term]] = []
        self._done: set[tuple[object, ...]] = set()
        self._waiting: list[tuple[Theorem, General]] = []
        self._used: set[General] = set()
        self._asked: list[General] = []  # the quantified parts of what the step was told to use

    def close(self) -> Theorem:
        found = self._thoroughly() if self.tactic.thorough else self._quickly()
        if found is None:
            # Fermat's rule asks at every gradient whether the point is a minimiser.
            telling = [goal for goal in self.tactic.dead_ends if not is_op(goal, "minimises")]
            dead_ends = [("could not show", goal) for goal in telling[-6:]]
            raise Stuck(self.goal, [*self.remarks[-8:], *dead_ends])
        return found

    def _quickly(self) -> Theorem | None:
        """Side conditions are many, so each gets only the work that its shape calls for."""
        is_predicate = is_atom(self.goal) and not is_op(self.goal, "integer")
        if is_predicate:
            if found := self._predicate(self.outer):
                return found
            for general in self.outer.general:
                self._instantiate(general, asked=False)
            if found := self._directly():
                return found
            if not self._has_twin():
                return None
        if atoms(self.goal):
            self._gather()
        time = self.tactic.deadline.within(SIDE_STEPS)
        return self._directly() or prove_from(self._related(), self.goal, time, effort="quick")

    def _thoroughly(self) -> Theorem | None:
        self._gather()
        if found := self._directly():
            return found
        goal = Goal(self.goal, self._everything, named=self._related())
        return strategies.prove(goal, self.tactic.deadline)

    def _everything(self) -> list[Theorem]:
        """What follows once all that is known is in the pool. That may be the goal itself."""
        self.pool.add(*self._ground())
        self._gather()
        found = self._directly()
        return [found] if found else [self.known.facts[fact] for fact in self._ground()]

    def _directly(self) -> Theorem | None:
        if found := self.known.lookup(self.goal):
            return found
        if is_op(self.goal, "exists"):
            return self._exhibit()
        learned = len(self.known.facts) > len(self.outer.facts)
        if is_atom(self.goal) and (self.tactic.thorough or learned):
            return self._predicate(self.known)
        return None

    def _predicate(self, known: Knowledge) -> Theorem | None:
        if found := self.tactic.backwards(self.goal, known):
            return found
        for fact, theorem in tuple(known.facts.items()):
            equivalent = is_op(fact, "eq") and fact.args[0] is self.goal
            if equivalent and (found := self.tactic.side_condition(fact.args[1], known)):
                return by_logic(self.goal, theorem, found)
        return None

    def _has_twin(self) -> bool:
        """Whether the predicate might follow by congruence, or from a guarded fact."""
        mark = fingerprint(self.goal)
        return any(
            (fact.name == self.goal.name and fingerprint(fact) == mark)
            or (not is_atom(fact) and self.goal in set(atoms(fact)))
            or (is_op(fact, "eq") and fact.args[0] in self.pool.terms and self._rewrites(fact))
            for fact in self._ground()
        )

    def _exhibit(self) -> Theorem | None:
        predicate = self.goal.args[0]
        hole = Var("?0", predicate.sort.parts[0])
        body = tuple(conjuncts(normal(apply(predicate, hole))))
        form = Form((hole,), body, body)
        for binding in self.pool.bindings(form, self.goal, list(self.known.facts)):
            rule = instance(logic.witness, predicate, binding.fill(hole))
            if found := self.tactic.side_condition(rule.conclusion.args[0], self.known):
                return kernel.modus_ponens(rule, found)
        return None

    def _ground(self) -> list[Term]:
        return [fact for fact in {**self.focus, **self.known.facts} if not is_op(fact, "forall")]

    def _related(self) -> list[Theorem]:
        """The focus, and the facts that bring in no further atom."""
        return [
            self.known.facts[fact]
            for fact in self._ground()
            if fact in self.focus
            or is_op(fact, "integer")
            or (is_atom(fact) and fact.name == self.goal.name)
            or all(atom in self.pool.terms or is_op(atom, "dot", "norm") for atom in atoms(fact))
        ]

    def _gather(self) -> None:
        hinted = [hint for hint in self.tactic.hints if isinstance(hint, General)]
        for hint in sorted(hinted, key=lambda hint: len(hint.sorts) > len(hint.given)):
            self._instantiate(hint, asked=True)
        for general in tuple(self._asked):
            if self.goal not in self.known.facts and not general.sorts:
                self._instantiate(general, asked=True)
        # Going on can be costly: an assumption such as P(x) ⇒ P(f(x)) has no last instance.
        if self.goal in self.known.facts:
            return
        for general in tuple(self.known.general):
            self._instantiate(general, asked=general in self._asked)
        for _ in range(MAX_ROUNDS):
            size = len(self.known.facts), len(self.pool.terms)
            self._unfold([hint for hint in self.tactic.hints if isinstance(hint, Symbol)])
            self._apply_automatic()
            self._apply_suggested()
            self._identify_functions()
            self._rewrite()
            for general in (*hinted, *self.known.general):
                if general not in self._used:
                    self._instantiate(general, asked=general in hinted or general in self._asked)
            self._release()
            if size == (len(self.known.facts), len(self.pool.terms)) or size[1] > MAX_TERMS:
                break
        self.remarks += [("nothing fits", h.statement) for h in hinted if h not in self._used]

    def _once(self, *key: object) -> bool:
        is_new = key not in self._done
        self._done.add(key)
        return is_new

    def _learn(
        self, theorem: Theorem, surplus: Sequence[Argument] = (), *, routine: bool = False
    ) -> None:
        parts = self.known.learn(theorem, surplus, routine=routine)
        self.focus.update(dict.fromkeys(parts))
        self.pool.add(*parts)

    def _instantiate(self, general: General, *, asked: bool) -> None:
        """Instances that were asked for are kept even while their guards are open."""
        for form in general.forms:
            if not asked and not form.wanted and not self._mentions(form.conclusions):
                continue
            for binding in self.pool.bindings(form, self.goal, list(self.known.facts), asked=asked):
                self._used.add(general)
                key = (general, *(binding.fill(value) for value in form.values))
                if not self._once(*key) or (not asked and key in self.known.instantiated):
                    continue
                if asked:
                    self._open(general.instance(form, binding), general, first_try=True)
                elif theorem := self.tactic.guarded(general, form, binding, self.known):
                    self._learn(theorem, general.surplus)
                    self.known.instantiated.add(key)
                elif self.tactic.thorough and not any(map(is_atom, form.guards)):
                    self.known.facts.setdefault(
                        (theorem := general.instance(form, binding)).conclusion, theorem
                    )

    def _mentions(self, formulas: Iterable[Term]) -> bool:
        found = [atom for formula in formulas for atom in atoms(formula)]
        return not found or any(atom in self.pool.terms for atom in found)

    def _open(self, theorem: Theorem, source: General, *, first_try: bool) -> None:
        """Discharge what guards can be, and learn the rest as an implication."""
        while is_op(theorem.conclusion, "implies"):
            premise, conclusion = theorem.conclusion.args
            guards = {g: self._guard(g, source, first_try) for g in conjuncts(premise)}
            shown = [found for found in guards.values() if found is not None]
            if left := [guard for guard, found in guards.items() if found is None]:
                theorem = by_logic(implies(all_of(*left), conclusion), theorem, *shown)
                self._waiting.append((theorem, source))
                self.known.facts.setdefault(theorem.conclusion, theorem)
                self.focus[theorem.conclusion] = None
                self.pool.add(theorem.conclusion)
                self.remarks += [("a hint needs", guard) for guard in left if first_try]
                return
            theorem = detach(theorem, *shown)
        self._learn_asked(theorem, source.surplus)

    def _learn_asked(self, theorem: Theorem, surplus: Sequence[Argument] = ()) -> None:
        before = len(self.known.general)
        self._learn(theorem, surplus)
        self._asked += self.known.general[before:]

    def _guard(self, guard: Term, source: General, first_try: bool) -> Theorem | None:
        """A quantified guard is often the heart of the step, so it may use the other hints."""
        found = self.tactic.side_condition(guard, self.known)
        if found is None and first_try and self.tactic.thorough and is_op(guard, "forall"):
            others = tuple(hint for hint in self.tactic.hints if hint is not source)
            tactic = replace(self.tactic, hints=others, deadline=self.tactic.deadline.share(0.6))
            if len(self.tactic.above) < 2:
                try:
                    return replace(tactic, above=tactic.above | {guard}).prove(guard, self.outer)
                except Stuck as stuck:
                    self.remarks += [*stuck.remarks[:3], ("under a quantifier, open:", stuck.goal)]
        return found

    def _release(self) -> None:
        waiting, self._waiting = self._waiting, []
        for theorem, source in waiting:
            self._open(theorem, source, first_try=False)

    def _unfold(self, symbols: Sequence[Symbol]) -> None:
        names = [symbol.name for symbol in symbols]
        for term in (*self.pool.terms, *self.known.facts) if names else ():
            if is_op(term, *names) and self._once("unfold", term, term in self.known.facts):
                definition = kernel.unfold(term)
                if (fact := self.known.lookup(term)) is not None:
                    definition = by_logic(definition.conclusion.args[1], definition, fact)
                self._learn_asked(definition)

    def _apply_automatic(self) -> None:
        triggers = automatic(backwards=False)
        for term in tuple(self.pool.terms):
            if isinstance(term, Op) and term.name in triggers and self._once("automatic", term):
                for general, form, trigger in triggers[term.name]:
                    if (binding := match(trigger, term, Binding())) is not None:
                        for full in completions(form, binding, self.known.facts):
                            if theorem := self.tactic.guarded(general, form, full, self.known):
                                self._learn(theorem, routine=True)

    def _apply_suggested(self) -> None:
        if (suggest := self.tactic.suggest) is None:
            return
        for term in tuple(self.pool.terms):
            for general in suggest(term, self.known) if self._once(suggest, term) else ():
                if theorem := self.tactic.guarded(general, general.forms[0], Binding(), self.known):
                    self._learn(theorem, routine=True)

    def _identify_functions(self) -> None:
        for function, earlier in lookalikes(self.pool.functions):
            if self._once("identify", function) and (
                theorem := self.tactic.side_condition(function == earlier, self.known)
            ):
                self._learn(theorem)

    def _rewrite(self) -> None:
        """Use equations inside the atoms, where arithmetic does not reach."""
        equations = {
            fact.args[0]: theorem
            for fact, theorem in self.known.facts.items()
            if is_op(fact, "eq") and self._rewrites(fact)
        }
        for term in tuple(self.pool.terms) if equations else ():
            if is_atom(term) and not is_op(term, *ELEMENTARY):
                inside = (part for part in subterms(*term.args) if part in equations)
                outermost = [*inside][-1:]
                for part in outermost if self._once("rewrite", term, *outermost) else ():
                    self._learn(rewritten(term, equations[part]))

    def _rewrites(self, equation: Term) -> bool:
        left, right = equation.args
        if left.sort == BOOL or left in set(subterms(right)):
            return False
        if left.sort in (REAL, VEC):
            return equation in self.focus and (is_atom(left) or isinstance(left, Var))
        return True
