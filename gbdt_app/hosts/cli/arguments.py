"""The command line's flags."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NoReturn

from gbdt_app.exports import EXPORTS
from gbdt_app.lesson.steps.extras import every_extra
from gbdt_app.locales import LANGUAGES, Translator, language_for
from gbdt_app.tables import KINDS, SEPARATORS, ReadOptions
from gbdt_app.tables.notation.spelling import DATE_ORDERS, DECIMAL_MARKS
from gbdt_engine import InputError
from gbdt_engine._inspect import CHOICES, DEFAULTS, RANGES, Kind

_FORMATS = tuple(dict.fromkeys(each.format for each in EXPORTS.values()))
_LAYOUT_FLAGS: dict[str, dict[str, Any]] = {
    "encoding": {"metavar": "NAME"},
    "separator": {"choices": SEPARATORS},
    "header": {"action": BooleanOptionalAction},
    "skip_rows": {"type": int, "metavar": "N"},
    "sheet": {"metavar": "NAME"},
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError("usage", detail=message, command=self.prog)


def parse(argv: Sequence[str] | None, t: Translator) -> Namespace:
    def add(parser: Any, *flags: str, **details: Any) -> None:
        parser.add_argument(*flags, help=t("cli." + flags[-1].lstrip("-").replace("-", "_")), **details)

    # No abbreviations: one that works today would break when a later flag shares its start.
    main = _Parser(prog="gbdt-lab", description=t("cli.about"), allow_abbrev=False, add_help=False)
    add(main, "-h", "--help", action="help")
    add(main, "--port", type=int, metavar="N")
    add(main, "--host", default="127.0.0.1", metavar="ADDRESS")
    commands = main.add_subparsers(dest="command")
    fit, export = (
        commands.add_parser(name, help=t(f"cli.{name}"), allow_abbrev=False, add_help=False)
        for name in ("fit", "export")
    )
    add(fit, "--predict", metavar="TABLE")
    add(fit, "--json", action="store_true")
    add(export, "--format", choices=_FORMATS, required=True)
    add(export, "-o", "--output", required=True, metavar="OUT")
    add(export, "--lang", type=_language, choices=list(LANGUAGES))
    add(export, "--rounds", default="", metavar="1-3,10")
    add(export, "--hide-results", action="store_true")
    add(export, "--worksheet", action="store_true")
    add(export, "--solutions", action="store_true")
    add(export, "--seed", type=int, default=1, metavar="N")
    add(export, "--with", dest="extras", type=_extras, default=(), metavar="all|" + ",".join(every_extra()))
    add(export, "--students", type=int, metavar="N")
    add(export, "--names", metavar="FILE")
    add(export, "--address", default="", metavar="URL")

    for command in (fit, export):
        add(command, "-h", "--help", action="help")
        add(command, "file", metavar="FILE")
        add(command, "--target", metavar="NAME")
        add(command, "--use", action="append", default=[], metavar="NAME")
        add(command, "--leave-out", action="append", default=[], metavar="NAME")
        reading = command.add_argument_group(t("cli.reading"))
        for name, details in _LAYOUT_FLAGS.items():
            add(reading, _flag(name), **details)
        add(reading, "--decimal-mark", choices=DECIMAL_MARKS)
        add(reading, "--date-order", choices=DATE_ORDERS)
        add(reading, "--blank", action="append", metavar="WORD")
        add(reading, "--kind", action="append", default=[], metavar="NAME=KIND")
        settings = command.add_argument_group(t("controls.settings"))
        for name in DEFAULTS:
            shape = "N" if name in RANGES else "VALUE"
            shape = "{" + ",".join(CHOICES[name]) + "}" if name in CHOICES else shape
            help_text = t(f"setting_help.{name}").replace("%", "%%")
            settings.add_argument(_flag(name), default=SUPPRESS, metavar=shape, help=help_text)
    new_rows = fit.add_argument_group(t("cli.reading_new_rows"))
    for name, details in _LAYOUT_FLAGS.items():
        new_rows.add_argument(_flag(f"predict_{name}"), help=t(f"cli.{name}"), **details)
    return main.parse_args(argv)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _extras(written: str) -> tuple[str, ...]:
    names = tuple(every_extra()) if written == "all" else tuple(name.strip() for name in written.split(","))
    for name in names:
        if name not in every_extra():
            raise InputError("setting_choice", name="--with", value=name, choices=["all", *every_extra()])
    return names


def _language(written: str) -> str:
    return language_for(written) if written.lower().startswith(("zh", "en")) else written


def read_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(
        **{name: getattr(arguments, name) for name in _LAYOUT_FLAGS},
        decimal=arguments.decimal_mark,
        date_order=arguments.date_order,
        blanks=None if arguments.blank is None else tuple(arguments.blank),
        kinds=tuple(map(_column_kind, arguments.kind)),
    )


def new_row_options(arguments: Namespace) -> ReadOptions:
    """Returns the options for the --predict file, which has its own layout but spells values alike."""
    layout = {name: getattr(arguments, f"predict_{name}") for name in _LAYOUT_FLAGS}
    return replace(read_options(arguments), kinds=(), **layout)


def _column_kind(written: str) -> tuple[str, Kind]:
    name, _, wanted = written.rpartition("=")
    for kind in KINDS:
        if name and kind == wanted:
            return name, kind
    raise InputError("bad_kind_flag", value=written, choices=KINDS)


def changed_settings(arguments: Namespace) -> dict[str, Any]:
    return {name: _setting(name, written) for name, written in vars(arguments).items() if name in DEFAULTS}


def _setting(name: str, written: str) -> Any:
    """Parses a setting's value. Text that is not a number is passed on, for Settings to refuse by name."""
    if name != "positive_class" and written.lower() == "none":
        return None
    try:
        return RANGES[name].number_type(written) if name in RANGES else written
    except ValueError:
        return written
