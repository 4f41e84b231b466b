"""Untrusted search for certificates, counterexamples and best constants."""
