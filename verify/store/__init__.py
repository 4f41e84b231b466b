"""Proofs and witnesses as stored data. Reading one back runs it through the kernel again."""
