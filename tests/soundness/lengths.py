"""Each check has a quick run, and a long one that `VERIFY_LONG=1` asks for."""

import os

LONG = os.environ.get("VERIFY_LONG") == "1"
