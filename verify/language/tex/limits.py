"""Limits on a paper, besides those of a `.claims` file. Each is far above real use."""

MAX_MACRO_DEPTH = 200  # macros that call macros; a loop over the alphabet takes about 60
MAX_EXPANSION = 1_000_000  # tokens that macros and repeated files make
MAX_DISPLAY = 50_000  # tokens
MAX_FACTORS = 50_000  # that reading one link takes, where it has to read some again
MAX_MATRIX_FACTORS = 64  # in a product or a power of matrices, multiplied out
MAX_PARTS = 200  # gaps, words and marks of punctuation in one row
