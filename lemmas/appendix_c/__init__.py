"""Appendix C: wasserstein metrics and contractions."""
