"""Contradictions among comparisons of numbers and vectors, by exact linear programming."""
