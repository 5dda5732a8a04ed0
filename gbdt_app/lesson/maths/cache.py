"""An export meets each figure in many formulas. While it is written, a figure is made once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from operator import call
from typing import Any, TypeVar, cast

_Maker = TypeVar("_Maker", bound=Callable[..., Any])
_MOST_THINGS = 2**14
_MOST_NUMBERS = 8_000_000  # a node's figure holds one a row, and its search a few a cell
_make: ContextVar[Callable[..., Any]] = ContextVar("make", default=call)


@contextmanager
def caching_figures(row_count: int) -> Iterator[None]:
    """Not for a lesson's whole life: figures point back to it, so they would keep its model in memory."""
    before = _make.set(lru_cache(min(_MOST_THINGS, _MOST_NUMBERS // max(row_count, 1)), typed=True)(call))
    try:
        yield
    finally:
        _make.reset(before)


def cached_in_export(make: _Maker) -> _Maker:
    @wraps(make)
    def recall(*arguments: Any, **named: Any) -> Any:
        return _make.get()(make, *arguments, **named)

    return cast(_Maker, recall)
