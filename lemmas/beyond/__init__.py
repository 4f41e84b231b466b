"""Results of our own: a shorter route to the main theorems, and better constants."""

REPORT_ORDER = ["short_route", "sharper"]
