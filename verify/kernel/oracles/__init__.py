"""Outside programs whose word the kernel takes, each for one narrow kind of formula."""
