"""Derivations of the statements that the search does not prove by itself."""
