"""The language in which proofs are written: have, show, fix, obtain, exhibit, induct."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import process_time
from typing import TypeAlias

from verify.deadline import Deadline
from verify.derive.outline import Derived, Notes
from verify.derive.premises import in_force
from verify.derive.reporting import DerivationError, located, stuck_message
from verify.kernel import theorem as kernel
from verify.kernel.facts import Fact, logic
from verify.kernel.normal import normal
from verify.kernel.obligation import Obligation, choices
from verify.kernel.theorem import Theorem
from verify.language.properties import ClassMaker
from verify.logic.claims import Claim
from verify.logic.sorts import Sort
from verify.logic.substitution import apply, replaced
from verify.logic.symbols import Argument, Symbol, function
from verify.logic.terms import Lam, Num, Op, Term, TermLike, Var, as_term, conjuncts, is_op
from verify.logic.vocabulary.arithmetic import integer
from verify.logic.vocabulary.logic import FALSE, all_of, choose, implies
from verify.prove import rules
from verify.prove.tactics.auto import Hint, Stuck
from verify.prove.tactics.general import General, use, use_lemma
from verify.prove.tactics.knowledge import Knowledge
from verify.prove.tactics.leaf import Tactic

Reason: TypeAlias = General | Fact | Symbol | ClassMaker | Theorem
Resolver: TypeAlias = Callable[[str], tuple[Claim, Theorem]]
Script: TypeAlias = "Callable[[Derivation], None]"

# Processor time, so that a busy machine does not fail a step. One that needs more than this is too
# large a leap for a reader, too.
SECONDS_PER_STEP = 40
# For the routine reasons why a premise is defined. Where there are none, the author gives some.
SECONDS_PER_PREMISE = 3


@dataclass
class _Block:
    """A goal under way. `ways_out` turn a proof of `goal` into one of what the block set out on."""

    goal: Term
    known: Knowledge
    assumed: list[Term]
    ways_out: list[Callable[[Theorem], Theorem]] = field(default_factory=list)
    proof: Theorem | None = None


class Derivation:
    """A proof in progress. Steps are formulas of the total logic, and need no definedness."""

    def __init__(self, task: Obligation, claim: Claim, resolve: Resolver | None = None) -> None:
        self._task, self._resolve = task, resolve
        self._chosen: dict[Term, Term] = dict(choices(claim))
        self._names: dict[str, Term] = {name: self._plain(term) for name, term in claim.lets}
        self._notes = Notes(self._names.items())
        self._names.update({variable.name: variable for variable in task.variables})
        # A reader wants the conclusion as stated, without the conditions for it to be defined.
        self._as_written = {task.conclusion: self._plain(claim.conclusion)}
        known = Knowledge(rules.assumptions(task))
        known.variables |= frozenset(task.variables)
        self._blocks = [_Block(task.conclusion, known, list(task.assumptions))]

    def run(self, script: Callable[[Derivation], None]) -> Derived:
        with located(script):
            script(self)
            return Derived(rules.close(self._task, self._finish(())), self._notes)

    def __getitem__(self, name: str) -> Term:
        """A variable or `let` of the claim."""
        if name not in self._names:
            raise DerivationError(f"there is no {name}; there are {', '.join(self._names)}")
        return self._names[name]

    def names(self, names: str) -> list[Term]:
        return [self[name] for name in names.split()]

    @property
    def goal(self) -> Term:
        return self._block.goal

    def assumed(self, position: int = -1) -> General:
        """The quantified assumptions in force, in order, to be used at chosen values."""
        assumed = [a for block in self._blocks for a in block.assumed if is_op(a, "forall")]
        return General.of(self._block.known.facts[assumed[position]])

    def let(self, name: str, value: Argument, *sorts: Sort) -> Term:
        """Name a term, or a function of the given sorts, for the reader."""
        is_function = callable(value) and not isinstance(value, Term)
        term = function(value, *sorts) if is_function else as_term(value)  # type: ignore[arg-type]
        self._names[name] = term
        self._notes.name(len(self._blocks), name, term)
        return term

    def cite(self, id: str, /, **values: Argument) -> General:
        """An earlier entry, or its repair. Its variables default to ours of the same name."""
        statement = self.cite_general(id)
        shared = {
            name: self._names[name]
            for name, sort in zip(statement.names, statement.sorts, strict=False)
            if name in self._names and self._names[name].sort == sort
        }
        return statement(**{**shared, **values})

    def cite_general(self, id: str) -> General:
        """An earlier entry with all its variables left to be given or matched."""
        if self._resolve is None:
            raise DerivationError("a general lemma cannot cite an entry of a paper")
        claim, theorem = self._resolve(id)
        statement = General.of_claim(claim, theorem)
        self._notes.variables[theorem] = list(statement.names)
        return statement

    def have(self, statement: Term, using: Iterable[Reason] = (), because: str = "") -> General:
        """A step that follows at once from what is known and from `using`."""
        statement = self._plain(statement)
        theorem = self._prove(normal(statement), using)
        self._block.known.learn(theorem)
        self._notes.step(len(self._blocks), "have", statement, theorem, because)
        return General.of(theorem)

    @contextmanager
    def show(
        self, statement: Term, using: Iterable[Reason] = (), because: str = ""
    ) -> Iterator[General]:
        """A step with a proof of its own, which ends with `qed(using)` unless it has one."""
        statement = self._plain(statement)
        proved: list[Theorem] = []
        self._as_written[normal(statement)] = statement
        note = self._notes.step(len(self._blocks), "show", statement, None, because)
        self._blocks.append(_Block(normal(statement), self._block.known.plus(), []))
        yield General(statement, lambda: proved[0])
        proved.append(self._finish(using))
        self._blocks.pop()
        self._block.known.learn(proved[0])
        note.theorem = proved[0]

    @contextmanager
    def case(self, condition: Term, using: Iterable[Reason] = ()) -> Iterator[General]:
        """Prove the goal under a condition. `qed` then puts the cases together."""
        with self.show(implies(condition, self.goal), using) as step:
            self._introduce_premises(at_most=1)
            yield step

    def fix(self, name: str) -> Var:
        """For a goal ∀x. guard ⇒ p: take an arbitrary x, assume the guard, and go on with p."""
        block = self._narrowed("forall")
        variable = self._new(name, block.goal)
        block.goal = normal(apply(block.goal.args[0], variable))
        block.ways_out.append(lambda theorem: kernel.generalise(variable, theorem))
        self._notes.step(len(self._blocks), "fix", variable, None)
        self._introduce_premises()
        return variable

    def suppose(self) -> None:
        """For a goal p ⇒ q: assume p, and go on with q."""
        self._narrowed("implies")
        self._introduce_premises()

    def by_contradiction(self) -> None:
        """Assume that the goal fails, and go on to prove falsehood."""
        block = self._block
        goal, block.goal = block.goal, implies(~block.goal, FALSE)
        block.ways_out.append(lambda theorem: rules.by_logic(goal, theorem))
        self._introduce_premises()

    def unfold(self) -> None:
        """For a goal that is a defined predicate: go on with its definition."""
        block = self._narrowed()
        goal, definition = block.goal, kernel.unfold(block.goal)
        block.goal = definition.conclusion.args[1]
        block.ways_out.append(lambda theorem: rules.by_logic(goal, definition, theorem))

    def exhibit(self, value: TermLike) -> None:
        """For a goal ∃x. p: go on with p at this value."""
        block = self._narrowed("exists")
        value = self._plain(as_term(value, block.goal.args[0].sort.parts[0]))
        rule = rules.instance(logic.witness, block.goal.args[0], value)
        block.goal = rule.conclusion.args[0]
        block.ways_out.append(lambda theorem: kernel.modus_ponens(rule, theorem))
        self._notes.step(len(self._blocks), "exhibit", value, None)

    def obtain(
        self,
        name: str,
        sort: Sort,
        such_that: Callable[[Term], Term],
        using: Iterable[Reason] = (),
        because: str = "",
    ) -> Var:
        """Show that something with this property exists, and take one."""
        block, predicate = self._block, self._plain(function(such_that, sort))
        existence = self._prove(normal(Op("exists", predicate)), using)
        chosen = rules.chosen(existence)
        variable = self._new(name, existence.conclusion)
        assumption = kernel.assume(predicate(variable))

        def forget(theorem: Theorem) -> Theorem:
            general = rules.for_all(theorem, variable, assumption.conclusion)
            return kernel.modus_ponens(kernel.specialise(general, choose(predicate)), chosen)

        block.known.learn(assumption)
        block.assumed += conjuncts(assumption.conclusion)
        block.ways_out.append(forget)
        note = self._notes.step(len(self._blocks), "obtain", apply(predicate, variable), existence)
        note.because, note.variable, note.assumption = because, variable, assumption
        return variable

    def induct(self, on: str | Term, base: Iterable[Reason] = (), start: TermLike = 0) -> Var:
        """Induction on an integer: a variable of the claim, or the goal's ∀ under a new name.

        The case `start` has to follow at once, using `base`. What comes next proves the goal for
        n + 1, with the goal for n known. The n is returned.
        """
        if isinstance(on, Var):
            self._generalise_over(on)
        # The caller may hold a variable of this name, which must not come to mean the index.
        name = on if isinstance(on, str) else f"{on.name}′"
        block = self._narrowed("forall")
        goal, predicate, before = block.goal, block.goal.args[0], block.known
        if normal(as_term(start)) is Num(0):
            rule = rules.instance(logic.induction, predicate)
        else:
            rule = use_lemma("logic.induction_from").at(predicate, start)
        first = self._prove(normal(predicate(start)), base)
        self._notes.step(len(self._blocks), "base", first.conclusion, first)
        whole = self._prove(normal(integer(start)), ())

        def conclude(step: Theorem) -> Theorem:
            n = before.fresh("n", goal)
            at_n = kernel.specialise(rules.detach(rule, whole, first, step), n)
            return kernel.generalise(n, self._prove(normal(predicate(n)), (), before.plus(at_n)))

        block.goal, block.known = rule.conclusion.args[0].args[-1], before.plus()
        block.ways_out.append(conclude)
        return self.fix(name)

    def qed(self, using: Iterable[Reason] = (), because: str = "") -> None:
        """The goal follows at once from what is known and from `using`."""
        block = self._block
        block.proof = self._prove(block.goal, using)
        shown = self._as_written.get(block.goal, block.goal)
        self._notes.step(len(self._blocks), "qed", shown, block.proof, because)

    @property
    def _block(self) -> _Block:
        return self._blocks[-1]

    def _plain(self, term: Term) -> Term:
        return replaced(term, self._chosen)

    def _tactic(self, hints: Sequence[Hint], seconds: float) -> Tactic:
        return Tactic(Deadline.after(seconds, process_time), tuple(hints))

    def _prove(
        self, goal: Term, using: Iterable[Reason], known: Knowledge | None = None
    ) -> Theorem:
        try:
            return self._tactic([*map(_hint, using)], SECONDS_PER_STEP).prove(
                goal, known or self._block.known
            )
        except Stuck as stuck:
            raise DerivationError(stuck_message(stuck, self._notes.names)) from None

    def _finish(self, using: Iterable[Reason]) -> Theorem:
        block = self._block
        if block.proof is None:
            self.qed(using)
            return self._finish(())
        theorem = block.proof
        for way_out in reversed(block.ways_out):
            theorem = way_out(theorem)
        return theorem

    def _new(self, name: str, quantified: Term) -> Var:
        known = self._block.known
        known.variables |= self._block.goal.free
        variable = known.fresh(name, quantified)
        known.variables |= {variable}
        return variable

    def _narrowed(self, *connective: str) -> _Block:
        """Go on with the last part of a conjunction; the others are its side conditions."""
        block = self._block
        goal, before = block.goal, block.known
        if is_op(goal, "and"):
            block.goal, block.known = conjuncts(goal)[-1], before.plus()
            block.ways_out.append(lambda last: self._prove(goal, (), before.plus(last)))
        if connective and not is_op(block.goal, *connective):
            raise DerivationError(f"this needs a goal with {connective[0]}, not {block.goal!r}")
        return block

    def _introduce_premises(self, at_most: int = 2) -> None:
        block = self._block
        if at_most and is_op(block.goal, "implies"):
            premise, block.goal = block.goal.args
            assumption = kernel.assume(premise)
            given = block.known.plus(assumption)
            usable = in_force(assumption, given, self._tactic((), SECONDS_PER_PREMISE))
            block.known = given if usable is assumption else block.known.plus(usable)
            block.known.shown.update({part: given.facts[part] for part in conjuncts(premise)})
            block.assumed += conjuncts(usable.conclusion)
            block.ways_out.append(lambda theorem: kernel.discharge(premise, theorem))
            self._notes.step(len(self._blocks), "assume", premise, None).assumption = assumption
            self._introduce_premises(at_most - 1)

    def _generalise_over(self, variable: Var) -> None:
        """Turn the goal into one about every value that meets the assumptions on `variable`."""
        block = self._block
        goal, known = block.goal, block.known
        about = [a for outer in self._blocks for a in outer.assumed if variable in a.free]
        block.goal = normal(Op("forall", Lam(variable, implies(all_of(*about), goal))))
        shown = [known.facts[assumption] for assumption in about]
        block.ways_out.append(lambda t: rules.detach(kernel.specialise(t, variable), *shown))


def _hint(reason: Reason) -> Hint:
    if isinstance(reason, Fact):
        return use(reason)
    if isinstance(reason, ClassMaker):
        return reason.symbol
    return General.of(reason) if isinstance(reason, Theorem) else reason
