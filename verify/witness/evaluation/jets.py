"""Values and derivatives of forms at a point, by the chain rule."""

from __future__ import annotations

from collections.abc import Mapping
from math import prod

from verify.kernel.errors import Undecided
from verify.kernel.numbers import ONE, ZERO, Number, same
from verify.witness.evaluation.algebra import total
from verify.witness.evaluation.forms import Atom, Coordinate, Generator, terms_of
from verify.witness.evaluation.profiles import ABS, RAMP, ROOT

# Partial derivatives. An atom at a kink has none, and appears as a variable of its own.
Gradient = dict[Generator, Number]


class Jet:
    """The point gives values to some coordinates, and the others stay unknown constants."""

    def __init__(self, point: Mapping[Coordinate, Number]) -> None:
        self._values: dict[Generator, Number] = dict(point.items())
        self._gradients: dict[Generator, Gradient] = {x: {x: ONE} for x in point}

    def value(self, form: Number) -> Number:
        return total(prod(map(self._value, m), start=c) for m, c in terms_of(form).items())

    def gradient(self, form: Number) -> Gradient:
        result: Gradient = {}
        for monomial, c in terms_of(form).items():
            for at, generator in enumerate(monomial):
                factor = prod(map(self._value, monomial[:at] + monomial[at + 1 :]), start=c)
                for variable, slope in self._gradient(generator).items():
                    part = factor if slope is ONE else factor * slope
                    result[variable] = result[variable] + part if variable in result else part
        return result

    def _value(self, generator: Generator) -> Number:
        if generator not in self._values:
            if isinstance(generator, Coordinate):
                return generator.form
            self._values[generator] = generator.profile(self.value(generator.inner))
        return self._values[generator]

    def _gradient(self, generator: Generator) -> Gradient:
        if generator not in self._gradients and isinstance(generator, Atom):
            self._gradients[generator] = self._chain(generator)
        return self._gradients.get(generator, {})

    def _chain(self, atom: Atom) -> Gradient:
        inner, at = self.gradient(atom.inner), self.value(atom.inner)
        if not inner:
            return {}
        if atom.profile in (RAMP, ABS, ROOT) and same(at, ZERO):
            if any(isinstance(variable, Atom) for variable in inner):
                raise Undecided("one kink lies inside another")
            return {atom: ONE}
        slope = atom.profile.derivative(at)
        return {variable: slope * part for variable, part in inner.items()}
