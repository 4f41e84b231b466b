"""Every symbol of the language, a module per topic. Importing this package declares them all."""

from verify.logic.vocabulary import (
    analysis,
    arithmetic,
    decisions,
    draws,
    functions,
    logic,
    probability,
)

__all__ = ["analysis", "arithmetic", "decisions", "draws", "functions", "logic", "probability"]
