"""The two ways to write claims down: `.claims` files and Python modules."""
