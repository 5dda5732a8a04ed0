"""Puts the steps in order, and names the reader's place among them."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from gbdt_engine._inspect import Trace

Scope = Literal["model", "round", "tree", "split"]  # a kind of step comes once for each of these
# A reader who changes the method may be at a kind of step that the new method lacks. They go to this one.
_NEAREST_KINDS = {
    **{"residuals": "weights", "weights": "residuals", "prune": "outputs", "say": "outputs"},
    **{"softmax": "update", "reweigh": "update", "oob": "update"},
}
MOST_SPLITS_EXPORTED = 7
MOST_STEPS_EXPORTED = 300  # one round never has more, even with a tree for each of 20 classes
USUAL_STEPS_EXPORTED = 48  # four rounds of one tree each, at the default size


class Place(NamedTuple):
    """Names a step by what it is about and not by its number, so that it survives a change of settings."""

    kind: str = "start"  # links hold the kind, so a released name must never change
    round: int = 1  # counts from 1, whereas `output` and `split` count from 0
    output: int = 0
    split: int = 0

    @property
    def code(self) -> str:
        return "-".join(map(str, self))

    @classmethod
    def from_code(cls, code: str) -> "Place | None":
        if not re.fullmatch(r"[a-z]{1,20}(-\d{1,6}){0,3}", code):
            return None
        kind, *numbers = code.split("-")
        return cls(kind, *map(int, numbers))


OPENING = Place("story")


class Outline:
    """Lists the steps of one fit. It leaves out "story" and "new", which the stage adds."""

    def __init__(self, trace: Trace, scopes: Mapping[str, Scope]) -> None:
        self._trace = trace
        self._scopes = scopes
        self.round_count = len(trace.rounds)

    def tree_places(self, number: int, output: int) -> list[Place]:
        """Returns one tree's steps. The last tree of a round also gets the steps of the whole round."""
        trees = self._trace.rounds[number - 1]
        splits = max(len(trees[output].splits), 1)
        counts = {"tree": 1, "split": splits, "round": int(output + 1 == len(trees))}
        scopes = self._scopes.items()
        return [Place(kind, number, output, n) for kind, scope in scopes for n in range(counts.get(scope, 0))]

    def round_places(self, number: int) -> list[Place]:
        return [
            place for output in range(len(self._trace.owners)) for place in self.tree_places(number, output)
        ]

    def ends_round(self, place: Place) -> bool:
        """Returns whether the round's predictions come out at this step."""
        last = "softmax" if "softmax" in self._scopes else "update"
        return place.kind == last and place.output + 1 == len(self._trace.owners)

    def nearest(self, place: Place) -> Place:
        """Returns the step of this model that is closest to a place, which may come from another model."""
        number = min(max(place.round, 1), self.round_count)
        output = min(place.output, len(self._trace.start) - 1)
        if place.kind in ("story", "start"):
            return Place(place.kind)
        if place.kind in ("new", "model"):
            return Place(place.kind, number if place.kind == "new" else self.round_count, output)
        kind = place.kind if place.kind in self._scopes else _NEAREST_KINDS.get(place.kind)
        if kind not in self._scopes:
            return OPENING
        alike = [other for other in self.round_places(number) if other.kind == kind]
        return min(alike, key=lambda other: (abs(other.output - output), abs(other.split - place.split)))

    def default_rounds(self, fit: Callable[[list[int]], bool] = lambda _: True) -> list[int]:
        """Returns the first three rounds and the last, or fewer if a file is too long or `fit` refuses."""
        rounds = sorted({*range(1, min(3, self.round_count) + 1), self.round_count})
        while len(rounds) > 1 and not (len(self.exported(rounds)) <= MOST_STEPS_EXPORTED and fit(rounds)):
            del rounds[max(len(rounds) - 2, 1)]
        return rounds

    def brief_rounds(self) -> list[int]:
        """Returns the default rounds of a deck or a worked solution."""
        return self.default_rounds(lambda rounds: len(self.exported(rounds)) <= USUAL_STEPS_EXPORTED)

    def exported(self, rounds: Sequence[int]) -> list[Place]:
        """Returns every step of the chosen rounds, except the middle splits of a large tree."""
        places = [place for number in rounds for place in self.round_places(number) if not self.skips(place)]
        return [Place(), *places, Place("model", self.round_count)]

    def skips(self, place: Place) -> bool:
        splits = len(self._trace.rounds[place.round - 1][place.output].splits)
        return splits > MOST_SPLITS_EXPORTED and 3 <= place.split < splits - 1
