"""Results of our own: a shorter route to the main theorems, and better constants."""

__all__ = ["sharper", "short_route"]  # in the order of the paper
