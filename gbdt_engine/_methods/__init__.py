"""The methods. Each yields its rounds, for as long as training asks for them.

`METHODS` in `_settings.py` lists them, and names the file of each.
"""

from importlib import import_module
from types import ModuleType
from typing import TypeVar

from gbdt_engine._methods.method import Method
from gbdt_engine._settings import METHODS

Base = TypeVar("Base")


def method_class(name: str) -> type[Method]:
    [found] = subclasses_in(import_module(f"{__name__}.{METHODS[name].module}"), Method)
    return found


def subclasses_in(module: ModuleType, base: Base) -> list[Base]:
    """Returns the subclasses of `base` that a module defines, without those that it only imports."""
    own = (each for each in vars(module).values() if getattr(each, "__module__", "") == module.__name__)
    return [each for each in own if base in getattr(each, "__mro__", ())]
