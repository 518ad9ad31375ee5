"""The names that pickles know classes by.

A pickle names a class by its module. Each class that a caller can hold claims its public package as that module, so
the private file that defines it is free to move. Versions 0.1 and 0.2 wrote private names, which still resolve.
"""

import sys
from types import ModuleType
from typing import Any, TypeVar

_Class = TypeVar("_Class", bound=type)


def public(cls: _Class) -> _Class:
    """Pickle this class as, say, `tilewright.jigsaw.Puzzle`. The package must have it under that name.

    `typing.get_type_hints` then looks there for the names in annotations that are strings, so a field with any other
    type than a built-in or public one needs an annotation that is evaluated.
    """
    cls.__module__ = cls.__module__.partition("._")[0]
    return cls


def formerly_in(package: str, module: str) -> None:
    """Let old pickles find the package's classes in a private module that has lost them.

    Call it as the package is imported. The module must be gone, or imported already.
    """
    name = f"{package}.{module}"

    def moved(attribute: str) -> Any:
        if attribute.startswith("_") or not hasattr(sys.modules[package], attribute):
            raise AttributeError(f"module {name!r} has no attribute {attribute!r}")
        return getattr(sys.modules[package], attribute)

    vars(sys.modules.setdefault(name, ModuleType(name)))["__getattr__"] = moved
