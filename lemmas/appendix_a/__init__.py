"""Appendix A: gradient steps contract on strongly convex functions."""
