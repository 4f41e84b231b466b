"""Measure and expectation."""
