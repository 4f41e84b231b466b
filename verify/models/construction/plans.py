"""The order in which the variables are made, and the instances that result."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from verify.kernel import definedness
from verify.kernel.errors import KernelError
from verify.kernel.normal import normal
from verify.logic.sorts import VEC, Sort
from verify.logic.terms import Term, Var, is_op
from verify.models.construction import patterns
from verify.models.construction.constructors import recipe_for
from verify.models.construction.draft import Draft, Unmet
from verify.models.construction.recipes import MAX_LISTED, Recipe
from verify.models.tape import SIMPLEST, Seed, Tape
from verify.witness.evaluation import Undecided
from verify.witness.evaluation.scopes import within_limits

RETRIES = 4  # of one variable, before the values that came before it are given up
STAGES_KEPT = 32  # with their instances, some megabytes each: enough for the steps of one result


@dataclass(frozen=True, eq=False)
class Obstacle:
    """Why an attempt gave no instance."""

    reason: str
    formula: Term | None = None


@dataclass(frozen=True, eq=False)
class Stage:
    """The instances of the first few variables. Claims that start alike share their stages."""

    sorts: frozenset[Sort]
    spread: int
    parent: Stage | None = None
    variable: Var | None = None
    recipe: Recipe | None = None
    checks: tuple[Term, ...] = ()  # the assumptions that this variable completes
    _made: dict[Seed, Draft | Obstacle] = field(default_factory=dict)

    def instance(self, seed: Seed) -> Draft | Obstacle:
        """Made once for each seed. Callers may evaluate at it, and must copy it to do more."""
        if seed not in self._made:
            before = self.parent.instance(seed) if self.parent else Tape(seed)
            self._made[seed] = before if isinstance(before, Obstacle) else self._after(before)
        return self._made[seed]

    def read(self, tape: Tape) -> Draft | Obstacle:
        """As `instance`, from a tape that can be read only once."""
        before = self.parent.read(tape) if self.parent else tape
        return before if isinstance(before, Obstacle) else self._after(before)

    def every(self) -> list[Draft]:
        """All the instances. Raises `Unmet` if they cannot be listed."""
        if self.sorts:
            raise Unmet
        if self.parent is None or self.variable is None or self.recipe is None:
            drafts = [Draft.blank(Tape(SIMPLEST), self.sorts)]
        else:
            drafts = []
            for before in self.parent.every():
                values = self.recipe.every(before)
                if values is None or len(drafts) + len(values) > MAX_LISTED:
                    raise Unmet
                for value in values:
                    drafts.append(before.copy())
                    drafts[-1].assign(self.variable, value)
        return [
            draft for draft in drafts if all(draft.value(definedness.holds(c)) for c in self.checks)
        ]

    def _after(self, before: Draft | Tape) -> Draft | Obstacle:
        if isinstance(before, Tape):
            blank = Draft.blank(before, self.sorts, self.spread)
            return _obstacle(blank, self.checks) or blank
        if self.variable is None or self.recipe is None:
            return before
        tape, obstacle = before.tape.copy(), Obstacle("")
        tape.start_section()
        for _ in range(RETRIES):
            draft = before.copy()
            draft.tape = tape = tape.copy()
            try:
                with within_limits():
                    draft.assign(self.variable, self.recipe.make(draft))
            except (Unmet, Undecided, KernelError, ZeroDivisionError) as error:
                # Earlier values can be degenerate in ways that a constructor does not foresee.
                return Obstacle(str(error) or f"no value of {self.variable.name} was found")
            changed = draft.changed_since(before)
            again = [formula for formula in self._earlier_checks() if formula.free & changed]
            unmet = _obstacle(draft, [*self.checks, *again])
            if unmet is None:
                if self.variable.sort == VEC:
                    draft.visited(VEC, draft.values[self.variable])
                return draft
            obstacle = unmet
        return obstacle

    def _earlier_checks(self) -> Iterator[Term]:
        stage = self.parent
        while stage:
            yield from stage.checks
            stage = stage.parent


def _obstacle(draft: Draft, assumptions: Sequence[Term]) -> Obstacle | None:
    """The kernel's evaluator has the last word on each assumption."""
    for assumption in assumptions:
        formulas = [definedness.holds(assumption)]
        if draft.vouched and not draft.vouched.isdisjoint(parts := conditions_of(assumption)):
            formulas = [part for part in parts if part not in draft.vouched]
        try:
            if not all(draft.value(formula) for formula in formulas):
                return Obstacle("an assumption was not met", assumption)
        except Undecided as doubt:
            return Obstacle(f"an assumption was not evaluated ({doubt})", assumption)
    return None


@lru_cache(maxsize=4096)
def conditions_of(assumption: Term) -> tuple[Term, ...]:
    return tuple(patterns.split(normal(assumption)))


def plan(
    variables: Sequence[Var],
    assumptions: Sequence[Term],
    sorts: frozenset[Sort],
    exponents: frozenset[Var] = frozenset(),
    spread: int = 0,
) -> Stage:
    """The last stage."""
    waiting, known = list(dict.fromkeys(assumptions)), set[Var]()

    def completed() -> frozenset[Term]:
        done = [formula for formula in waiting if formula.free <= known]
        waiting[:] = [formula for formula in waiting if not formula.free <= known]
        return frozenset(done)

    stage = _stage(sorts, spread, None, None, None, completed())
    for variable, recipe in _ordered(variables, assumptions, exponents):
        known.add(variable)
        stage = _stage(sorts, spread, stage, variable, recipe, completed())
    return stage


@lru_cache(maxsize=STAGES_KEPT)
def _stage(
    sorts: frozenset[Sort],
    spread: int,
    parent: Stage | None,
    variable: Var | None,
    recipe: Recipe | None,
    checks: frozenset[Term],
) -> Stage:
    shallow_first = tuple(sorted(checks, key=lambda formula: (formula.depth, formula.digest)))
    return Stage(sorts, spread, parent, variable, recipe, shallow_first)


def _ordered(
    variables: Sequence[Var], assumptions: Sequence[Term], exponents: frozenset[Var]
) -> list[tuple[Var, Recipe]]:
    """From the end. The variable made last is the one that leaves least to chance.

    Of those that are equal in this, it is one that an equation defines, or the latest declared.
    """
    required = {condition for formula in assumptions for condition in conditions_of(formula)}
    hinted: set[Term] = set()
    remaining, order = dict.fromkeys(reversed(variables)), []
    while remaining:
        equations = (c.args for c in required if is_op(c, "eq") and len(c.free) > 1)
        defined = {side for sides in equations for side in sides if side.sort.kind != "Dist"}
        options = []
        for variable in sorted(remaining, key=lambda variable: variable not in defined):
            own = {condition for condition in required if variable in condition.free}
            hints = {condition for condition in hinted if variable in condition.free}
            recipe = recipe_for(variable, frozenset(own | hints), variable in exponents)
            options.append((sum(map(_difficulty, own - set(recipe.serves))), variable, recipe))
            if options[-1][0] == 0:
                break
        _, variable, recipe = min(options, key=lambda option: option[0])
        del remaining[variable]
        required = {condition for condition in required if variable not in condition.free}
        hinted = {c for c in (*hinted, *recipe.hints) if variable not in c.free}
        order.append((variable, recipe))
    return order[::-1]


def _difficulty(condition: Term) -> int:
    """Chance meets an inequality half the time, and an equation or a class hardly ever."""
    while condition.name in ("forall", "implies") and condition.args:
        last = condition.args[-1]
        condition = last.args[-1] if condition.name == "forall" and last.args else last
    if condition.name == "not" and condition.args[0].name == "eq":
        return 0
    return 1 if condition.name in ("le", "lt", "not", "or") else 10
