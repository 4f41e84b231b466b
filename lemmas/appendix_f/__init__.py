"""Appendix F: stochastic gradient descent is a contraction."""
