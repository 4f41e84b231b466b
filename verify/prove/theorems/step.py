"""One inequality about a few steps: write them out, and hand them to the searches."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal

from verify.deadline import Deadline
from verify.kernel.errors import KernelError
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.affine import ONE
from verify.logic.programs import arity, spine
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import apply, substitute
from verify.logic.terms import App, Lam, Num, Op, Term, Var, is_op, subterms
from verify.logic.vocabulary.logic import all_of
from verify.prove import abstraction, handover, interpolation, strategies
from verify.prove.atoms.inventory import atoms_in
from verify.prove.goal import Goal
from verify.prove.ground import prove_from
from verify.prove.theorems import averaging, classes, measures, noise, workers
from verify.prove.theorems.algebra import is_heavy, linear, times, total
from verify.prove.theorems.averaging import Mean, OnAverage, needed
from verify.prove.theorems.draws import draws_in
from verify.prove.theorems.gathering import Gathering
from verify.prove.theorems.scope import Scope
from verify.prove.theorems.unfolding import Unfolding

# Seconds for one search in a first round, in which most candidates are wrong.
BRIEF = 2.5
# Seconds for plain arithmetic on a bound about vectors. It succeeds at once, or the squares do.
GLANCE = 0.15
# The squares need the definitions of these. `classes.of_numbers` serves the other functions.
ROUGH = ("abs", "ite", "norm", "sqrt")

# Theorems that are proved only if a certificate turns out to need them.
Proofs = Callable[[], list[Theorem]]
Pairs = Literal["apart", "few", "all"]


@dataclass(frozen=True)
class Step:
    """A `thorough` one goes on where the semidefinite search, and a little arithmetic, fail."""

    thorough: bool = False
    everything: bool = False  # whether facts count that have nothing in common with the goal
    depths: tuple[int | None, ...] = (0, 1)

    def __call__(self, scope: Scope, goal: Term) -> Theorem | None:
        if not is_op(goal, "le", "lt", "eq", "not", "or", "false"):
            return scope.shared.routine(scope, goal)
        seen = set[Term]()
        has_lemmas = any(rule.is_lemma for rule in scope.rules)
        for depth in (None, *self.depths) if has_lemmas else self.depths:
            with suppress(KernelError):
                if found := _Attempt(self, scope, goal, depth, seen).run():
                    return found
        return None

    def time(self, scope: Scope) -> Deadline:
        return scope.deadline.share(0.4, float("inf") if self.thorough else BRIEF)


def relaxed(scope: Scope, goal: Term, depth: int | None) -> tuple[Term, list[Term]]:
    """A bound's right side less its left, written out, and all that the searches would be given.

    For a bound on means, these are at one outcome, and some hold only on average.
    """
    return _Attempt(Step(), scope, normal(goal), depth, set()).relaxed()


def is_polynomial(*formulas: Term) -> bool:
    return not any(is_op(atom, *ROUGH) for formula in formulas for atom in atoms_in(formula))


def by_squares(facts: Sequence[Theorem], goal: Term, deadline: Deadline) -> Theorem | None:
    if is_polynomial(goal):
        return handover.directly(facts, goal, deadline)
    return prove_from(facts, goal, deadline, effort="squares")


class _Attempt:
    """With no depth, the steps are known only through the lemmas."""

    def __init__(self, step: Step, scope: Scope, goal: Term, depth: int | None, seen: set[Term]):
        self.step, self.scope, self.goal, self.depth, self.seen = step, scope, goal, depth, seen
        self.stated = [goal, *scope.facts]
        self.unfolding = Unfolding(scope, self.stated, depth)

    def run(self) -> Theorem | None:
        return self.scope.by_rewriting(self.goal, self.unfolding, self._written_out)

    def relaxed(self) -> tuple[Term, list[Term]]:
        same = self.scope.converted(self.goal, self.unfolding)
        goal = same.conclusion.args[1] if same else self.goal
        gathering, law = self._gathered(goal)
        if law:
            return _Lowering(self, Mean.of(self.scope, law, goal), goal, gathering).relaxed()
        if self.depth is not None:
            classes.extend(gathering)
        facts = gathering.about()
        if self.depth is None:
            facts += interpolation.values_alone(facts, goal)
        else:
            facts += interpolation.instances(facts, goal, pairs="all")
        return goal.args[1] - goal.args[0], [fact.conclusion for fact in facts]

    def _gathered(self, goal: Term) -> tuple[Gathering, tuple[Term, ...]]:
        """The facts about a goal, and the law of its means if it has any."""
        gathering = Gathering(self.unfolding, points=self.depth is not None)
        for fact in self.scope.facts.values() if self.step.everything else ():
            gathering.add(fact)
        gathering.about(goal, before=[self.goal])
        means = [p for p in subterms(goal, under_binders=False) if is_op(p, "E")]
        if any(is_op(part, "E") for part in subterms(goal)):
            means = means or [
                p for p in subterms(*gathering.facts, under_binders=False) if is_op(p, "E")
            ]
        return gathering, means[-1].args[:1] if means and not is_op(goal, "false") else ()

    def _written_out(self, goal: Term) -> Theorem | None:
        gathering, law = self._gathered(goal)
        if law:
            return self._in_the_mean(goal, law, gathering)
        if self.depth is None:
            return self._by_lemmas(
                goal, [*gathering.about(), *filter(None, classes.of_numbers(gathering))]
            )
        for fact in [*measures.bounded_means(self.scope, [*gathering.facts.values()])]:
            gathering.add(fact)
        classes.extend(gathering, few=not self.step.thorough)
        facts = gathering.about()
        if (key := all_of(goal, *gathering.facts)) in self.seen:
            return None
        self.seen.add(key)
        sums = [p for p in subterms(goal, under_binders=False) if is_op(p, "sum")]
        families = [s.args[:2] for s in sums if self._is_a_family(s)]
        for found in self._searches(goal, facts, families[:1], gathering):
            if found:
                return found
        return None

    def _by_lemmas(self, goal: Term, facts: list[Theorem]) -> Theorem | None:
        """As a recurrence in numbers, of which each stands for a term about vectors."""
        facts += interpolation.values_alone(facts, goal)
        facts = [fact for fact in facts if is_op(fact.conclusion, "le", "lt", "eq", "not")]
        sides = [
            p
            for f in (goal, *(t.conclusion for t in facts))
            for p in subterms(f, under_binders=False)
            if is_op(p, "le", "lt")
        ]
        atoms = [
            *dict.fromkeys(
                a
                for side in sides
                for part in side.args
                for a in linear(part, is_heavy)
                if a is not ONE
            )
        ]
        facts += filter(
            None, (self.scope.arithmetic(a >= 0) for a in atoms if is_op(a, "pow", "norm"))
        )

        def prover(premises: Sequence[Theorem], plain: Term) -> Theorem | None:
            time = partial(self.step.time, self.scope)
            found = prove_from(premises, plain, time().share(1, GLANCE), effort="quick")
            found = found or by_squares(premises, plain, time())
            return found or prove_from(premises, plain, time().share(0.3), effort="normal")

        return abstraction.for_any(atoms, facts, goal, prover)

    def _is_a_family(self, total: Term) -> bool:
        """Whether a sum is about vectors, and does not run along the steps of a recursion."""
        parts, program = list(subterms(total)), self.scope.shared.program
        pieces = program.pieces.items() if program else ()
        stepping = {v.name for v, own in pieces if len(own) > 1 and arity(v) == 1}
        along = (p for p in parts if isinstance(p, App) and p.function.name in stepping)
        has_vectors = any(part.sort == VEC for part in parts)
        return has_vectors and all(map(interpolation.is_closed, along))

    def _searches(
        self,
        goal: Term,
        facts: list[Theorem],
        families: Sequence[tuple[Term, ...]],
        gathering: Gathering,
    ) -> Iterator[Theorem | None]:
        time = partial(self.step.time, self.scope)
        has_vectors = any(part.sort == VEC for part in subterms(goal))
        glance = time().share(1, GLANCE) if has_vectors else time()
        least = interpolation.values_alone(facts, goal)
        yield prove_from([*facts, *least], goal, glance, effort="quick")
        if more := [*filter(None, classes.of_lengths(gathering, goal))]:
            yield self._with_lengths(goal, [*facts, *_instances(facts, goal, "few"), *more])
        is_bound, tried = is_op(goal, "le", "lt", "false"), set[frozenset[Term]]()
        for pairs in _efforts(goal, gathering):
            every = _instances(facts, goal, pairs)
            if (key := frozenset(fact.conclusion for fact in every)) not in tried and is_bound:
                tried.add(key)
                yield by_squares([*facts, *every], goal, time())
        for ends in families:
            with suppress(KernelError):
                yield self._in_the_mean(goal, ends, gathering)
        if self.step.thorough:
            yield strategies.prove(Goal(goal, facts.copy), time())
        elif not (is_bound and has_vectors and is_polynomial(goal)):
            yield prove_from([*facts, *every], goal, time().share(0.3), effort="normal")

    def _with_lengths(self, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
        """With a number in the place of each length, and none of the facts about other lengths."""
        lengths = {atom for atom in atoms_in(goal) if is_op(atom, "norm")}
        kept = [
            fact
            for fact in facts
            if {a for a in atoms_in(fact.conclusion) if is_op(a, *ROUGH)} <= lengths
        ]
        return handover.directly(kept, goal, self.step.time(self.scope))

    def _in_the_mean(self, goal: Term, over: tuple[Term, ...], outer: Gathering) -> Theorem | None:
        if is_op(goal, "eq") and goal.args[0].sort == REAL:
            both = [self._in_the_mean(a <= b, over, outer) for a, b in (goal.args, goal.args[::-1])]
            return self.scope.arithmetic(goal, map(needed, both))
        if not is_op(goal, "le") or (len(over) == 2 and not self.scope.side(over[0] <= over[1])):
            return None
        if not isinstance(over[0], App) and (
            found := prove_from(
                outer.about(), goal, self.step.time(self.scope).share(1, GLANCE), effort="quick"
            )
        ):
            return found
        return _Lowering(self, Mean.of(self.scope, over, goal), goal, outer).run()


class _Lowering:
    """A goal about means, as one about a single outcome or index."""

    def __init__(self, attempt: _Attempt, mean: Mean, goal: Term, outer: Gathering) -> None:
        self.attempt, self.mean, self.goal, self.outer = attempt, mean, goal, outer
        self.unfolding = Unfolding(mean.inner, attempt.stated, attempt.depth)
        means = [p for p in subterms(goal, *outer.facts, under_binders=False) if self._is_mean(p)]
        self.unfolding.meet(*(normal(apply(p.args[-1], mean.at)) for p in means))

    def run(self) -> Theorem | None:
        mean, scope = self.mean, self.mean.outer
        gap, equations = self._lowered(self.goal)
        found = next(filter(None, self._attempts(gap, self._known())), None)
        return found and scope.arithmetic(
            self.goal, [found, mean.value(gap), *equations()], "normal"
        )

    def relaxed(self) -> tuple[Term, list[Term]]:
        gap = self._lowered(self.goal)[0]
        *_, (facts, extra) = self._premises(gap, self._known(), Gathering(self.unfolding), ["all"])
        return gap, [*(fact.conclusion for fact in facts), *extra]

    def _known(self) -> OnAverage:
        mean = self.mean
        on_average: OnAverage = {}
        # Given the past, a bound is a draw's own, and over a range a sum's sign follows anew.
        is_plain_law = mean.is_law and not isinstance(mean.over[0], App)
        for fact in self.outer.facts.values() if is_plain_law else ():
            formula = fact.conclusion
            if (
                is_op(formula, "le", "eq")
                and formula.args[0].sort == REAL
                and any(map(self._is_mean, subterms(formula, under_binders=False)))
            ):
                relation = Op(formula.name, Num(0), (lowered := self._lowered(formula))[0])
                on_average[relation] = partial(self._raised, fact, *lowered)
        return on_average

    def _attempts(self, gap: Term, on_average: OnAverage) -> Iterator[Theorem | None]:
        mean, attempt = self.mean, self.attempt
        gathering = Gathering(self.unfolding)
        gathering.about(gap, *on_average, before=[attempt.goal])
        if (
            mean.is_law
            and attempt.depth == 0
            and not on_average
            and not any(draws_in(mean.inner, mean.at, gap))
            and not any(is_op(part, "E") for part in subterms(gap))
            and not any(
                is_op(t, "E") for f in gathering.facts for t in subterms(f) if not _is_of_a_draw(f)
            )
        ):
            each = mean.inner.show(Num(0) <= gap, attempt.step)
            yield each and mean.sign(gap, [each])
        for facts, extra in self._premises(gap, on_average, gathering, _efforts(gap, gathering)):
            key = all_of(Num(0) <= gap, *extra, *(fact.conclusion for fact in facts))
            if key not in attempt.seen:
                attempt.seen.add(key)
                yield averaging.prove(mean, gap, facts, extra, attempt.step.time(mean.outer))

    def _premises(
        self, gap: Term, on_average: OnAverage, gathering: Gathering, efforts: Sequence[Pairs]
    ) -> Iterator[tuple[list[Theorem], OnAverage]]:
        """What holds at the one point, and what holds on average."""
        mean = self.mean
        facts = gathering.about(gap, *on_average, before=[self.attempt.goal])
        if self.attempt.depth is None:
            facts += filter(None, classes.of_numbers(gathering))
            facts = [fact for fact in facts if not _is_of_a_draw(fact.conclusion)]
            facts = averaging.usable(
                mean, [*facts, *interpolation.values_alone(facts, Num(0) <= gap)]
            )
            towers = noise.of_conditional_means(mean, [gap, *(fact.conclusion for fact in facts)])
            extra = {
                r: proof
                for r, proof in towers.items()
                if not any(draws_in(mean.inner, mean.at, r.args[0]))
            }
            yield facts, on_average | self._settled(extra)
            return
        teams = list(workers.sums_in(mean, gap))
        surely = filter(None, (fact for team in teams for fact in team.surely()))
        for fact in [*measures.bounded_means(mean.inner, [*gathering.facts.values()]), *surely]:
            gathering.add(fact)
        classes.extend(gathering)
        for pairs in efforts:
            extra = dict(on_average)
            # A sum brings in its term at the index, and that brings in its class.
            for _ in range(2):
                facts = gathering.about(*extra)
                marks = all_of(Num(0) <= gap, *extra)
                facts += _instances(facts, marks, pairs)
                facts = averaging.usable(
                    mean, [f for f in facts if not _is_of_a_draw(f.conclusion)]
                )
                formulas = [gap, *extra, *(fact.conclusion for fact in facts)]
                if not (
                    mean.is_law
                    and (sums := self._settled(noise.of_sums(mean, formulas))).keys() - extra.keys()
                ):
                    break
                extra |= sums
            more = (
                noise.of_draws(mean, formulas)
                if mean.is_law
                else noise.over_a_range(mean, formulas)
            )
            for team in teams:
                more |= team.on_average(formulas)
            yield facts, extra | self._settled(more)

    def _settled(self, on_average: OnAverage) -> OnAverage:
        """With the steps written out, as they are in the goal."""
        found: OnAverage = {}
        for relation, proof in on_average.items():
            sides = [self.mean.inner.converted(side, self.unfolding) for side in relation.args]
            new = Op(
                relation.name,
                *(
                    same.conclusion.args[1] if same else side
                    for same, side in zip(sides, relation.args, strict=True)
                ),
            )
            found[new] = partial(self._same_means, new, proof, [same for same in sides if same])
        return found

    def _same_means(
        self, relation: Term, proof: Callable[[], Theorem | None], equations: Sequence[Theorem]
    ) -> Theorem | None:
        mean, fact = self.mean, needed(proof())
        if not equations:
            return fact
        facts = [fact]
        for same in equations:
            old, new = same.conclusion.args
            facts += [mean.value(old, [same], new), mean.value(new)]
        return mean.outer.arithmetic(Op(relation.name, *map(mean.term, relation.args)), facts)

    def _is_mean(self, term: Term) -> bool:
        is_own = is_op(term, "E" if self.mean.is_law else "sum") and term.sort == REAL
        return is_own and all(a is b for a, b in zip(term.args, self.mean.over, strict=False))

    def _lowered(self, relation: Term) -> tuple[Term, Proofs]:
        """The right side less the left at one point, and how its mean is that of the relation."""
        mean, law = self.mean, self.mean.over[0]
        now = next((v for v in law.args[1:] if mean.is_law and isinstance(v, Var)), None)

        def varies(term: Term) -> bool:
            return now in term.free or any(map(self._is_mean, subterms(term, under_binders=False)))

        parts, proofs = [], list[Proofs]()
        for atom, weight in linear(normal(relation.args[1] - relation.args[0]), varies).items():
            if self._is_mean(atom):
                body = normal(apply(atom.args[-1], mean.at))
                weight = weight if mean.is_law else times(weight, mean.over[1] - mean.over[0] + 1)
            elif now is not None and now in atom.free:
                body = normal(substitute(atom, {now: mean.at}))
                proofs.append(partial(self._held, law.args[0], Lam(mean.at, body), now))
            else:
                parts.append(times(weight, atom))
                continue
            written, proof = self._body(body)
            parts.append(times(weight, written))
            proofs.append(proof)
        return total(parts), lambda: [theorem for proof in proofs for theorem in proof()]

    def _held(self, *values: Term) -> list[Theorem]:
        return [needed(self.mean.outer.use("conditioning.known_mean", *values))]

    def _body(self, body: Term) -> tuple[Term, Proofs]:
        """Written out, and with each coin averaged out."""
        mean = self.mean
        same = mean.inner.converted(body, self.unfolding)
        written = same.conclusion.args[1] if same else body

        def first() -> list[Theorem]:
            return [mean.value(body, [same] if same else [], written), mean.value(written)]

        for draw in draws_in(mean.inner, mean.at, written) if mean.is_law else ():
            is_coin = draw.ends and not any(
                is_op(p, "sum") for p in subterms(draw.facts[0].conclusion)
            )
            if is_coin and (tossed := noise.picked(mean, draw, written)):
                rest, proof = self._body(normal(apply(tossed.conclusion.args[1].args[1], mean.at)))
                return rest, partial(_joined, first, tossed, proof)
        return written, first

    def _raised(self, fact: Theorem, gap: Term, equations: Proofs) -> Theorem | None:
        mean = self.mean
        facts = [fact, mean.value(gap), mean.value(Num(0)), *equations()]
        goal = Op(fact.conclusion.name, mean.term(Num(0)), mean.term(gap))
        return mean.outer.arithmetic(goal, facts, "normal")


def _efforts(goal: Term, gathering: Gathering) -> list[Pairs]:
    """A bound on values seldom needs smoothness and strong convexity joined, and is easier so."""
    is_joined = {"strongly_convex", "smooth"} <= {fact.name for fact in gathering.facts}
    has_values = any(
        isinstance(part, App) and (part.sort, part.argument.sort) == (REAL, VEC)
        for part in subterms(goal)
    )
    return ["apart", "few", "all"] if is_joined and has_values else ["few", "all"]


def _instances(facts: Sequence[Theorem], goal: Term, pairs: Pairs) -> list[Theorem]:
    return interpolation.instances(
        facts, goal, pairs="all" if pairs == "all" else "few", apart=pairs == "apart"
    )


def _joined(first: Proofs, middle: Theorem, last: Proofs) -> list[Theorem]:
    return [*first(), middle, *last()]


def _is_of_a_draw(formula: Term) -> bool:
    """Whether the formula is a draw's property, which `noise` puts to use."""
    match formula:
        case Op("eq", (Op("E", _) as mean, _)):
            return mean.sort == VEC
        case Op("le", (Op("E", (App(past, _), Lam(_, Op("pow", (Op("norm", _), _))))), _)):
            return any(place is not Num(0) for place in spine(past)[1][2:])
    return False
