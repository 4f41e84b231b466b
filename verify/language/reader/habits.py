"""Habits of written mathematics that a file cannot read. No advice may change what was meant."""

from __future__ import annotations

import re

_PREMISE = "for an implication, assume its premise, or write not (A) or B"
_LATEX = {
    **dict.fromkeys(("le", "leq", "leqslant"), "<="),
    **dict.fromkeys(("ge", "geq", "geqslant"), ">="),
    **dict.fromkeys(("ne", "neq"), "!="),
    **dict.fromkeys(("cdot", "times"), "*"),
    **dict.fromkeys(("frac", "dfrac", "tfrac"), "(a)/(b)"),
    **dict.fromkeys(("|", "lVert", "rVert", "Vert"), "norm(x)"),
    **dict.fromkeys(("langle", "rangle", "top"), "dot(x, y)"),
    **dict.fromkeys(("left", "right", "big", "Big"), "a plain bracket"),
    **dict.fromkeys(("mathbb", "mathbf", "mathrm", "text", "operatorname"), "the plain name"),
    "nabla": "grad(f, x)",
    "sqrt": "sqrt(x)",
    "sum": "sum(a[k] for k in 1..5)",
}
# What the text before the error ends with, what the rest starts with, and the advice.
_HABITS = (
    (r"\d", r",\d", "a comma does not belong in a number; write 0.5 for 0,5 and 1000 for 1,000"),
    (r"\d", r"(\s+|_|')\d", "write a number without gaps, or put an operator between two numbers"),
    (r"", r"=<", "write <= for at most"),
    (r"", r"=>|==>|⇒|⟹|→", "write >= for at least; for an implication, assume its premise"),
    (r"-", r">", "for an implication, assume its premise"),
    (r"<", r">", "write != for not equal"),
    (r"", r"~=", "write != for not equal"),
    (r"/", r"=", "write != for not equal"),
    (r"", r"&", "write and"),
    (r"", r"\|\| ", "write or"),
    (r"\d", r"\.\d", "a number has one decimal point, and no mark between thousands"),
    (r"", r"[{}$]", "LaTeX is not read; use round brackets, as in x^(n + 1), and no $"),
    (r"", r"[ᵀ⊤]", "write dot(x, y) for an inner product"),
    (r"", r"<[^<>,=]+,[^<>=]+>", "write dot(x, y) or ⟨x, y⟩ for an inner product"),
    (r"\^", r"\*", "a name cannot hold a star; write x_star"),
    (r"", r"[¼-¾⅐-⅞]", "write a fraction with a slash, as in 1/2"),
    (r"", r"[²³¹⁰-ⁿʰ-˿ᴬ-ᵡ]", "write this power with ^ and brackets, as in x^(n + 1)"),
    (r"", r"%", "write a percentage as a number, as in 0.05; a comment starts with #"),
    (r"/", r"/", "a comment starts with #, and division is a single /"),
    (r"", r"[.,]$", "a statement ends without a full stop or comma; remove it"),
    (r"", r"(?i:and|or|not)\b(?<![a-z]{2})|(And|Or|Not)\b", "write and, or, not in lower case"),
    (r"", r"(then|if|when|whenever|where)\b", _PREMISE),
    (r"", r"(iff|<=>|⇔)", "state each direction as a claim of its own"),
    (r"", r"mod\b", "there is no mod; declare an integer for the quotient"),
    (r"", r";", "write one statement on each line, with no semicolon"),
)
_QUANTIFIER = re.compile(r"(?i)\b(for ?all|for every|for each|exists)\s*$")
_INTERVAL = re.compile(r"([\w']+)\s*(?:\bin\b|∈)\s*([(\[\]])([^,]+),([^,]+?)([)\]\[])(?![\w)])")
# A sign that marks a positive or negative part, and would be read as the start of an exponent.
_SIGNED_PART = re.compile(
    r'"[^"\n]*"|(?:\^|\*\*)\s*(?:[({](?=[+-][)}]))?(\+(?![\d.])|-(?=\s*(?:[-+*/<>=≤≥)}]|$)))|([⁺₊])'
)


def latex_command(rest: str) -> str:
    if command := re.match(r"\\([A-Za-z]+|.?)", rest):
        plain = _LATEX.get(command[1], command[1] if command[1].isalpha() else "plain text")
        return f"LaTeX commands are not read; write {plain} for {command[0]}"
    return ""


def advice(before: str, rest: str) -> str:
    """For a statement that stops parsing between these two texts."""
    last, gap = before.rstrip()[-1:], before[len(before.rstrip()) :]
    if _QUANTIFIER.search(before[-20:]) or re.match(r"[∀∃]|(for ?all|exists)\b", rest):
        return "a claim is about all values of what is declared, and has no quantifier of its own"
    if re.search(r"(\bin|∈)\s*$", before[-20:]) and (found := interval(before[-80:] + rest[:200])):
        return found
    if re.search(r"\b(NOT|Not)\s*$", before[-20:]):
        return "write and, or, not in lower case"
    if re.search(r"\bif\s*$", before[-20:]):
        return _PREMISE
    for ending, start, words in _HABITS:
        if re.match(ending, last) and (re.match(start, rest) or re.match(start, gap + rest)):
            return words
    return ""


def interval(text: str) -> str:
    if found := _INTERVAL.search(text[:1000]):
        name, opening, low, high, closing = map(str.strip, found.groups())
        above, below = ("<=" if end in "[]" else "<" for end in (opening, closing))
        above, below = "<" if opening == "]" else above, "<" if closing == "[" else below
        finite = [not re.search("inf|∞", end) for end in (low, high)]
        bounds = f"{f'{low} {above} ' * finite[0]}{name}{f' {below} {high}' * finite[1]}"
        return f"an interval is written with inequalities: {bounds}"
    return ""


def listed(before: str, rest: str) -> str:
    """For a comma between statements, or between the subjects of one."""
    subject = re.search(r"(?:\b(?:assume|and|or)|:)\s*([\w']+)\s*$", before[-80:])
    others = re.match(r"((?:,\s*[\w']+\s*)+)([<>=!≤≥≠]=?[^,]{1,40})$", rest)
    if subject and others and not re.search(r"\b(and|or)\b", others[2]):
        names = [subject[1], *re.findall(r"[\w']+", others[1])]
        return "state it of each: " + " and ".join(f"{name} {others[2]}" for name in names)
    return "join statements with and, not with a comma, and give each its own relation"


def product(before: str, left: str, right: str, goes_on: bool) -> str:
    """For two operands side by side. After / or ^, putting * between them is only one reading."""
    earlier = before.rstrip().removesuffix(left).rstrip()
    if goes_on and earlier.endswith(("/", "^", "**")):
        return f"write * after {left}, and put all of a divisor or an exponent in brackets"
    if left.endswith("'"):
        return f"write dot(x, y) for the inner product x'y, or {left}*{right} for a product"
    if earlier.endswith("/"):
        return (
            f"write /({left}*{right}) to divide by both, or /{left}*{right} to multiply by {right}"
        )
    if earlier.endswith("^") and left in ("T", "t", "top"):
        return f"write dot(x, y) for the inner product x^{left} y"
    if earlier.endswith(("^", "**")):
        return f"write ^({left}*{right}) if both are the exponent, or else ^{left}*{right}"
    return f"for a product write {left}*{right}"


def signed_part(text: str) -> tuple[int, str] | None:
    """The place of an a^+ or a^-, with the advice."""
    for found in _SIGNED_PART.finditer(text):
        if found[1] == "-":
            return found.start(), "write max(-a, 0) for the negative part a^-"
        if found[1] or found[2]:
            return found.start(), "write max(a, 0) for the positive part a^+"
    return None
