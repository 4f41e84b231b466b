"""Appendix K: putting it all together."""
