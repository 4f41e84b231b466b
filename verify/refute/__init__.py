"""Counterexamples, and instances of the assumptions. The kernel has checked each one."""

from verify.refute.stages import covers, find_instance, probe, refute

__all__ = ["covers", "find_instance", "probe", "refute"]
