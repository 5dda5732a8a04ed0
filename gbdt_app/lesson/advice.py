"""What a learner should be told about a fit: surprises, and their causes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gbdt_app.lesson.formulas import formulas_for
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_engine._inspect import (
    DEFAULTS,
    ONLY_FOR,
    Boosting,
    ForcedSplit,
    Note,
    Trace,
    TreeReplay,
    applies,
    label_text,
)

_GENTLE_CAP = 2.0


def notes_at(lesson: Lesson, place: Place) -> list[Note]:
    """The surprises that belong to a step."""
    if not lesson.chapter.grows_trees:
        return []
    if place.stage == "model":
        return diagnose(lesson.trace)
    if lesson.outline.ends_round(place):
        found = (check(lesson.trace, place.round) for check in (loss_rise, rounding_stall))
        return [note for note in found if note]
    return []


def remedies(lesson: Lesson, place: Place) -> dict[str, dict[str, float | None]]:
    """What a step's notes suggest, as changes to the settings."""
    codes, settings = {note.code for note in notes_at(lesson, place)}, lesson.settings
    offers: dict[str, dict[str, float | None]] = {}
    if codes & {"overshoot", "step_too_long"}:
        offers["halve_rate"] = {"learning_rate": settings.learning_rate / 2}
    if "overshoot" in codes:
        cap = min(_GENTLE_CAP, (settings.max_delta_step or 2 * _GENTLE_CAP) / 2)
        offers["cap_outputs"] = {"max_delta_step": cap}
    if codes & {"rounding_stalled", "rounding_certain", "rounding_weightless", "rise_by_rounding"}:
        offers["exact"] = {"decimals": None}
    return offers


def diagnose(trace: Trace) -> list[Note]:
    return [
        *_unused_input(trace),
        *(note for split in trace.forced if (note := forced_split_problem(trace, split))),
        *_first_rise(trace),
        *_rounding_trouble(trace),
        *_start_still_decides(trace),
        *_ties(trace),
    ]


def _unused_input(trace: Trace) -> Iterator[Note]:
    data, settings = trace.data, trace.settings
    if blank := data.table_rows - len(data.observed):
        yield Note("blank_target", count=blank, column=data.target)
    if settings.positive_class is not None and data.task.name != "binary":
        yield Note("positive_class_unused")
    unused = [
        name for name in ONLY_FOR if getattr(settings, name) != DEFAULTS[name] and not applies(name, settings)
    ]
    # The default loss may be named under XGBoost, and is used. A forest has no rate to mention.
    needed = {
        next(iter(ONLY_FOR[name].values()))[0] for name in unused if name not in ("loss", "learning_rate")
    }
    yield from (Note(f"{each}_settings_unused") for each in sorted(needed))


def forced_split_problem(trace: Trace, forced: ForcedSplit) -> Note | None:
    code = None
    if forced.question_in(trace.data) is None:
        code = "forced_no_column"
    elif forced.tree_class not in trace.owners or forced.round > len(trace.rounds):
        code = "forced_no_tree"
    else:
        tree = trace.rounds[forced.round - 1][trace.owners.index(forced.tree_class)]
        node = tree.node_at(forced.path)
        if node is None:
            code = "forced_no_node"
        elif node.split_number is None or not tree.splits[node.split_number].forced:
            code = "forced_cannot_split"
    return Note(code, warning=True, round=forced.round, column=forced.column) if code else None


def loss_rise(trace: Trace, round_number: int) -> Note | None:
    """Why the training loss went up in this round, if it did."""
    if not trace.method.fits_gradients or not _rose(
        trace, *trace.training_losses[round_number - 1 : round_number + 1]
    ):
        return None
    has_no_other_cause = trace.settings.decimals is None and trace.settings.subsample == 1
    if has_no_other_cause or _overshoots(trace, round_number):
        return Note(formulas_for(trace.loss).overshoot_note, warning=True, round=round_number)
    return Note(
        "rise_by_subsample" if trace.settings.subsample < 1 else "rise_by_rounding", round=round_number
    )


def _rose(trace: Trace, before: float, after: float) -> bool:
    return formulas_for(trace.loss).is_rise(before, after, trace.data.observed)


def _overshoots(trace: Trace, round_number: int) -> bool:
    """Would the same trees, with nothing rounded, raise the loss of the rows they were grown on?"""
    assert isinstance(trace.method, Boosting)
    exact = type(trace.method)(trace.loss, replace(trace.settings, decimals=None))
    before = exact.standing(trace.data.observed, trace.scores[round_number - 1])
    replays = [TreeReplay(trace, round_number, output) for output in range(len(trace.start))]
    outputs = [exact.leaf_outputs(each.leaves, before, each.output)[each.leaves.of_row] for each in replays]
    after = exact.scoring.step(before.scores, np.column_stack(outputs))
    return _rose(trace, *(trace.reported_losses(s)[replays[0].drawn].mean() for s in (before.scores, after)))


def _first_rise(trace: Trace) -> Iterator[Note]:
    rises = [note for number in range(1, len(trace.rounds) + 1) if (note := loss_rise(trace, number))]
    if rises:
        yield max(rises, key=lambda note: note.warning)


def rounding_stall(trace: Trace, round_number: int) -> Note | None:
    """Whether rounding kept this round from learning."""
    if trace.settings.decimals is None:
        return None
    if (weights := trace.weights[round_number]) is not None and not weights[~trace.held_out].all():
        return Note("rounding_weightless", warning=True, round=round_number)
    if not trace.method.fits_gradients:
        return None
    before = trace.scores[round_number - 1]
    is_perfect = np.array_equal(trace.loss.link(before), trace.data.observed)
    if np.array_equal(before, trace.scores[round_number]) and not is_perfect:
        return Note("rounding_stalled", warning=True, round=round_number)
    if np.isin(formulas_for(trace.loss).probabilities(trace.predictions(round_number - 1)), (0, 1)).any():
        return Note("rounding_certain", warning=True, round=round_number)
    return None


def _rounding_trouble(trace: Trace) -> Iterator[Note]:
    first_of_each: dict[str, Note] = {}
    for number in range(1, len(trace.rounds) + 1):
        if note := rounding_stall(trace, number):
            first_of_each.setdefault(note.code, note)
    yield from first_of_each.values()


def _start_still_decides(trace: Trace) -> Iterator[Note]:
    is_stalled = (trace.scores[-2] == trace.scores[-1]).all()
    if not trace.data.classes or not trace.method.fits_gradients or is_stalled:
        return
    first, last = trace.classify(trace.scores[0]), trace.classify(trace.scores[-1])
    if np.array_equal(first, last):
        yield Note("start_outweighs", label=label_text(trace.data.classes[first[0]]), count=len(trace.rounds))


def _ties(trace: Trace) -> Iterator[Note]:
    rounds = [
        number
        for number, trees in enumerate(trace.rounds, 1)
        for tree in trees
        for split in tree.splits
        if split.tie
    ]
    if rounds:
        yield Note("ties", count=len(rounds), round=rounds[0])
