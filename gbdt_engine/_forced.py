"""Questions that the learner chose in place of the best one."""

from collections.abc import Iterable
from dataclasses import dataclass

from gbdt_engine._data.dataset import Dataset
from gbdt_engine._tree import Question, Test


@dataclass(frozen=True)
class ForcedSplit:
    """A forced split holds names, not codes, so that it keeps its meaning when the table is edited."""

    round: int
    tree_class: str | None  # whose tree, in multiclass
    path: str  # the answers that lead to the node, such as "ny"
    column: str
    test: Test
    value: float | str | None = None  # a threshold, or a category (None for the blank one)
    blank_is_yes: bool = False

    def question_in(self, dataset: Dataset) -> Question | None:
        """Returns None when the table has no such column or value."""
        names = [feature.name for feature in dataset.features]
        if self.column not in names:
            return None
        column = names.index(self.column)
        feature = dataset.features[column]
        if (self.test == "equals") != (feature.kind == "category"):
            return None
        if self.test == "is_blank":
            return Question(column, "is_blank")
        if self.test == "equals":
            known = self.value in feature.categories
            return Question(column, "equals", feature.categories.index(self.value)) if known else None
        is_threshold = isinstance(self.value, int | float)
        return (
            Question(column, "at_most", float(self.value or 0), self.blank_is_yes) if is_threshold else None
        )


def forced_questions(
    forced: Iterable[ForcedSplit], dataset: Dataset, round_number: int, owner: str | None
) -> dict[str, Question]:
    """Returns one tree's forced questions, by path."""
    return {
        split.path: question
        for split in forced
        if split.round == round_number
        and split.tree_class == owner
        and (question := split.question_in(dataset)) is not None
    }
