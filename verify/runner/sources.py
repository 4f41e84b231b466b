"""What the text of a user's Python module says, without running it."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import blake2b
from pathlib import Path

from verify.logic.errors import InputError, Location

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def module_in(file: Path) -> Module:
    status = file.stat()
    return _module(file.absolute(), status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4096)
def _module(file: Path, *version: int) -> Module:
    return Module(file, file.read_bytes())


def lines_of(statement: ast.stmt) -> range:
    """With those of its decorators."""
    first = min(part.lineno for part in (statement, *getattr(statement, "decorator_list", ())))
    return range(first, (statement.end_lineno or first) + 1)


@dataclass(eq=False)
class Module:
    """A file that does not parse has an `error` and an empty tree."""

    file: Path
    source: bytes

    @cached_property
    def _parsed(self) -> ast.Module | InputError:
        try:
            return ast.parse(self.source)
        except SyntaxError as error:
            place = Location(str(self.file), error.lineno or 1, error.offset or 1)
            return InputError(error.msg, place)
        except (ValueError, RecursionError) as error:
            return InputError(str(error), Location(str(self.file)))

    @property
    def error(self) -> InputError | None:
        return self._parsed if isinstance(self._parsed, InputError) else None

    @property
    def tree(self) -> ast.Module:
        return self._parsed if isinstance(self._parsed, ast.Module) else ast.Module([], [])

    @property
    def run_on_import(self) -> Iterator[ast.AST]:
        """The statements, less the bodies of functions and what only a script runs."""
        for statement in self.tree.body:
            if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
                own = {name for home in (self, *self.neighbours) for name in home.functions}
                words = re.findall(r"\w+", " ".join(map(ast.unparse, statement.decorator_list)))
                if not own.isdisjoint(words):  # a decorator of the project's may call it
                    yield statement
            elif isinstance(statement, ast.ClassDef):
                yield from (part for part in statement.body if not isinstance(part, _DEFINITIONS))
            elif not (isinstance(statement, ast.If) and "__main__" in ast.unparse(statement.test)):
                yield statement

    @cached_property
    def order(self) -> list[str]:
        """The names that `REPORT_ORDER` lists."""
        assigned = (n for s in self.defining.get("REPORT_ORDER", ()) for n in ast.walk(s))
        return [str(node.value) for node in assigned if isinstance(node, ast.Constant)]

    @cached_property
    def functions(self) -> dict[str, ast.AST]:
        return {s.name: s for s in self.tree.body if isinstance(s, _DEFINITIONS)}

    @cached_property
    def _imports(self) -> list[ast.Import | ast.ImportFrom]:
        return [n for n in ast.walk(self.tree) if isinstance(n, ast.Import | ast.ImportFrom)]

    @cached_property
    def aliases(self) -> dict[str, str]:
        return {a.asname: a.name for node in self._imports for a in node.names if a.asname}

    def calls(self, *code: ast.AST) -> Iterator[tuple[str, ast.Call]]:
        """Each call, under the name that the function has where it is defined."""
        for node in (node for part in code for node in ast.walk(part)):
            match node:
                case ast.Call(ast.Name(name)):
                    yield self.aliases.get(name, name), node
                case ast.Call(ast.Attribute(_, name)):
                    yield name, node

    @cached_property
    def _imported(self) -> list[Path]:
        """Where the modules that it imports would lie, were they its neighbours."""
        places, folders = [], self.file.parents
        for node in self._imports:
            level = getattr(node, "level", 0)
            base = (getattr(node, "module", "") or "").split(".")
            for parts in (base, *([*base, *alias.name.split(".")] for alias in node.names)):
                parts = list(filter(None, parts))
                if level:
                    places += [folder.joinpath(*parts) for folder in folders[level - 1 : level]]
                elif parts and parts[0] != "verify":
                    places.append(folders[0].joinpath(*parts))
                    places += [f.joinpath(*parts[1:]) for f in folders if f.name == parts[0]][:1]
        return [f for p in dict.fromkeys(places) for f in (Path(f"{p}.py"), p / "__init__.py")]

    @property
    def neighbours(self) -> list[Module]:
        """The modules of its own project that it imports."""
        return [module_in(file) for file in self._imported if file != self.file and file.is_file()]

    @property
    def reaches_us(self) -> bool:
        """Whether it imports this package, itself or through its neighbours."""
        reached = [self]
        for module in reached:
            if re.search(rb"^\W*(from|import)\b[^#\n]*\bverify\b", module.source, re.MULTILINE):
                return True
            reached += [other for other in module.neighbours if other not in reached]
        return False

    @cached_property
    def defining(self) -> dict[str, list[ast.stmt]]:
        defining: dict[str, list[ast.stmt]] = {}
        for statement in self.tree.body:
            if isinstance(statement, _DEFINITIONS):
                defining.setdefault(statement.name, []).append(statement)
            elif not isinstance(statement, ast.With):  # which states results, and no proof
                for node in ast.walk(statement):
                    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                        defining.setdefault(node.id, []).append(statement)
        return defining

    @cached_property
    def _mentions(self) -> dict[ast.stmt, tuple[bytes, list[str]]]:
        """For each statement, its text and the names in it."""
        lines, found = self.source.splitlines(), {}
        for statement in self.tree.body:
            text = b"\n".join(lines[number - 1] for number in lines_of(statement))
            words = dict.fromkeys(re.findall(r"\w+", text.decode(errors="replace")))
            found[statement] = text, [self.aliases.get(word, word) for word in words] + [*words]
        return found

    def digest(self, statement: ast.stmt) -> str:
        """Of a statement's text, and that of all that it may use here or in a neighbour."""
        used, texts = {(self, statement): None}, []
        pending = list(used)
        for module, user in pending:
            text, names = module._mentions[user]
            texts.append(text)
            homes = module.neighbours
            for name in names:
                for home in [module] if name in module.defining else homes:
                    for helper in home.defining.get(name, ()):
                        if (home, helper) not in used:
                            used[home, helper] = None
                            pending.append((home, helper))
        return blake2b(b"\n".join(texts), digest_size=8).hexdigest()
