"""Terms, claims and values as text and as LaTeX."""
