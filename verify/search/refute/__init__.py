"""Counterexamples, and instances of the assumptions. The kernel checks each one before it leaves."""

from verify.search.refute.stages import find_instance, probe, refute

__all__ = ["find_instance", "probe", "refute"]
