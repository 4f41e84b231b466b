"""Small faults for a module: each changes one operator, constant, argument or statement."""

from __future__ import annotations  # `compile` passes this on, and the kernel needs it

import ast
import copy
import sys
from collections import Counter
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from types import CodeType

from verify.kernel.numbers import ONE
from verify.logic.sorts import REAL, VEC

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.Mult],
    ast.FloorDiv: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.BitOr: [ast.BitAnd],
    ast.BitAnd: [ast.BitOr],
    ast.Lt: [ast.LtE, ast.GtE],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.LtE],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
NAMES = {"any": "all", "all": "any", "min": "max", "max": "min", "REAL": "VEC", "VEC": "REAL"}
NAMES |= {"ZERO": "ONE"}
# In the certificate checker, ZERO is a set of signs.
SIGN_NAMES = {"ZERO": "NONNEGATIVE", "NONNEGATIVE": "ZERO", "ANY": "NONNEGATIVE"}
# For a module that does not import them: a mutant that dies of a NameError tests nothing.
SPARE_NAMES = {"ONE": ONE, "REAL": REAL, "VEC": VEC}
# A call of one of these is replaced by its argument.
WRAPPERS = ("normal", "abs", "holds", "reduced")
# Types, messages and declarations, which decide nothing.
SKIPPED_FIELDS = ("annotation", "returns", "decorator_list", "pattern", "exc")


@dataclass(frozen=True)
class Mutant:
    """`name` holds no line number, so it stays the same while the code around it changes."""

    module: str
    name: str
    lines: range
    in_function: bool
    tree: ast.Module
    original: ast.AST
    replacement: ast.AST

    def compiled(self):
        """The function, class or assignment that holds the fault."""
        whole = next(s for s in self.tree.body if s.lineno <= self.lines.start <= s.end_lineno)
        changed = copy.deepcopy(whole, {id(self.original): self.replacement})
        tree = ast.fix_missing_locations(ast.Module([changed], []))
        return compile(tree, sys.modules[self.module].__file__, "exec")

    def install(self, code, functions):
        """Put the fault into this process, wherever the module's functions have been imported."""
        namespace = vars(sys.modules[self.module])
        namespace.update(SPARE_NAMES | namespace)
        if not self.in_function:
            before = dict(namespace)
            exec(code, namespace)
            self._rebuild_constants(namespace, before)
        codes = {_identity(inner): inner for inner in _codes(code)}
        for function in functions:
            if (new := codes.get(_identity(function.__code__))) is not None:
                function.__code__ = new

    def _rebuild_constants(self, namespace, before):
        """A changed constant reaches those that are made of it, and the modules that import it."""

        def changed():
            return {name for name, old in before.items() if namespace[name] is not old}

        for statement in self.tree.body:
            later = statement.lineno >= self.lines.stop
            if later and isinstance(statement, ast.Assign | ast.AnnAssign):
                used = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
                if used & changed():
                    exec(compile(ast.Module([statement], []), "<constant>", "exec"), namespace)
        for module, name in product(list(sys.modules.values()), changed()):
            if name in vars(module) and vars(module)[name] is before[name]:
                setattr(module, name, namespace[name])


def _identity(code):
    return code.co_filename, code.co_qualname, code.co_firstlineno, code.co_freevars


def _codes(code):
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _codes(constant)


def mutants_of(module):
    tree, seen = ast.parse(Path(module.__file__).read_text(encoding="utf-8")), Counter()
    names = NAMES | SIGN_NAMES if hasattr(module, "NONNEGATIVE") else NAMES
    for node, function, statement in _places(tree, "", tree):
        for replacement in _replacements(node, names):
            ast.copy_location(replacement, node)
            change = f"{_short(node)} → {_short(replacement)}"
            name = f"{module.__name__.rpartition('.')[2]}.{function or 'constant'}: {change}"
            seen[name] += 1
            name += f" #{seen[name]}" if seen[name] > 1 else ""
            lines = range(statement.lineno, statement.end_lineno + 1)
            yield Mutant(module.__name__, name, lines, bool(function), tree, node, replacement)


def _short(node):
    return ast.unparse(node).replace("\n", " ")


def _places(parent, function, statement):
    """Each node that runs, with its function and the smallest statement or guard around it."""
    for field, value in ast.iter_fields(parent):
        if field in SKIPPED_FIELDS or isinstance(parent, ast.arguments):
            continue
        nodes = value if isinstance(value, list) else [value]
        if field == "args" and _calls(parent, "require"):
            nodes = nodes[:1]
        for node in nodes:
            if isinstance(node, ast.FunctionDef) and node.name != "__repr__":
                yield from _places(node, function or node.name, node)
            elif isinstance(node, ast.ClassDef):
                methods = [part for part in node.body if isinstance(part, ast.FunctionDef)]
                yield from _places(ast.Module(methods, []), function, node)
            elif isinstance(node, ast.AST) and (function or not _declares(node)):
                own = isinstance(node, ast.stmt) or (node and field in ("guard", "test"))
                own = own and not isinstance(parent, ast.IfExp)
                yield node, function, node if own else statement
                yield from _places(node, function, node if own else statement)


def _declares(node):
    alias = isinstance(node, ast.AnnAssign) and "TypeAlias" in ast.unparse(node.annotation)
    return alias or isinstance(node, ast.If | ast.FunctionDef)


def _calls(node, *names):
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") in names


def _but(node, **changes):
    return type(node)(**{**dict(ast.iter_fields(node)), **changes})


def _replacements(node, names):
    match node:
        case ast.Expr(ast.Call(ast.Attribute(owner))) if _calls(owner, "super"):
            yield ast.Expr(owner.func)  # the name keeps the method's cell, so its code still fits
        case ast.Expr(ast.Call() | ast.Yield() | ast.YieldFrom()) | ast.AugAssign() | ast.Raise():
            yield ast.Pass()
        case ast.Assign([ast.Attribute() | ast.Subscript()]):
            yield ast.Pass()
        case ast.Break():
            yield ast.Continue()
        case ast.Continue():
            yield ast.Break()
        case ast.BinOp(op=operator):
            yield from (_but(node, op=other()) for other in OPERATORS.get(type(operator), ()))
        case ast.Compare(ops=[first, *rest]):
            yield from (_but(node, ops=[other(), *rest]) for other in OPERATORS[type(first)])
        case ast.BoolOp(operator, parts):
            yield _but(node, op=ast.And() if isinstance(operator, ast.Or) else ast.Or())
            for dropped in parts:
                kept = [part for part in parts if part is not dropped]
                yield copy.copy(kept[0]) if len(kept) == 1 else _but(node, values=kept)
        case ast.UnaryOp(operand=inner):
            yield copy.copy(inner)
        case ast.IfExp(_, then, otherwise):
            yield from map(copy.copy, (then, otherwise))
        case ast.Constant(bool(truth)):
            yield ast.Constant(not truth)
        case ast.Constant(int(number)):
            yield ast.Constant(number + 1)
        case ast.Name(name, ast.Load()) if name in names:
            yield _but(node, id=names[name])
        case ast.Call(args=[inner]) if _calls(node, *WRAPPERS):
            yield copy.copy(inner)
