"""From files to outcomes: loading, deciding each claim in a worker, and judging each entry."""
