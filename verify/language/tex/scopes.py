"""How long a declaration lasts: to the end of a theorem's proof, of a proof, or of the context."""

from __future__ import annotations

from verify.language.reader.statements import Parsed, Reader
from verify.language.tex.names import Meaning
from verify.language.tex.theorems import Block

Line = Parsed | Meaning


class Scopes:
    """Keeps the lines in force, each with the block that it stands in."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._open: list[Block] = []
        self._lines: list[tuple[Block | None, Line]] = []
        self._ended: dict[Block, list[Line]] = {}
        self.count = 0  # of the lines that were ever added

    @property
    def block(self) -> Block | None:
        return self._open[-1] if self._open else None

    @property
    def doubted(self) -> Block | None:
        """A theorem with lines of its own, of which this text may or may not be the proof."""
        candidates = (theorem for block in self._open for theorem in block.candidates)
        return next(filter(self._ended.get, candidates), None)

    @property
    def formulas(self) -> dict[str, Meaning]:
        """The sequences that displays have defined, since the last `context`."""
        found: dict[str, Meaning] = {}
        for _, line in self._lines:
            if isinstance(line, Meaning):
                found[line.name] = line
            elif line.node.data == "context":
                found.clear()
        return found

    def add(self, line: Line) -> None:
        if isinstance(line, Parsed):
            self._reader.read(line)
            if line.node.data in ("claim", "erratum"):
                return
            if line.node.data == "context" and not self._open:
                self._lines = []
        self._lines.append((self.block, line))
        self.count += 1

    def enter(self, block: Block) -> None:
        """A proof that stands apart from its theorem gets the theorem's lines again."""
        self._open.append(block)
        for line in self._ended.get(block.theorem, ()) if block.theorem else ():
            self.add(line)

    def leave(self, block: Block) -> None:
        self._open.remove(block)
        if block.proof:
            return
        before = len(self._lines)
        for ending in filter(None, (block, block.theorem)):
            if ending not in self._ended and ending not in self._open:
                self._ended[ending] = [line for owner, line in self._lines if owner is ending]
                self._lines = [(owner, line) for owner, line in self._lines if owner is not ending]
        if len(self._lines) < before:
            self.restore()

    def restore(self) -> None:
        """Read the lines in force afresh, as is needed after one that failed."""
        self._reader.restart([line for _, line in self._lines if isinstance(line, Parsed)])
