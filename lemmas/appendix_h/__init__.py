"""Appendix H: generalising reinforcement learning."""

REPORT_ORDER = ["discounted_value", "average_value", "bellman_operator", "optimal_value"]
