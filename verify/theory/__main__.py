"""`python -m verify.theory [--fresh] [TOPIC | TOPIC.NAME]…` stores the proofs that are stale."""

from __future__ import annotations

import argparse
import sys

from verify import theory
from verify.derive.library import lemmas
from verify.logic.errors import InputError
from verify.store.files import write_atomically


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--fresh", action="store_true", help="derive stored lemmas again too")
    options = parser.parse_args()
    failed = False
    for lemma in lemmas(*dict.fromkeys(name.partition(".")[0] for name in options.names)):
        name = lemma.name.removeprefix(theory.PREFIX)
        chosen = not options.names or {name, name.partition(".")[0]} & set(options.names)
        if chosen and (options.fresh or not lemma.is_stored):
            try:
                write_atomically(theory.path(lemma.name), lemma.stored_form())
            except InputError as error:
                print(f"{name} fails\n{error}\n", flush=True)
                failed = True
            else:
                print(f"{name} stored", flush=True)
            theory.stored.cache_clear()
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
