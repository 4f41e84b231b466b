"""Appendix I: the squared distance from the optimum."""

REPORT_ORDER = ["extremal_process", "closed_form", "stationary_bound"]
