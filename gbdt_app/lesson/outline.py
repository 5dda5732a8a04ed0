"""The order of the steps, and the reader's place among them."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, get_args

from gbdt_engine._inspect import Trace

# Addresses name these, so none may go.
StageName = Literal["start", "residuals", "split", "prune", "outputs", "update", "softmax", "model"]
STAGES: tuple[StageName, ...] = get_args(StageName)
Scope = Literal["model", "round", "tree", "split"]  # a stage has a step for each of these
_STAND_INS: dict[StageName, StageName] = {
    "prune": "outputs",
    "softmax": "update",
}  # where a chapter lacks one
MOST_SPLITS_EXPORTED = 7


class Place(NamedTuple):
    """Says what a step is about, not its number, so that it survives a change of settings."""

    stage: StageName = "start"
    round: int = 1
    output: int = 0
    split: int = 0

    @property
    def code(self) -> str:
        return "-".join(map(str, self))

    @classmethod
    def from_code(cls, code: str) -> "Place | None":
        name, *numbers = code.split("-")
        stage = next((stage for stage in STAGES if stage == name), None)
        if stage is None or len(numbers) > 3 or not all(n.isdecimal() and len(n) < 7 for n in numbers):
            return None
        return cls(stage, *map(int, numbers))


class Outline:
    def __init__(self, trace: Trace, scopes: Mapping[StageName, Scope]) -> None:
        self._trace = trace
        self._scopes = scopes
        self.round_count = len(trace.rounds)

    def round_places(self, number: int) -> list[Place]:
        places, trees = [], self._trace.rounds[number - 1]
        for output, tree in enumerate(trees):
            counts = {"tree": 1, "split": max(len(tree.splits), 1), "round": int(output + 1 == len(trees))}
            for stage, scope in self._scopes.items():
                places += [Place(stage, number, output, split) for split in range(counts.get(scope, 0))]
        return places

    def ends_round(self, place: Place) -> bool:
        return place == self.round_places(place.round)[-1]

    def nearest(self, place: Place) -> Place:
        """The step of this model that is closest to a place."""
        number = min(max(place.round, 1), self.round_count)
        output = min(place.output, len(self._trace.rounds[0]) - 1)
        if place.stage == "start":
            return Place()
        if place.stage == "model":
            return Place("model", self.round_count, output)
        stage = place.stage if place.stage in self._scopes else _STAND_INS[place.stage]
        alike = [other for other in self.round_places(number) if other.stage == stage]
        return min(alike, key=lambda other: (abs(other.output - output), abs(other.split - place.split)))

    def neighbour(self, place: Place, direction: int) -> Place | None:
        """The next (1) or previous (−1) step, or None at the end."""
        place = self.nearest(place)
        if place.stage == "model":
            return None if direction > 0 else self.round_places(self.round_count)[-1]
        rounds = range(max(place.round - 1, 1), min(place.round + 1, self.round_count) + 1)
        nearby = [Place(), *(each for number in rounds for each in self.round_places(number))]
        nearby.append(Place("model", self.round_count))
        index = nearby.index(place) + direction
        return nearby[index] if index >= 0 else None

    def default_rounds(self) -> list[int]:
        return sorted({*range(1, min(3, self.round_count) + 1), self.round_count})

    def exported(self, rounds: Sequence[int]) -> list[Place]:
        """Every step of the chosen rounds, except the middle splits of a large tree."""
        places = [place for number in rounds for place in self.round_places(number) if not self.skips(place)]
        return [Place(), *places, Place("model", self.round_count)]

    def skips(self, place: Place) -> bool:
        splits = len(self._trace.rounds[place.round - 1][place.output].splits)
        return splits > MOST_SPLITS_EXPORTED and 3 <= place.split < splits - 1
