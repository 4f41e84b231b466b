"""The notation that needs no declaration: sums, minima, gradients, expectations, prox and more."""

from __future__ import annotations

import re
from dataclasses import replace

from verify.language.reader.calls import FUNCTION, SET
from verify.language.reader.syntax import Node
from verify.language.tex import expectations, pieces
from verify.language.tex.commands import BRACKETS
from verify.language.tex.expectations import Held
from verify.language.tex.formulas import FOLDS, Formula
from verify.language.tex.names import Letter, Meaning, letter_of
from verify.language.tex.pieces import Matrix, Piece, Unreadable, Value, call, is_a, plain, tree
from verify.language.tex.ranges import Range, range_of, require_whole_numbers
from verify.language.tex.runs import Symbols, outermost, split, subject
from verify.language.tex.symbols import Symbol, within, written
from verify.logic.sorts import REAL, VEC

_PROJECTIONS = ("Pi", "varPi", "P", "proj", "Proj", "∏")
_TRANSPOSES = ("^(T)", "^(⊤)")
_ORDERS = ("O", "o", "Theta", "Omega")


class Notation(Formula):
    def operator(self, symbol: Symbol) -> Piece:
        if symbol.is_("∇") and self.sees("_", "^") and self.names.is_taken("nabla"):
            return self.named(symbol)
        if symbol.is_("∇"):
            return self._gradient(symbol)
        if not symbol.is_("∑", "∏", "𝔼"):
            raise self.unexpected(symbol)
        return self.undeclared(Letter(symbol, symbol.text, "", tuple(self.scripts())))

    def undeclared(self, letter: Letter) -> Piece:
        word, at, scripts = letter.base, letter.at, letter.scripts
        if letter.suffix.endswith("'") and self.sees("("):
            found = self.names.find(
                replace(letter, suffix=letter.suffix[:-1]), is_operand_next=True
            )
            if found and found.meaning.sort == FUNCTION and not found.powers:
                return self._at_a_point("grad", at, self.value(found, at).node)
        if word in _ORDERS and self.sees("("):
            raise Unreadable(f"{word}(·) leaves its constant open; state one", at)
        if letter.suffix:
            raise self.names.unknown(letter)
        if word in _PROJECTIONS and (region := self._set(scripts)):
            return self._at_a_point("project", at, region)
        if word in ("inf", "min") and (least := self._least_value(letter)):
            return least
        if word in FOLDS:
            return self._fold(letter) if scripts or at.kind == "sign" else self._extremum(at)
        if word in ("𝔼", "E"):
            return self._expectation(at, scripts)
        if word.lower() == "prox":
            return self._prox(at, scripts)
        if word in ("log", "ln", "exp"):
            return self._elementary(at, scripts)
        if word == "e" and not self.names.is_taken(word) and all(s.is_("^") for s in scripts):
            exponents = [self.number(script.parts[0], script) for script in scripts[:1]]
            value = call("exp", at, *exponents or [pieces.number("1", at).node])
            return self.powers(Value(value, REAL, at), scripts[1:])
        is_unit = all(s.is_("_") and written(s.parts[0]) in ("n", "d") for s in scripts)
        if word in ("I", "Id") and is_unit and not self.names.is_taken(word):
            return Matrix(lambda x: x, lambda x: x, at, size=0)
        if word in ("arg", "argmin", "argmax"):
            raise Unreadable("name the minimiser above, as in % verify: let y = argmin(f, C)", at)
        raise self.names.unknown(letter)

    def _at_a_point(self, name: str, at: Symbol, *before: Node) -> Value:
        point = (plain(argument, VEC).node for argument in self.arguments(at))
        return Value(call(name, at, *before, *point), VEC, at)

    def _gradient(self, at: Symbol) -> Piece:
        scripts = self.scripts()
        if any(written(script.parts[0]) not in ("T", "⊤") or script.is_("_") for script in scripts):
            raise Unreadable("only the plain gradient can be read, with no script on ∇", at)
        letter = self.letter(self.take())
        if member := self.member(letter):
            node = call("grad", at, plain(member[0], FUNCTION).node, member[1])
            return self.powers(Value(node, VEC, at), scripts)
        if (found := self.names.find(letter, is_operand_next=True)) is None:
            raise self.names.unknown(letter)
        function = plain(self.value(found, letter.at), FUNCTION)
        for script in found.powers:
            raise self.unexpected(script)
        return self.powers(self._at_a_point("grad", at, function.node), scripts)

    def _set(self, scripts: Symbols) -> Node | None:
        letter = letter_of(scripts[0].parts[0]) if len(scripts) == 1 else None
        found = letter and self.names.find(letter, is_operand_next=False)
        is_set = found and found.meaning.sort == SET and not found.powers
        return self.value(found, scripts[0]).node if found and is_set else None

    def _prox(self, at: Symbol, scripts: Symbols) -> Value:
        """The subscript is a multiple of the function, or the function and the step."""
        factors: list[tuple[str, Piece]] = []
        for script in scripts:
            for part in split(script.parts[0], ",")[0]:
                factors += (inner := self.inner(part, script)).factors()
                if inner.next:
                    raise self.unexpected(inner.next)
        functions = [f for sign, f in factors if is_a(f, FUNCTION) and sign != "/"]
        if len(functions) != 1:
            raise Unreadable(r"prox needs a function and its step, as in prox_{\eta h}(x)", at)
        if scripts[1:] and any(written(s.parts[0]).lstrip("-").isdecimal() for s in scripts):
            raise Unreadable(r"this may be a step or a power; write prox_{\eta h}(x)", at)
        step = [(sign, f) for sign, f in factors if f is not functions[0]]
        if not step or step[0][0] == "/":
            step.insert(0, ("", pieces.number("1", at)))
        function, size = plain(functions[0], FUNCTION), plain(pieces.product(step), REAL)
        return self._at_a_point("prox", at, function.node, size.node)

    def _elementary(self, at: Symbol, scripts: Symbols) -> Piece:
        name, is_bracketed = "exp" if at.text == "exp" else "log", self.sees("(", "[", "{")
        if is_bracketed:
            argument = self.inner(self.bracketed(self.take()), at).whole()
        else:
            start, argument = self.position, self.factor()
            self.refuse_a_tail(start, name)
        is_open = not is_bracketed and (self.sees_a_factor or self.sees("/"))
        if is_open or (name == "log" and self.sees("^")):
            cause = f"what follows may be inside the {name} or outside"
            raise Unreadable(f"{cause}; write {name}(…) or ({name} …)", self.take())
        node = call(name, at, plain(argument, REAL).node)
        for base in (script for script in scripts if script.is_("_") and at.text == "log"):
            divisor = call("log", base, self.number(base.parts[0], base))
            node, scripts = (
                pieces.combined(node, "/", divisor, base),
                [s for s in scripts if s is not base],
            )
        if any(written(script.parts[0]).startswith("-") for script in scripts):
            raise Unreadable(f"this may be a power of {name} or its inverse", at)
        return self.powers(Value(node, REAL, at), scripts)

    def _least_value(self, letter: Letter) -> Piece | None:
        """`inf f` or `inf_x f(x)` over all vectors is the name f_inf, which the author explains."""
        below = "".join(written(script.parts[0]) for script in letter.scripts)
        over = re.fullmatch(r"(\w+?)(inℝ\^\(.\))?|", below)
        function = self.next and self.next.kind == "name" and letter_of([self.next])
        found = function and self.names.find(function, is_operand_next=True)
        if not (over and found and found.meaning.sort == FUNCTION):
            return None
        argument, start = f"({over[1]})" if below else "", self.position + 1
        end = start + 3 * bool(below)
        rest = self.symbols[end:]
        is_whole = not rest or rest[0].is_("+", "-", *BRACKETS.values())
        if written(self.symbols[start:end]) != argument or not is_whole:
            return None
        if any(symbol.text == over[1] for symbol in within(rest)):
            return None
        self.position, name = end, f"{found.meaning.name}_{letter.base}"
        if least := self.names.find(Letter(letter.at, name), is_operand_next=False):
            return self.value(least, letter.at)
        example = f"let {name} = {found.meaning.name}(argmin({found.meaning.name}))"
        raise Unreadable(f"say what this value is, as in % verify: {example}", letter.at)

    def _extremum(self, at: Symbol) -> Value:
        values = (plain(argument, REAL).node for argument in self.arguments(at))
        return Value(call(FOLDS[at.text], at, *values), REAL, at)

    def _fold(self, letter: Letter) -> Piece:
        word, at, steps = FOLDS[letter.base], letter.at, self._steps(letter)
        with self.names.binding({index.text: REAL for index in steps.letters}) as bound:
            start = self.position
            if word == "prod":
                body = self._multiplicand(bound)
            else:
                body = pieces.product(self.factors(self._reach(steps)))
            if word == "sum":
                body = self._with_further_terms(body, steps, bound)
            elif self._reach(steps) > self.position:
                cause = f"the index of this {word} comes again after its first term"
                raise Unreadable(f"{cause}; put brackets around what it takes", at)
        if word in ("min", "max"):
            below = [symbol for script in letter.scripts for symbol in script.parts[0]]
            taken = self.symbols[start : self.position]
            require_whole_numbers(steps.letters, below, taken, self.names)

        def folded(node: Node) -> Node:
            for index in reversed(bound):
                node = tree("fold", pieces.token(word, at), node, steps.node(index.name))
            return node

        return replace(pieces.mapped(body if word == "sum" else plain(body, REAL), folded), at=at)

    def _steps(self, letter: Letter) -> Range:
        below, above = ([s for s in letter.scripts if s.is_(side)] for side in "_^")
        steps = range_of(below[0].parts[0], below[0], self) if len(below) == 1 else None
        if steps and len(above) == 1 and not steps.high:
            steps = replace(steps, high=self.number(above.pop().parts[0], letter.at))
        if not steps or above or not steps.high:
            cause = f"this {FOLDS[letter.base]} needs a range of whole numbers with both its ends"
            raise Unreadable(rf"{cause}, as in _{{k=1}}^{{T}} or _{{0 \le k < T}}", letter.at)
        return steps

    def _with_further_terms(self, body: Piece, steps: Range, bound: list[Meaning]) -> Piece:
        """Up to the last in which an index is free."""
        longer, end, reach = body, self.position, self._reach(steps)
        while self.position < reach and self.sees("+", "-"):
            since = len(self.names.used)
            longer = self.plus_a_term(longer)
            if self.uses(bound, since):
                body, end = longer, self.position
        self.position = end
        return body

    def _reach(self, steps: Range) -> int:
        """Past the last symbol that has the letter of an index, before another range takes it."""
        letters, reach = {index.text for index in steps.letters}, self.position
        rest = self.symbols[self.position :]
        is_taken = False
        for place, (symbol, is_outer) in enumerate(zip(rest, outermost(rest), strict=True)):
            is_taken &= not (is_outer and symbol.is_(")", "]", "}", "+", "-"))
            found = any(part.kind == "name" and part.text in letters for part in within([symbol]))
            is_a_range = found and symbol.is_("_") and rest[max(place - 1, 0)].text in FOLDS
            own = subject(symbol.parts[0]) if is_a_range else ()
            if is_a_range and not (own and letters.isdisjoint(letter.text for letter in own)):
                if is_outer and rest[place - 1].is_("∑"):
                    break
                is_taken = True
            reach = self.position + place + 1 if found and not is_taken else reach
        return reach

    def _multiplicand(self, bound: list[Meaning]) -> Piece:
        """A product takes its factors up to a bracket, if no later one has the index."""
        start, first = self.position, self.factor()
        end, since = self.position, len(self.names.used)
        factors = self.factors(first=(start, first))
        if self.position == end or self.uses(bound, self.last_factor):
            return pieces.product(factors)
        if self.symbols[start].is_("(", "[", "{") and not self.uses(bound, since):
            self.position = end
            return first
        cause = "this factor may be inside the product or outside; add brackets"
        raise Unreadable(cause, factors[-1][1].at)

    def _expectation(self, at: Symbol, scripts: Symbols) -> Piece:
        if any(script.is_("^") for script in scripts) or scripts[1:]:
            raise Unreadable("an expectation takes one subscript, and no superscript", at)
        held = expectations.held_below(scripts[0], self) if scripts else Held(None)
        if self.sees("(", "[", "{"):
            opening = self.take()
            inside, given = expectations.at_the_bar(self.bracketed(opening))
            goes_on = self.sees_a_factor and not self.sees("𝔼") and opening.is_("(")
            if opening.is_("(") and self.sees("·", "×", "*"):
                goes_on = expectations.is_random(self.symbols[self.position :], self.names)
            is_power = self.sees("^") and written([self.symbols[self.position]]) not in _TRANSPOSES
            if (is_power or goes_on) and given is None:
                cause = "what follows may be inside the expectation or outside"
                raise Unreadable(f"{cause}; write E[…] or (E[…]) around the whole", self.take())
            if given is not None and scripts:
                raise Unreadable("condition by a subscript or by a bar, not by both", at)
            held = held if given is None else expectations.held_given(given, at, self)
            body = self.inner(inside, opening).whole()
        else:
            body = self.product()
        return replace(pieces.mapped(body, lambda node: held.around(node, at, self.names)), at=at)
