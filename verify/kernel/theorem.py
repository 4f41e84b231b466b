"""Theorems, and the only rules that make them.

assume(p)                     p ⊢ p
discharge(p, Γ ⊢ q)           Γ − {p} ⊢ p ⇒ q
modus_ponens(⊢ p ⇒ q, ⊢ p)    ⊢ q
generalise(x, Γ ⊢ p)          Γ ⊢ ∀x. p, if x is not free in Γ
specialise(⊢ ∀x. p, t)        ⊢ p[t/x]
instantiate(⊢ p, sorts)       ⊢ p with its sort variables replaced, if it has no hypotheses
unfold(t)                     ⊢ t = the definition of t's symbol
cite(name)                    ⊢ a textbook fact; rewriting by equals is one
certify(⊢ p₁ … ⊢ pₙ, q, c)    ⊢ q, if c shows that p₁ … pₙ and ¬q are contradictory
consult(oracle, p)            ⊢ p, if a named oracle confirms it
label(name, ⊢ p)              ⊢ p, marked as a lemma that is stored on its own

The logic is classical and total: outside its domain a symbol has some value that no fact reveals,
except that a sum of no terms is 0.
"""

from __future__ import annotations

from collections.abc import Sequence

from verify.kernel import facts
from verify.kernel.branch import Branch
from verify.kernel.certificate import Certificate, check
from verify.kernel.errors import KernelError, require
from verify.kernel.normal import normal
from verify.logic.sorts import BOOL, Sort
from verify.logic.substitution import substitute, substitute_sorts
from verify.logic.terms import App, Lam, Op, Term, Var, is_op

ORACLES = ("mpmath", "sympy")


class Theorem:
    """`hypotheses ⊢ conclusion`, in normal form.

    `relies_on` names the facts and oracles beneath it, and `lemmas` the labelled theorems that it
    uses directly. `rule` and `inputs` record how it was made, so that it can be made again.
    """

    __slots__ = ("conclusion", "hypotheses", "inputs", "lemmas", "relies_on", "rule")

    hypotheses: frozenset[Term]
    conclusion: Term
    relies_on: frozenset[str]
    lemmas: frozenset[str]
    rule: str
    inputs: tuple[object, ...]

    def __init__(self, *_: object, **__: object) -> None:
        raise KernelError("only the kernel's rules make a theorem")

    def __setattr__(self, name: str, value: object) -> None:
        raise KernelError("a theorem cannot be changed")

    def __repr__(self) -> str:
        return f"{', '.join(sorted(map(repr, self.hypotheses)))} ⊢ {self.conclusion!r}".lstrip()


def _derive(
    conclusion: Term,
    rule: str,
    inputs: tuple[object, ...],
    premises: Sequence[Theorem] = (),
    **overrides: frozenset[object],
) -> Theorem:
    require(conclusion.sort == BOOL, "a theorem has to be a formula")
    require(all(type(premise) is Theorem for premise in premises), "a premise is no theorem")
    fields: dict[str, object] = {
        name: frozenset().union(*(getattr(premise, name) for premise in premises))
        for name in ("hypotheses", "relies_on", "lemmas")
    }
    fields.update(overrides, conclusion=normal(conclusion), rule=rule, inputs=inputs)
    theorem = object.__new__(Theorem)
    for name, value in fields.items():
        object.__setattr__(theorem, name, value)
    return theorem


def assume(formula: Term) -> Theorem:
    formula = normal(formula)
    return _derive(formula, "assume", (formula,), hypotheses=frozenset([formula]))


def discharge(formula: Term, theorem: Theorem) -> Theorem:
    formula = normal(formula)
    conclusion, left = Op("implies", formula, theorem.conclusion), theorem.hypotheses - {formula}
    return _derive(conclusion, "discharge", (formula, theorem), [theorem], hypotheses=left)


def modus_ponens(implication: Theorem, premise: Theorem) -> Theorem:
    formula = implication.conclusion
    require(is_op(formula, "implies"), "modus ponens needs an implication")
    require(formula.args[0] is premise.conclusion, "the premise is not the one asked for")
    return _derive(formula.args[1], "modus_ponens", (implication, premise), [implication, premise])


def generalise(variable: Var, theorem: Theorem, *further: Var) -> Theorem:
    """Any `further` variables are bound inside the first, together, which is only quicker."""
    conclusion = theorem.conclusion
    for each in reversed((variable, *further)):
        require(
            not any(each in hypothesis.free for hypothesis in theorem.hypotheses),
            f"{each.name} is free in an assumption, so it is not arbitrary",
        )
        conclusion = Op("forall", Lam(each, conclusion))
    return _derive(conclusion, "generalise", (variable, theorem, *further), [theorem])


def specialise(theorem: Theorem, *terms: Term) -> Theorem:
    """One term for each leading quantifier. They are put in together, which is only quicker."""
    formula, values = theorem.conclusion, dict[Var, Term]()
    for term in terms:
        if values and not (is_op(formula, "forall") and isinstance(formula.args[0], Lam)):
            formula, values = normal(substitute(formula, values)), {}
        require(is_op(formula, "forall"), "only a universal statement can be specialised")
        predicate = formula.args[0]
        require(predicate.sort.parts[0] == term.sort, "the term is of the wrong sort")
        if isinstance(predicate, Lam):
            formula, values[predicate.variable] = predicate.body, normal(term)
        else:
            formula = normal(App(predicate, term))
    return _derive(substitute(formula, values), "specialise", (theorem, *terms), [theorem])


def instantiate(theorem: Theorem, *sorts: tuple[Sort, Sort]) -> Theorem:
    require(not theorem.hypotheses, "sorts can only be chosen in a theorem without hypotheses")
    require(not theorem.conclusion.free, "sorts can only be chosen in a closed theorem")
    conclusion = substitute_sorts(theorem.conclusion, dict(sorts))
    return _derive(conclusion, "instantiate", (theorem, *sorts), [theorem])


def unfold(term: Term) -> Theorem:
    if not isinstance(term, Op) or term.symbol.meaning is None:
        raise KernelError("only a defined symbol can be unfolded")
    return _derive(term == term.symbol.at(term.symbol.meaning, term.args), "unfold", (term,))


def cite(name: str) -> Theorem:
    return _derive(facts.lookup(name).statement, "cite", (name,), relies_on=frozenset([name]))


def certify(premises: Sequence[Theorem], goal: Term, certificate: Certificate) -> Theorem:
    premises, goal = tuple(premises), normal(goal)
    theorem = _derive(goal, "certify", (premises, goal, certificate), premises)
    check(certificate, Branch([*((p.conclusion, True) for p in premises), (goal, False)]), {})
    return theorem


def consult(oracle: str, formula: Term) -> Theorem:
    require(oracle in ORACLES, "there is no such oracle")
    formula = normal(formula)
    # Imported here because sympy takes longer to load than most proofs take to check.
    if oracle == "sympy":
        from verify.kernel.oracles.sympy import confirms
    else:
        from verify.kernel.oracles.mpmath import confirms
    require(confirms(formula) is True, f"{oracle} does not confirm the formula")
    return _derive(formula, "consult", (oracle, formula), relies_on=frozenset([oracle]))


def label(name: str, theorem: Theorem) -> Theorem:
    return _derive(
        theorem.conclusion, "label", (name, theorem), [theorem], lemmas=frozenset([name])
    )
