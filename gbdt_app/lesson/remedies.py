"""Gives only advice that the engine has tried. Each piece is a note with `changes` and their result.

A trial is a fit of its own. Where that would be slow, it runs fewer rounds, or none and gives no advice.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, pairwise
from typing import Any
from weakref import WeakKeyDictionary

from gbdt_app.lesson.maths.losses import formulas_for
from gbdt_app.lesson.maths.numbers import given, short
from gbdt_app.lesson.results import right_counts
from gbdt_app.project import costs, limits
from gbdt_app.project.opening import HELD_OUT_SHARE
from gbdt_engine import InputError, Settings
from gbdt_engine._inspect import DEFAULTS, Floats, Note, Trace, applies, begin, train

_TRIAL_SECONDS = 0.25
_GENTLE_CAP = 2.0
_LEAST_HELD_OUT = 10  # to choose the number of trees by
_CLEAR_RISE = 1.1  # of the first and the last held-out loss over the lowest, which luck seldom gives
_BLOCKING = ("min_child_weight", "gamma", "min_samples_leaf", "reg_lambda")
_RISES = ("overshoot", "step_too_long", "huber_rise", "quantile_rise")
_TRIALS: WeakKeyDictionary[Trace, dict[Settings, Trace | None]] = WeakKeyDictionary()


def _affordable_rounds(trace: Trace, **changes: Any) -> int:
    one_round = replace(replace(trace.settings, **changes), n_estimators=1)
    return int(_TRIAL_SECONDS / costs.of_fit(trace.data, one_round))


def whole_trial(trace: Trace, **changes: Any) -> Trace | None:
    """Returns the model with these changes, or None if it is slow to fit or the app would refuse it."""
    settings, trials = replace(trace.settings, **changes), _TRIALS.setdefault(trace, {})
    if settings not in trials:
        trials[settings] = None
        with suppress(InputError):
            limits.check_work(trace.data, settings)
            if settings.n_estimators <= _affordable_rounds(trace, **changes):
                trials[settings] = train(trace.data, settings, trace.forced)
    return trials[settings]


def _trial(trace: Trace, **changes: Any) -> Trace | None:
    """Fits as many of the model's rounds as are quick, with these changes."""
    rounds = min(len(trace.rounds), _affordable_rounds(trace, **changes))
    return whole_trial(trace, **changes, n_estimators=rounds) if rounds else None


def is_rise(trace: Trace, before: float, after: float) -> bool:
    return formulas_for(trace.loss).is_rise(before, after, trace.data.observed)


def _is_lower(trace: Trace, old: float, new: float) -> bool:
    """Returns whether the loss fell by enough to show in the figures that the advice prints."""
    is_beyond_noise = not trace.method.fits_gradients or is_rise(trace, new, old)
    return is_beyond_noise and short(new).number < short(old).number


def for_note(trace: Trace, note: Note) -> list[Note]:
    settings, number = trace.settings, note.details.get("round", 1)
    if note.code in _RISES:
        rates = [float(f"{settings.learning_rate / by:.12g}") for by in (2, 4, 8)]
        cap = min(_GENTLE_CAP, (settings.max_delta_step or 2 * _GENTLE_CAP) / 2)
        caps = [cap] if note.code == "overshoot" else []
        return [
            *_without_a_rise(trace, number, "try_lower_rate", "learning_rate", rates),
            *_without_a_rise(trace, number, "try_cap_outputs", "max_delta_step", caps),
        ]
    if note.code == "rise_by_subsample":
        return _without_a_rise(trace, number, "try_all_rows", "subsample", [1.0])
    if note.code == "rise_by_rounding" or note.code.startswith("rounding_"):
        return _with_lower_loss(trace, "try_exact", decimals=None)
    if note.code == "blocked":
        changes = {name: DEFAULTS[name] for name in note.details["codes"]}
        values = [f"{name} = {given(value)}" for name, value in changes.items()]
        return [Note("try_unblock", changes=changes, values=values)]
    if note.code in ("stuck", "stumps_stuck"):
        return more_leaves(trace)
    return _with_more_right(trace) if note.code == "start_outweighs" else []


def _without_a_rise(trace: Trace, number: int, code: str, name: str, values: Iterable[float]) -> list[Note]:
    for value in values:
        if (new := _trial(trace, **{name: value})) and len(new.rounds) >= number:
            losses = new.training_losses
            if _is_lower(trace, losses[0], losses[-1]) and not any(
                is_rise(trace, *pair) for pair in pairwise(losses)
            ):
                return [Note(code, changes={name: value}, value=given(value), count=len(new.rounds))]
    return []


def _with_lower_loss(trace: Trace, code: str, **changes: Any) -> list[Note]:
    """Advises the changes if they give a lower training loss after the same number of rounds."""
    if not (new := _trial(trace, **changes)):
        return []
    count = len(new.rounds)
    before, after = trace.training_losses[count], new.training_losses[count]
    return [_loss_note(code, changes, before, after, count=count)] if _is_lower(trace, before, after) else []


def _loss_note(code: str, changes: dict[str, Any], before: float, after: float, **details: Any) -> Note:
    [value] = changes.values()
    details |= {"before": short(before).about, "after": short(after).about}
    return Note(code, changes=changes, value=value, **details)


def more_leaves(trace: Trace) -> list[Note]:
    caps = (cap for cap in (4, 8, 16) if cap > trace.settings.max_leaf_nodes)
    tried = (_with_lower_loss(trace, "try_more_leaves", max_leaf_nodes=cap) for cap in caps)
    return next(filter(None, tried), [])


def blocking_settings(trace: Trace) -> list[str]:
    """Returns the fewest settings that, set back to their defaults, let the first round split."""
    settings = trace.settings
    own = [
        name for name in _BLOCKING if applies(name, settings) and getattr(settings, name) != DEFAULTS[name]
    ]
    for names in (names for count in range(1, len(own) + 1) for names in combinations(own, count)):
        new = whole_trial(trace, n_estimators=1, **{name: DEFAULTS[name] for name in names})
        if new and any(len(tree.leaves()) > 1 for tree in new.rounds[0]):
            return list(names)
    return []


def _more_trees(trace: Trace, times: Iterable[int]) -> Iterator[Trace]:
    """Yields fits with some multiples of the trees, if the model stopped because it ran out of them."""
    count = trace.settings.n_estimators
    for each in times if trace.stopped_by == "n_estimators" else ():
        if new := whole_trial(trace, n_estimators=each * count):
            yield new


def _with_more_right(trace: Trace) -> list[Note]:
    """Advises more trees if they get more rows right: held-out rows, where there are enough of them."""
    is_tested = trace.held_out.sum() >= _LEAST_HELD_OUT
    rows = trace.held_out if is_tested else ~trace.held_out
    code = "try_more_trees_held_out" if is_tested else "try_more_trees"
    _, before = right_counts(trace, rows)
    for new in _more_trees(trace, (2, 5, 10)):
        if (after := right_counts(new, rows)[1]) > before:
            count = new.settings.n_estimators
            return [Note(code, changes={"n_estimators": count}, value=count, before=before, after=after)]
    return []


def after_the_last_round(trace: Trace) -> list[Note]:
    if trace.stopped_by == "chance" and len(trace.rounds) > 1:
        return more_leaves(trace)
    if trace.held_out.sum() < _LEAST_HELD_OUT or not applies("learning_rate", trace.settings):
        return []
    if trace.best_round != len(trace.rounds):
        return _fewer_trees(trace)
    for new in _more_trees(trace, [2]):
        before, after = (_held_out_losses(each)[-1] for each in (trace, new))
        if _is_lower(trace, before, after):
            return [_loss_note("try_going_on", {"n_estimators": new.settings.n_estimators}, before, after)]
    return []


def _fewer_trees(trace: Trace) -> list[Note]:
    """Advises stopping at the best round. That needs no trial: no round depends on those after it."""
    losses, best = _held_out_losses(trace), trace.best_round
    if not best or min(losses[0], losses[-1]) <= _CLEAR_RISE * losses[best]:
        return []
    return [_loss_note("try_fewer_trees", {"n_estimators": best}, losses[-1], losses[best], warning=True)]


def _held_out_losses(trace: Trace) -> Floats:
    assert trace.held_out_losses is not None
    return trace.held_out_losses


def holding_out(trace: Trace) -> dict[str, Any] | None:
    """Returns the change that holds rows out, if the model holds none out and its table can spare any."""
    changes = {"validation_fraction": HELD_OUT_SHARE}
    with suppress(InputError):
        if not trace.held_out.any():
            begin(trace.data, replace(trace.settings, validation_fraction=HELD_OUT_SHARE))
            return changes
    return None
