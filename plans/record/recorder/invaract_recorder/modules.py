"""Puts stand-in modules where a job's imports find them."""

import sys
import types
from typing import Any


def provide(name: str, **members: Any) -> None:
    """A package must be provided before its modules."""
    module = sys.modules[name] = types.ModuleType(name)
    vars(module).update(members, __path__=[])
    package, _, last = name.rpartition(".")
    if package:
        setattr(sys.modules[package], last, module)
