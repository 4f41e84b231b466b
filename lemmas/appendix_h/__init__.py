"""Appendix H: generalising reinforcement learning."""

__all__ = [
    "average_value",
    "bellman_operator",
    "discounted_value",
    "optimal_value",
]  # in the order of the paper
