"""Appendix G: the error of the mean."""

REPORT_ORDER = ["regret", "error_of_the_mean"]
