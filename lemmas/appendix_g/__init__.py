"""Appendix G: the error of the mean."""

__all__ = ["error_of_the_mean", "regret"]  # in the order of the paper
