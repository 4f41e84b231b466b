"""The exact numbers, for importers that have not yet moved to `verify.kernel.numbers`."""

from verify.kernel.numbers import *  # noqa: F403
