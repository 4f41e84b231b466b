"""The kernel's rules as Coq's. A lemma takes a theorem's sorts, variables and hypotheses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, cast

from verify.export import points, vocabulary
from verify.export.arithmetic import Refutation
from verify.export.limits import Uncovered, mind_the_time
from verify.export.numerals import converted, enclosure, settled
from verify.export.propositions import Knowledge, Shown
from verify.export.script import Code, Script, binders, in_turn, sorts_in
from verify.export.vocabulary import FINITE, in_order
from verify.kernel import certificate as parts
from verify.kernel.branch import Branch
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.sorts import REAL, VEC, Sort
from verify.logic.substitution import apply, substitute_sorts
from verify.logic.terms import Lam, Term, Var
from verify.logic.vocabulary.logic import TRUE
from verify.store.proofs import premises, steps


class Replay:
    """Writes to one script. `home` says where a labelled theorem is proved, and as which."""

    def __init__(self, module: str, home: Callable[[Theorem], tuple[Replay, Theorem]]) -> None:
        self.script, self._home = Script(module), home
        self._lemmas: dict[Theorem, str] = {}
        self._needs: dict[Theorem, frozenset[str]] = {}
        # The functions and sets whose points a step takes as given, beside its own hypotheses.
        self._given: dict[Theorem, frozenset[Term]] = {}

    def lemma(self, theorem: Theorem) -> str:
        """State and prove the theorem, after those beneath it that serve more than once."""
        if theorem in self._lemmas:
            return self._lemmas[theorem]
        order = list(steps(theorem, stop=self._lemmas.__contains__))
        uses = Counter(premise for step in order for premise in set(premises(step)))
        uses.update(premises(step)[0] for step in order if step.rule == "instantiate")
        for step in order:
            if step in self._lemmas:
                continue
            self._given[step] = self._owners(step) - self._built(step)
            self._needs[step] = self._needs_of(step) | ({FINITE} if self._built(step) else set())
            if step is theorem or (uses[step] > 1 and step.rule not in ("assume", "cite", "label")):
                self._state(step)
        return self._lemmas[theorem]

    def needs(self, theorem: Theorem) -> list[str]:
        """What the proof asks of the space. Nothing, if any space would do, and so the line."""
        return sorted(self._needs[theorem], reverse=True) if VEC in self._sorts(theorem) else []

    def _needs_of(self, step: Theorem) -> frozenset[str]:
        inputs: tuple[Any, ...] = step.inputs
        if step.rule == "cite" and inputs[0] in vocabulary.NEEDS:
            return frozenset([vocabulary.NEEDS[inputs[0]]])
        if step.rule == "label":
            home, inner = self._home(step)
            return frozenset(home.needs(inner))
        is_on_the_line = step.rule == "instantiate" and (VEC, REAL) in inputs[1:]
        if is_on_the_line or points.cited_for(step) is not None:
            return frozenset()
        return frozenset[str]().union(*(self._needs[premise] for premise in premises(step)))

    def _owners(self, step: Theorem) -> frozenset[Term]:
        if (owner := points.cited_for(step)) is not None:
            return frozenset([normal(owner)])
        owners = frozenset[Term]().union(*(self._given[premise] for premise in premises(step)))
        is_assumed = step.rule == "discharge"
        return frozenset(o for o in owners if not is_assumed or _defining(o) is not step.inputs[0])

    def _built(self, step: Theorem) -> frozenset[Term]:
        """The owners that no later step could assume anything of. Finite dimension serves."""
        if not step.hypotheses and not step.conclusion.free:
            return self._owners(step)
        bound = (step.inputs[0], *step.inputs[2:]) if step.rule == "generalise" else ()
        return frozenset(o for o in self._owners(step) if not o.free.isdisjoint(bound))

    def _building(self, step: Theorem, proof: Code) -> Code:
        for owner in in_turn(self._built(step)):
            found = (f"{points.kind(owner)}_exists E is_{FINITE}", owner)
            proof = ("let", self.script.name("h", _defining(owner)), ":=", found, "in", proof)
        return proof

    def _hypotheses(self, step: Theorem) -> list[Term]:
        return in_turn({*step.hypotheses, *map(_defining, self._given[step])})

    def _sorts(self, step: Theorem) -> frozenset[Sort]:
        return sorts_in(step.conclusion, *self._hypotheses(step))

    def _variables(self, step: Theorem) -> frozenset[Var]:
        return step.conclusion.free.union(*(formula.free for formula in self._hypotheses(step)))

    def _state(self, step: Theorem) -> None:
        script, sorts, variables = self.script, self._sorts(step), self._variables(step)
        script.mentioned = set()
        proof = script.text(self._proof(step))
        taken = script.parameters(sorts, variables, self.needs(step))
        taken |= {script.name("h", h): script.text(h) for h in self._hypotheses(step)}
        # What only the proof mentions may be anything.
        lets: dict[str, str] = {}
        for sort in in_order(sorts_in(*script.mentioned) - sorts):
            lets |= dict(zip(script.instance(sort, sort), script.instance(sort, REAL), strict=True))
        if VEC not in sorts:
            lets = (
                {"E": "Line"} | lets | {f"is_{n}": f"line_{n}" for n in sorted(self._needs[step])}
            )
        unnamed = frozenset[Var]().union(*(term.free for term in script.mentioned)) - variables
        lets |= {script.name("v", v): script.member(v.sort) for v in in_turn(unnamed)}
        proof = "".join(f"let {bound} := {value} in " for bound, value in lets.items()) + proof
        self._lemmas[step] = script.name("s", step)
        statement = f"{self._lemmas[step]} {binders(taken)} : {script.text(step.conclusion)}"
        script.commands.append(f"Lemma {statement}.\nProof. exact ({proof}). Qed.")

    def use(self, step: Theorem, chosen: Mapping[Sort, Sort] | None = None) -> Code:
        """A proof of the step, where its variables and hypotheses are in scope."""
        inputs: tuple[Any, ...] = step.inputs
        if step in self._lemmas:
            name = self._lemmas[step]
        elif step.rule == "label":
            home, inner = self._home(step)
            name = home.lemma(inner)
            if home is not self:
                self.script.requires[home.script.module] = home.script
                name = f"{home.script.module}.{name}"
        elif step.rule == "cite":
            name = vocabulary.fact(inputs[0]) or ""
            if not name:
                raise Uncovered(f"the Coq library does not prove {inputs[0]}")
        else:
            return self._proof(step)
        code: list[Code] = [name]
        for variable in in_order(self._sorts(step)):
            sort = (chosen or {}).get(variable, variable)
            self.script.mentioned.add(Lam(Var("any", sort), TRUE))
            code += self.script.instance(variable, sort)
            if variable == VEC:
                code += [f"is_{n}" if sort == VEC else f"line_{n}" for n in self.needs(step)]
        code += in_turn(self._variables(step))
        return (*code, *(self.script.name("h", h) for h in self._hypotheses(step)))

    def _proof(self, step: Theorem) -> Code:
        mind_the_time()
        if step.rule != "generalise":
            return self._building(step, self._by_rule(step))
        body = self._building(step, self.use(cast("Theorem", step.inputs[1])))
        for variable in reversed(cast("tuple[Var, ...]", (step.inputs[0], *step.inputs[2:]))):
            body = ("fun", variable, ":", self.script.type(variable.sort), "=>", body)
        return body

    def _by_rule(self, step: Theorem) -> Code:
        script = self.script
        inputs: tuple[Any, ...] = step.inputs
        match step.rule, inputs:
            case "assume", (formula,):
                return script.name("h", formula)
            case "discharge", (formula, inner):
                return ("fun", script.name("h", formula), ":", formula, "=>", self.use(inner))
            case "modus_ponens", (implication, premise):
                return (self.use(implication), self.use(premise))
            case "specialise", (inner, *terms):
                formula, values = inner.conclusion, [normal(term) for term in terms]
                for value in values:
                    formula = converted(apply(formula.args[0], value))
                if points.cited_for(step) is None:
                    return settled(script, formula, (self.use(inner), *values))
                owner, *others = values
                fact = (f"{points.kind(owner)}_fact E", owner, script.name("h", _defining(owner)))
                return settled(script, formula, (*fact, *others))
            case "instantiate", (inner, *chosen):
                formula = substitute_sorts(inner.conclusion, dict(chosen))
                return settled(script, formula, self.use(inner, dict(chosen)))
            case "unfold", (term,):
                formula = term == term.symbol.at(term.symbol.meaning, term.args)
                return settled(script, formula, self._unfolded(term))
            case "certify", (given, goal, certificate):
                return self._certified(given, goal, certificate)
            case "consult", (oracle, formula):
                if oracle != "mpmath":
                    raise Uncovered(f"its proof asks the {oracle} oracle")
                return enclosure(script, formula)
        return self.use(step)

    def _unfolded(self, term: Term) -> Code:
        if term.name == "norm":
            return ("norm_means", *self.script.instance(VEC, term.args[0].sort), *term.args)
        return (
            (f"{term.name}_means", *term.args)
            if term.name in ("abs", "min", "max")
            else ("eq_refl", term)
        )

    def _certified(self, given: tuple[Theorem, ...], goal: Term, how: parts.Certificate) -> Code:
        script = self.script
        names = {script.name("p", premise): premise for premise in given}
        literals: list[Shown] = [(p.conclusion, True, name) for name, p in names.items()]
        known = Knowledge(script, literals)
        if (proof := known.proof(goal, True)) is None or known.clash:
            branch = Branch([*((p.conclusion, True) for p in given), (goal, False)])
            closed = self._case(known, goal, False, partial(self._closed, how, branch, {}))
            proof = ("NNPP", goal, closed)
        text = script.text(proof)
        used = set(text.replace("(", " ").replace(")", " ").split())
        lets = [
            ("let", n, ":", p.conclusion, ":=", self.use(p), "in")
            for n, p in names.items()
            if n in used
        ]
        return (*(part for let in lets for part in let), "(", text, ":", goal, ")")

    def _case(
        self, known: Knowledge, formula: Term, truth: bool, close: Callable[[Knowledge], Code]
    ) -> Code:
        """A proof that the formula cannot have this truth value."""
        name = self.script.name("k", (formula, truth))
        proof = known.clash or close(Knowledge(self.script, [(formula, truth, name)], known))
        return ("fun", name, ":", formula if truth else ~formula, "=>", proof)

    def _closed(
        self, how: parts.Certificate, branch: Branch, rewrites: dict[Term, Term], known: Knowledge
    ) -> Code:
        if known.clash:
            return known.clash
        match how:
            case parts.Cases(formula, if_true, if_false) if not branch.closed:
                formula = normal(formula)
                cases = (
                    self._case(
                        known,
                        formula,
                        truth,
                        partial(self._closed, then, branch.given(formula, truth), rewrites),
                    )
                    for then, truth in ((if_true, True), (if_false, False))
                )
                return ("clash", ~formula, *cases)
            case parts.Rewrite(equation, then) if not branch.closed:
                atom, term = normal(equation).args
                return self._closed(then, branch, {**rewrites, atom: term}, known)
            case parts.Contradiction() if not branch.closed:
                return Refutation(self.script, known, branch, rewrites, how).proof()
        raise Uncovered("the exporter cannot follow a step of logic")


def _defining(owner: Term) -> Term:
    return normal(points.defining(owner))
