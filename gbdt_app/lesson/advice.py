"""Finds the surprises in a fit and their causes. `remedies.py` says what helps."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from gbdt_app.lesson import remedies as tried
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.losses import formulas_for
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.results import memorised
from gbdt_app.lesson.target import TARGETS
from gbdt_app.locales import Phrase, Translator
from gbdt_engine._inspect import (
    DEFAULTS,
    ONLY_FOR,
    Boosting,
    Floats,
    ForcedSplit,
    Note,
    Trace,
    TreeReplay,
    applies,
)

_LEAST_ROWS_TO_TEST = 40  # of which a quarter can tell learning from luck


def notes_at(lesson: Lesson, place: Place) -> list[Note]:
    """Returns the surprises that belong to a step, each followed by its advice."""
    trace = lesson.trace
    if not lesson.chapter.grows_trees:
        return []
    if place.kind == "model":
        return diagnose(trace)
    if lesson.outline.ends_round(place):
        return _advised(trace, [loss_rise(trace, place.round), rounding_trouble(trace, place.round)])
    return []


def remedies(lesson: Lesson, place: Place) -> dict[str, dict[str, Any]]:
    """Returns the changes to the settings that a step offers in one click, by name."""
    advice = (note for note in notes_at(lesson, place) if "changes" in note.details)
    offers = {note.code.removeprefix("try_"): note.details["changes"] for note in advice}
    if place.kind == "model" and lesson.chapter.grows_trees and (changes := tried.holding_out(lesson.trace)):
        offers["hold_out"] = changes
    return offers


def diagnose(trace: Trace) -> list[Note]:
    found = [
        *memorising(trace),
        *_unused_input(trace),
        *(forced_split_problem(trace, split) for split in trace.forced),
        *(list(_learning_nothing(trace)) or [*_first_of_each(trace), *_one_class_for_all(trace)]),
    ]
    return [*_advised(trace, found), *tried.after_the_last_round(trace), *_ties(trace)]


def _advised(trace: Trace, found: list[Note | None]) -> list[Note]:
    notes: list[Note] = []
    for note in filter(None, found):
        notes += [note, *(advice for advice in tried.for_note(trace, note) if advice not in notes)]
    return notes


def memorising(trace: Trace) -> Iterator[Note]:
    """Warns of memorising. With no rows held out it tries a fit that has some, or noise would pass."""
    if trace.held_out.any():
        if memorised(trace):
            yield Note("memorised", warning=True)
        return
    changes = tried.holding_out(trace) if len(trace.held_out) >= _LEAST_ROWS_TO_TEST else None
    tested = tried.whole_trial(trace, **changes) if changes else None
    if tested and memorised(tested):
        yield Note("memorised_when_tested", warning=True, count=int(tested.held_out.sum()))


def _learning_nothing(trace: Trace) -> Iterator[Note]:
    """Says why no tree asks a question, or why the questions change nothing."""
    if not any(len(tree.leaves()) > 1 for trees in trace.rounds for tree in trees):
        if names := tried.blocking_settings(trace):
            labels = [Phrase(f"setting.{name}") for name in names]
            yield Note("blocked", warning=True, settings=labels, codes=names)
        else:
            yield Note("no_split", reason=Phrase(f"stop.{TreeReplay(trace, 1).stop_reason(0)}"))
        return
    has_moved = _scores_differ(trace, trace.scores[0], trace.scores[-1])
    if not (has_moved or trace.stopped_by == "perfect" or rounding_trouble(trace, 1)):
        are_stumps = all(len(tree.leaves()) <= 2 for trees in trace.rounds for tree in trees)
        needs_two_columns = are_stumps and len(trace.data.features) > 1 and tried.more_leaves(trace)
        yield Note("stumps_stuck" if needs_two_columns else "stuck", warning=True)


def _scores_differ(trace: Trace, first: Floats, second: Floats) -> bool:
    noise = 1e-12 * np.abs(trace.data.observed).max()
    return bool(np.abs(first - second)[~trace.held_out].max() > noise)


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
    """Says why the training loss went up in this round, if it did."""
    before, after = trace.training_losses[round_number - 1 : round_number + 1]
    if not trace.method.fits_gradients or not tried.is_rise(trace, before, after):
        return None
    has_no_other_cause = trace.settings.decimals is None and trace.settings.subsample == 1
    if has_no_other_cause or _overshoots(trace, round_number):
        return Note(formulas_for(trace.loss).overshoot_note, warning=True, round=round_number)
    unrounded = trace.reported_losses(_unrounded_step(trace, round_number))[~trace.held_out].mean()
    is_by_draw = tried.is_rise(trace, before, unrounded)
    return Note("rise_by_subsample" if is_by_draw else "rise_by_rounding", round=round_number)


def _unrounded_step(trace: Trace, round_number: int) -> Floats:
    """Returns the scores that a round's own trees would give, if nothing in that round were rounded."""
    assert isinstance(trace.method, Boosting)
    exact = type(trace.method)(trace.loss, replace(trace.settings, decimals=None))
    before = exact.standing(trace.data.observed, trace.scores[round_number - 1])
    replays = [TreeReplay(trace, round_number, output) for output in range(len(trace.start))]
    outputs = [exact.leaf_outputs(each.leaves, before, each.output)[each.leaves.of_row] for each in replays]
    return exact.scoring.step(before.scores, np.column_stack(outputs))


def _overshoots(trace: Trace, round_number: int) -> bool:
    """Returns whether the same trees, unrounded, would raise the loss of the rows they were grown on."""
    drawn = TreeReplay(trace, round_number).drawn
    scores = trace.scores[round_number - 1], _unrounded_step(trace, round_number)
    return tried.is_rise(trace, *(trace.reported_losses(each)[drawn].mean() for each in scores))


def rounding_trouble(trace: Trace, round_number: int) -> Note | None:
    """Returns a warning if rounding stopped this round from learning."""
    if trace.settings.decimals is None:
        return None
    if (weights := trace.weights[round_number]) is not None:
        has_ended = round_number == len(trace.rounds) and trace.stopped_by in ("perfect", "chance")
        if not weights[~trace.held_out].all():
            return Note("rounding_weightless", warning=True, round=round_number)
        if not has_ended and np.array_equal(weights, np.asarray(trace.weights[round_number - 1])):
            return Note("rounding_froze_weights", warning=True, round=round_number)
    if not trace.method.fits_gradients:
        return None
    before = trace.scores[round_number - 1]
    is_still = np.array_equal(before, trace.scores[round_number])
    if is_still and _scores_differ(trace, before, _unrounded_step(trace, round_number)):
        return Note("rounding_stalled", warning=True, round=round_number)
    if np.isin(formulas_for(trace.loss).probabilities(trace.predictions(round_number - 1)), (0, 1)).any():
        return Note("rounding_certain", warning=True, round=round_number)
    return None


def _first_of_each(trace: Trace) -> Iterator[Note]:
    """Yields the first rise in the loss (a warning, if any is) and the first of each rounding trouble."""
    numbers = range(1, len(trace.rounds) + 1)
    if rises := [note for number in numbers if (note := loss_rise(trace, number))]:
        yield max(rises, key=lambda note: note.warning)
    troubles: dict[str, Note] = {}
    for number in numbers:
        if note := rounding_trouble(trace, number):
            troubles.setdefault(note.code, note)
        if "rounding_stalled" in troubles:  # each later round would be replayed to learn the same
            break
    yield from troubles.values()


def _one_class_for_all(trace: Trace) -> Iterator[Note]:
    is_stalled = (trace.scores[-2] == trace.scores[-1]).all()
    if not trace.data.classes or not trace.method.fits_gradients or is_stalled:
        return
    first, last = trace.classify(trace.scores[0]), trace.classify(trace.scores[-1])
    if np.array_equal(first, last):
        label = TARGETS[trace.data.task.name](trace, Translator()).class_name(first[0])
        yield Note("start_outweighs", label=label, count=len(trace.rounds))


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
