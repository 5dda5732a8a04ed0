"""The settings as data. `web/settings/` draws them, in the sidebar and on the stage."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any

from gbdt_app.lesson.chapters import chapter_of
from gbdt_app.locales import LANGUAGES
from gbdt_app.project import limits
from gbdt_app.project.examples import EXAMPLES, examples_for
from gbdt_app.session.open_table import SITE_LESSON, OpenTable
from gbdt_app.session.state import Session
from gbdt_app.session.table_list import name_of
from gbdt_engine import InputError
from gbdt_engine._inspect import CHOICES, DEFAULTS, LOSSES, ONLY_FOR, RANGES, applies

Json = dict[str, Any]

# Small values matter most, so the stops thin out as they grow.
_STOPS: dict[str, list[Any]] = {
    "learning_rate": [0.01, 0.02, 0.03, *(step / 20 for step in range(1, 21))],
    "max_leaf_nodes": [*range(2, 13), 16, 20, 24, 32, 48, limits.MAX_LEAVES],
    "n_estimators": [*range(1, 11), 15, 20, 30, 40, 50, 60, 80, 100, 150, 200, 300, 500, limits.MAX_TREES],
    "validation_fraction": [0.0, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5],
}
THREE_SLIDERS = ("learning_rate", "max_leaf_nodes", "n_estimators")
# "More" has every setting that is not elsewhere: the method's own, then these, then any other.
_FIRST_UNDER_MORE = (
    *("max_depth", "min_samples_leaf", "base_prediction", "max_delta_step", "subsample"),
    *("n_iter_no_change", "residual_tol", "random_state"),
)
_ELSEWHERE = (*_STOPS, "method", "task", "positive_class")
# A setting has the name that scikit-learn or xgboost gives it, except for these. Neither has the last three.
_LIBRARY_NAMES = {"base_prediction": "base_score", "method": "", "decimals": "", "residual_tol": ""}


def controls_view(session: Session, only: Collection[str] | None = None) -> Json:
    """Returns every control, or `only` those that an embed names."""
    controls = [control for control in _controls(session) if only is None or control["name"] in only]
    if session.control_refusal:
        name, error = session.control_refusal
        for control in controls:
            control["refusal"] = session.t.explain(error) if control["name"] == name else ""
    return {
        "controls": controls,
        "words": session.t.section("controls"),
        "applied": session.applied_edit,
        "table": session.table.id,
        "followsDrag": session.host.site_lesson is not None,  # there a fit costs nobody else any time
    }


def decimals_by_hand(session: Session, method: str) -> int:
    """Returns the reader's last choice of decimals, or more if the method needs them."""
    needed = chapter_of(method).least_decimals(len(session.project.table))
    return max(int(session.choices.get("last_decimals", 2)), needed)


def _controls(session: Session) -> Iterator[Json]:
    t, settings = session.t, session.project.settings
    yield _table_picker(session)
    yield _setting(session, "method")
    yield from (_setting(session, name) for name in _STOPS if applies(name, settings))
    yield _arithmetic(session)
    of_method = [name for name in ONLY_FOR if name not in _FIRST_UNDER_MORE]
    for name in dict.fromkeys([*of_method, *_FIRST_UNDER_MORE, *DEFAULTS]):
        if name not in _ELSEWHERE and applies(name, settings):
            with suppress(InputError):  # a table that cannot be trained has no task, and so no losses
                yield _setting(session, name) | {"group": "more"}
    yield _choice("language", t("controls.language"), t.language, LANGUAGES) | {"group": "last"}


def _choice(name: str, label: str, value: str, options: Mapping[str, str]) -> Json:
    return {
        "name": name,
        "kind": "choice",
        "label": label,
        "value": value,
        "options": [*options.items()],
        "group": "main",
    }


def _setting(session: Session, name: str) -> Json:
    t, value = session.t, getattr(session.project.settings, name)
    code = _LIBRARY_NAMES.get(name, name)
    about = {"code": "" if code == t(f"setting.{name}").lower() else code, "help": t(f"setting_help.{name}")}
    if name in CHOICES:
        options = _losses(session) if name == "loss" else CHOICES[name]
        value = value or options[0]
        names = {option: t(f"choice.{option}") for option in (*options, value)}
        return _choice(name, t(f"setting.{name}"), value, names) | about
    control = {"name": name, "kind": "number", "label": t(f"setting.{name}"), "value": value, "group": "main"}
    control |= about | {"isWhole": RANGES[name].number_type is int}
    if name not in _STOPS:
        return control
    before = session.change.previous(session.project)
    was = getattr(before.project.settings, name) if before else value
    control |= {"kind": "slider", "stops": sorted({*_STOPS[name], value}), "isOnBar": name in THREE_SLIDERS}
    return control | {"was": None if was == value else was}


def _losses(session: Session) -> tuple[str, ...]:
    """Returns the losses of the table's task. The first is its default."""
    project = session.project
    inputs = (project.table, project.target, project.settings.task)
    return tuple(LOSSES[session.cache.get("task", inputs, lambda: project.dataset().task.name)])


def default_loss(session: Session) -> str:
    return _losses(session)[0]


def _table_picker(session: Session) -> Json:
    """Lists the reader's own tables, the newest first, and then the examples."""
    t, opened = session.t, session.table
    lesson = session.host.site_lesson if session.opening == SITE_LESSON else None
    given = {SITE_LESSON: name_of(OpenTable(lesson, origin=SITE_LESSON), t)} if lesson else {}
    given |= {name: t(f"example.{name}.name") for name in examples_for(t.language)}
    is_given = (*EXAMPLES, SITE_LESSON).__contains__
    own = {each.id: each.name for each in reversed(session.tables.listed) if not is_given(each.origin)}
    shown = opened.origin if is_given(opened.origin) else opened.id
    return _choice("example", t("controls.table"), shown, own | given | {shown: name_of(opened, t)})


def _arithmetic(session: Session) -> Json:
    t, settings = session.t, session.project.settings
    is_exact = settings.decimals is None
    count = decimals_by_hand(session, settings.method) if is_exact else settings.decimals
    ways = {"by_hand": t("controls.by_hand", count=count), "exact": t("controls.exact")}
    control = _choice("arithmetic", t("controls.arithmetic"), "exact" if is_exact else "by_hand", ways)
    return control | {"kind": "switch", "help": t("setting_help.decimals")}
