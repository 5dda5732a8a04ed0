"""Long loops report their progress to a listener. A nested loop fills its share of the outer one."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Listener = Callable[[float], object]  # takes the share that is done

_listener = ContextVar[Listener | None]("listener", default=None)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    outer = _listener.get()
    _listener.set(listener)
    try:
        yield
    finally:
        _listener.set(outer)


def report(share: float) -> None:
    if listener := _listener.get():
        listener(share)


@contextmanager
def stretch(start: float, end: float) -> Iterator[None]:
    """Scales the progress that is reported inside the block to run from `start` to `end` of the whole."""
    outer = _listener.get()
    with listening(outer and (lambda share: outer(start + (end - start) * share))):
        yield
    report(end)


def counted(items: Collection[Item]) -> Iterator[Item]:
    for done, item in enumerate(items):
        with stretch(done / len(items), (done + 1) / len(items)):
            yield item
