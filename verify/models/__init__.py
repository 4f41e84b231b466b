"""Concrete functions, measures and algorithms, and the tester that evaluates claims on them."""
