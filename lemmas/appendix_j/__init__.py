"""Appendix J: the support vector machine."""
