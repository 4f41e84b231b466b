"""Proofs written step by step, and the untrusted tactics that fill in each step."""
