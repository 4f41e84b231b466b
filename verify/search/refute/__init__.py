"""Counterexamples, and instances of the assumptions. The kernel has checked each one."""

from verify.search.refute.stages import find_instance, probe, refute

__all__ = ["find_instance", "probe", "refute"]
