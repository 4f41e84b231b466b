"""Both sides of a refuted relation, as one variable moves through its value at the witness."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import isnan, nan

from verify.kernel.errors import KernelError
from verify.logic.claims import Claim
from verify.logic.programs import program_of
from verify.logic.sorts import REAL
from verify.logic.terms import App, Term, Var, is_op, subterms
from verify.notation.layout import let_names
from verify.notation.text import text
from verify.outcomes.plots import Plot, Series
from verify.outcomes.results import Check, Outcome, Run
from verify.runner.loading import Paper
from verify.runner.tasks import PRINTED, STATEMENT, WITHOUT, claim_of
from verify.store import witnesses
from verify.witness.evaluation import Evaluator, Undecided, Value, Witness, check

SIGNS = {"le": "≤", "lt": "<", "ge": "≥", "gt": ">", "eq": "=", "ne": "≠"}
REACH = 12  # points on each side of the witness
LEAST_POINTS = 7  # fewer make no curve
CANDIDATES = 4  # variables that are tried
# Work is limited in steps and not in seconds, so that every machine draws the same plots.
EFFORT = 5_000
MOST_PLOTS = 40  # each costs about 6 kB and a tenth of a second
LONGEST_LABEL = 70
LARGEST = 1e100  # beyond it, the arithmetic of an axis may overflow


def profiles(paper: Paper, run: Run) -> dict[str, Plot]:
    """By entry, failures first. A misprint is plain without a picture."""
    plots: dict[str, Plot] = {}
    for outcome in sorted(run.outcomes, key=lambda outcome: outcome.passed):
        for part, refuted in () if outcome.same_as or outcome.holes else _refuted(outcome):
            if refuted.witness and outcome.id not in plots and len(plots) < MOST_PLOTS:
                entry = paper[outcome.id]
                added = [v for need in entry.added for v in subterms(need.formula)]
                witness = witnesses.load(refuted.witness.data)
                if plot := profile(claim_of(entry, part), witness, added):
                    plots[outcome.id] = plot
    return plots


def profile(claim: Claim, witness: Witness, preferred: Sequence[Term] = ()) -> Plot | None:
    """None unless the false link compares numbers, and a variable can move within the claim."""
    if program_of(claim):
        return None  # its witness comes with a plot of the run
    finding = check(claim, witness, effort=EFFORT)
    link = finding.formula
    if finding.status != "fails" or link is None or not is_op(link, *SIGNS):
        return None
    if link.args[0].sort != REAL:
        return None
    # Where a whole side is f(y), moving y draws the graph of f.
    applied = [term.argument for term in (*link.args, *subterms(link)) if isinstance(term, App)]
    vectors = [variable for variable in claim.variables if variable.sort != REAL]
    # That a constant on one side alone would mend the claim if it were larger is no news.
    left, right = (side.free for side in link.args)
    numbers = [v for v in claim.variables if v in left & right or len(link.free) == 1]
    order = [*preferred, *applied, *reversed(vectors), *reversed(numbers)]
    movable = [
        variable
        for variable in dict.fromkeys(order)
        if isinstance(variable, Var) and variable in link.free
        if _coordinates(witness.values[variable])
    ]
    sweeps = (_sweep(claim, witness, link, variable) for variable in movable[:CANDIDATES])
    return next(filter(None, sweeps), None)


def _refuted(outcome: Outcome) -> Iterator[tuple[str, Check]]:
    parts = {STATEMENT: outcome.standing}
    if outcome.erratum and outcome.erratum.severity != "misprint":
        parts[PRINTED] = outcome.check
    parts |= {
        f"{WITHOUT}{index}": need.without
        for index, need in enumerate(outcome.added)
        if need.without
    }
    return ((part, found) for part, found in parts.items() if found.verdict == "refuted")


def _coordinates(value: Value) -> tuple[Fraction, ...]:
    """Empty for anything but a rational number or vector."""
    entries = value if isinstance(value, tuple) else (value,)
    rational = all(type(entry) in (int, Fraction) and abs(entry) < LARGEST for entry in entries)
    return tuple(map(Fraction, entries)) if rational else ()


def _sweep(claim: Claim, witness: Witness, link: Term, variable: Var) -> Plot | None:
    start = witness.values[variable]
    coordinates = _coordinates(start)
    axis = max(range(len(coordinates)), key=lambda index: abs(coordinates[index]))
    centre = coordinates[axis]
    conditions = [formula for formula in claim.assumptions if variable in formula.free]
    # A minimiser or subgradient that was chosen at the witness need not be one elsewhere.
    fixed = {declared: witness.values[declared] for declared in claim.variables}

    def at(x: Fraction) -> tuple[float, float]:
        moved = (*coordinates[:axis], x, *coordinates[axis + 1 :])
        values = {**fixed, variable: moved if isinstance(start, tuple) else x}
        return _sides(replace(witness, values=values), conditions, link, refuting=x == centre)

    if isnan(at(centre)[0]):
        return None
    whole = any(is_op(c, "integer") and c.args[0] is variable for c in conditions)
    size: Fraction = abs(centre) or Fraction(1, 2)
    radii = [Fraction(REACH)] if whole else [2 * max(size, Fraction(1)), size]
    for radius in radii:
        xs = [centre + radius * Fraction(step, REACH) for step in range(-REACH, REACH + 1)]
        sides = [at(x) for x in xs]
        known = [pair for pair in sides if not isnan(pair[0])]
        if len(known) >= LEAST_POINTS and len(set(known)) > 1:
            name = variable.name
            name = name if len(coordinates) == 1 else f"coordinate {axis + 1} of {name}"
            lefts, rights = zip(*sides, strict=True)
            left = Series(_label("left", link.args[0], claim), lefts)
            right = Series(_label("right", link.args[1], claim), rights)
            title = f"It claims left {SIGNS[link.name]} right. As {name} moves:"
            places = tuple(map(float, xs))
            return Plot(title, name, places, left, (right,), witness=REACH, y_label="the two sides")
    return None


def _sides(
    witness: Witness, conditions: Sequence[Term], link: Term, *, refuting: bool
) -> tuple[float, float]:
    """NaN where an assumption is not known to hold, or a side has no value."""
    try:
        evaluator = Evaluator(witness, effort=EFFORT)
        if all(map(evaluator.holds, conditions)) and not (refuting and evaluator.truth(link)):
            left, right = (float(evaluator.value(side)) for side in link.args)
            if max(abs(left), abs(right)) < LARGEST:
                return left, right
    except (Undecided, KernelError, OverflowError):
        pass
    return nan, nan


def _label(side: str, term: Term, claim: Claim) -> str:
    written = text(term, let_names(claim))
    return f"{side} side" + (f", {written}" if len(written) <= LONGEST_LABEL else "")
