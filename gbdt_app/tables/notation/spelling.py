"""Settles how a table spells its values, from the reader's options and from what its columns show."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

BLANKS = ("NA", "N/A", "NaN", "?", "#N/A", "NULL")
DECIMAL_MARKS = ("point", "comma")
DATE_ORDERS = ("dmy", "mdy")
Evidence = tuple[Counter[str], str | None]  # votes for each way, and a cell that could be read either way


@dataclass(frozen=True)
class Spelling:
    """A field that is None is guessed. `continental` settles the last doubts as 1,5 and as day first."""

    blanks: tuple[str, ...] = BLANKS
    decimal: str | None = None
    date_order: str | None = None
    continental: bool = False


PLAIN = Spelling()


def first_doubt(evidence: Mapping[str, Evidence]) -> str:
    return next((cell for _, cell in evidence.values() if cell), "")


class Convention:
    """Picks a decimal mark or date order: as chosen, else as the column shows, else as the others do."""

    def __init__(self, evidence: Mapping[str, Evidence], chosen: str | None, usual: str) -> None:
        self._evidence = evidence
        self._chosen = chosen
        self._votes = Counter(votes.most_common(1)[0][0] for votes, _ in evidence.values() if votes)
        self.overall = chosen or self._winner(self._votes, usual)
        self.matters = bool(self._votes or first_doubt(evidence))

    @staticmethod
    def _winner(votes: Counter[str], tie_break: str) -> str:
        return max([tie_break, *votes], key=votes.__getitem__)

    def of(self, name: str) -> str:
        return self._chosen or self._winner(self._evidence[name][0], self.overall)

    def doubt(self, name: str) -> str | None:
        """Returns a cell that stays ambiguous, if any. A lone 12,34 among thousands could be a typo."""
        votes, cell = self._evidence[name]
        if self._chosen:
            return None
        if votes:
            lone_comma = votes == {"comma": 1} and self._votes["comma"] == 1
            return cell if len(votes) > 1 or lone_comma else None
        return None if len(self._votes) == 1 else cell
