"""Check the lemmas of a paper by exact proof, exact counterexample or property test."""
