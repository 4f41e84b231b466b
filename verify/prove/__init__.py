"""The untrusted search for proofs."""
