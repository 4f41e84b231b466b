"""How values show themselves at a prompt or in a notebook.

The package's `__init__` names the printers, so that no lower layer has to know one.
"""

from pkgutil import resolve_name

VIEWS: dict[str, str] = {}


def shown(view: str, value: object) -> str:
    return str(resolve_name(VIEWS[view])(value))
