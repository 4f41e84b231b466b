"""Appendix D: Wasserstein distances against means, deviations and limits."""

__all__ = ["cesaro", "deviation", "kantorovich_rubinstein"]  # in the order of the paper
