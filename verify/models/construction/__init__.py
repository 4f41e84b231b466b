"""Building instances that meet a claim's assumptions, a variable at a time."""
