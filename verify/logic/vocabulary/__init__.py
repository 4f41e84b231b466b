"""Every symbol of the language, a module per topic. Importing this package declares them all."""

from verify.logic.vocabulary import (
    algorithms,
    analysis,
    arithmetic,
    decisions,
    draws,
    functions,
    logic,
    operators,
    probability,
)

__all__ = [
    "algorithms",
    "analysis",
    "arithmetic",
    "decisions",
    "draws",
    "functions",
    "logic",
    "operators",
    "probability",
]
