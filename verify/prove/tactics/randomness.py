"""Expectations over a random vector of known mean, expanded about that mean to second order."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from verify.kernel.normal import normal
from verify.logic.classes import CLASSES
from verify.logic.sorts import REAL, VEC, Dist
from verify.logic.substitution import apply, fresh, substitute
from verify.logic.terms import App, Lam, Num, Op, Term, Var, is_op, subterms
from verify.logic.vocabulary.arithmetic import ZERO, dot, norm
from verify.logic.vocabulary.probability import E, mean
from verify.models.linear import affine
from verify.prove.tactics.general import General, use_lemma
from verify.prove.tactics.knowledge import Knowledge


class Quadratic(NamedTuple):
    """The number constant + ⟨g − m, slope⟩ + curvature·‖g − m‖²."""

    constant: Term
    slope: Term
    curvature: Term


class Affine(NamedTuple):
    """The vector constant + factor·(g − m)."""

    constant: Term
    factor: Term


class _OtherShape(Exception):
    pass


def expansions(term: Term, known: Knowledge) -> Iterator[General]:
    """Lemmas that give or bound an expectation. The tactic has linearity, so products suffice."""
    law = term.args[0]
    if not (is_op(term, "E", "integrable") and isinstance(law, Var) and law.sort == Dist(VEC)):
        return
    g, centre = fresh("g", VEC, term.free | known.variables), _centre(law, known)
    body, expand = normal(apply(term.args[1], g)), _Expansion(g, centre, known)
    try:
        if body.sort == VEC:
            yield use_lemma(
                "second_order.of_affine", law, centre, term.args[1], *expand.affine(body)
            )
        elif isinstance(body, App) and body.argument.sort == VEC:
            values = (law, centre, Lam(g, body.argument), *expand.affine(body.argument))
            for fact in tuple(known.facts):
                if is_op(fact, *CLASSES) and fact.args[0] is body.function:
                    for name in CLASSES[fact.name].under_noise:
                        yield use_lemma(f"second_order.{name}", *values, *fact.args)
            yield use_lemma("second_order.jensen", *values, body.function)
        elif body.sort == REAL and body is not normal(norm(g - centre) ** 2):
            yield use_lemma(
                "second_order.of_quadratic", law, centre, term.args[1], *expand.quadratic(body)
            )
    except _OtherShape:
        return


def _centre(law: Term, known: Knowledge) -> Term:
    given = (f.args[1] for f in known.facts if is_op(f, "eq") and f.args[0] is mean(law))
    return next(given, mean(law))


class _Expansion:
    def __init__(self, g: Var, centre: Term, known: Knowledge) -> None:
        self.g, self.centre, self.known = g, centre, known

    def affine(self, vector: Term) -> Affine:
        form = affine(vector, self.g) if self.g in vector.free else (Num(0), vector)
        if form is None:
            raise _OtherShape
        return Affine(substitute(vector, {self.g: self.centre}), form[0])

    def quadratic(self, number: Term) -> Quadratic:
        done: dict[Term, Quadratic] = {}
        for term in subterms(number, into=self._is_combination):
            match term:
                case _ if self.g not in term.free:
                    done[term] = Quadratic(term, ZERO, Num(0))
                case Op("add" | "sub" as name, (a, b)):
                    pairs = zip(done[a], done[b], strict=True)
                    done[term] = Quadratic(*(Op(name, *two) for two in pairs))
                case Op("mul", (factor, rest)) if self.g not in factor.free:
                    done[term] = Quadratic(*(factor * part for part in done[rest]))
                case Op("pow", (Op("norm", (vector,)), Num(2))):
                    done[term] = self._product(vector, vector)
                case Op("dot", (left, right)):
                    done[term] = self._product(left, right)
                case Op("E", (Var() as law, function)) if law.sort == Dist(VEC):
                    done[term] = self.quadratic(self._averaged(law, function))
                case _:
                    raise _OtherShape
        return done[number]

    def _is_combination(self, term: Term) -> bool:
        return self.g in term.free and is_op(term, "add", "sub", "mul")

    def _product(self, left: Term, right: Term) -> Quadratic:
        (u, a), (v, b) = self.affine(left), self.affine(right)
        return Quadratic(dot(u, v), a * v + b * u, a * b)

    def _averaged(self, law: Var, function: Term) -> Term:
        """An inner expectation, over an independent vector, in closed form."""
        h, centre = fresh("h", VEC, function.free | self.known.variables), _centre(law, self.known)
        inner = _Expansion(h, centre, self.known).quadratic(normal(apply(function, h)))
        variance = E(law, Lam(h, norm(h - centre) ** 2))
        return normal(inner.constant + inner.curvature * variance)
