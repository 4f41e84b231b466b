"""Experiments that measure what the theorems bound. The report draws them and checks them."""
