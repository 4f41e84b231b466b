"""Appendix I: the squared distance from the optimum."""

__all__ = ["closed_form", "extremal_process", "stationary_bound"]  # in the order of the paper
