"""Appendix C: Wasserstein metrics and contractions."""
