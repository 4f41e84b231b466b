"""Proving a claim about an algorithm, for all its sizes. Start reading at `whole`."""
