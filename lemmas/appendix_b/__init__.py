"""Appendix B: the step on one example contracts."""
