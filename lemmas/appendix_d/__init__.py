"""Appendix D: Wasserstein distances against means, deviations and limits."""

REPORT_ORDER = ["kantorovich_rubinstein", "deviation", "cesaro"]
