"""Whether a round helped, and when the rounds stop helping, read from the losses."""

from gbdt_app.lesson.maths.numbers import short
from gbdt_app.lesson.playground.experiments import levels_off
from gbdt_app.locales import Translator
from gbdt_engine._inspect import Floats, Trace


def _direction(losses: Floats, number: int) -> str:
    """Says which way the loss went in a round, judged by the printed figures."""
    before, after = (short(loss).number for loss in losses[number - 1 : number + 1])
    return "falls" if after < before else "rises" if after > before else "stays"


def _lines(trace: Trace) -> dict[str, Floats]:
    lines = {"training": trace.training_losses, "held_out": trace.held_out_losses}
    return {name: losses for name, losses in lines.items() if losses is not None}


def best_round(trace: Trace) -> int | None:
    return None if levels_off(trace.settings) else trace.best_round


def headline(trace: Trace, number: int, t: Translator) -> str:
    if number == 0:
        return t("playground.start")
    lines = _lines(trace)
    helped = [name for name, losses in lines.items() if _direction(losses, number) == "falls"]
    key = "_and_".join(helped) or "neither"
    if "held_out" in helped and (best := best_round(trace)) is not None and number > best:
        key = "past_best"
    who = t("round_number" if len(trace.owners) > 1 else "tree_number", round=number)
    section = "helps" if len(lines) > 1 else "fits"
    return t(f"playground.{section}.{key}", who=who, best=trace.best_round)


def change(trace: Trace, number: int, t: Translator) -> str:
    if number == 0:
        return t("playground.start_guess")
    return t.sentences(
        t(
            f"playground.{_direction(losses, number)}",
            loss=t(f"playground.loss.{name}"),
            before=short(losses[number - 1]).about,
            after=short(losses[number]).about,
        )
        for name, losses in _lines(trace).items()
    )


def verdict(trace: Trace, t: Translator) -> str:
    best, count = trace.best_round, len(trace.rounds)
    key = "untested" if best is None else {0: "never", count: "still"}.get(best, "until")
    key = "levels_off" if levels_off(trace.settings) and count > 1 else key
    said = [t(f"playground.helping.{key}", round=best)]
    if count < trace.settings.n_estimators:
        said.append(t(f"playground.stopped.{trace.stopped_by}", round=count))
    return t.sentences(said)
