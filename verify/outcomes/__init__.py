"""What a run finds out, as plain data, and its wording."""
