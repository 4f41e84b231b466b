"""Appendix E: the mean cost, and where descent can go."""
