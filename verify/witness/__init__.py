"""Exact evaluation at a witness, and the verdicts. Trusted."""
