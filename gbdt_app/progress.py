"""Long loops say how far they are, to whoever listens. A loop inside another fills its own share."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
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
    """Whatever is reported inside runs from `start` to `end` of the whole."""
    outer = _listener.get()
    with listening(outer and partial(_scaled, outer, start, end)):
        yield
    report(end)


def _scaled(outer: Listener, start: float, end: float, share: float) -> None:
    outer(start + (end - start) * share)


def counted(items: Collection[Item]) -> Iterator[Item]:
    for done, item in enumerate(items):
        with stretch(done / len(items), (done + 1) / len(items)):
            yield item
