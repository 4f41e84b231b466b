"""Instances of facts and lemmas about the terms that arithmetic treats as unknowns."""
