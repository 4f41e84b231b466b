"""The untrusted tactics that take a goal apart and apply general lemmas to it."""
