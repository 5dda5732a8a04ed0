"""How a library asks a question, and whether a leaf's value follows from the rows at hand."""

from gbdt_app.lesson.blocks import Block, Sentence, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.figures import NodeFigures
from gbdt_app.lesson.maths.numbers import given, short
from gbdt_app.methods.library.causes import causes
from gbdt_app.methods.library.figures import LibraryNode, library_method
from gbdt_engine._inspect import Question


def library_of(lesson: Lesson) -> str:
    return library_method(lesson.trace).library


def why_unchecked(lesson: Lesson) -> str:
    """Returns why the model's leaves cannot be checked against the rows, or "" if they can."""
    caveats = library_method(lesson.trace).caveats
    names: list[str] = [name for name in ("approximated", "rate_changed") if name in caveats]
    if "no_rate" in caveats and "rate_changed" not in caveats:
        names += ["no_rate", *caveats & {"settings_forgotten"}]
    return lesson.t.sentences(lesson.t(f"library.unchecked.{name}") for name in names)


def question_working(lesson: Lesson, node: NodeFigures) -> list[Block]:
    t, question = lesson.t, node.split.question
    said = [t("library.chosen", library=library_of(lesson))]
    if question.test == "equals":
        names = [lesson.rules.cell_text(question.column, code) for code in question.codes]
        said.append(t("library.categories", names=names))
    elif question.test == "at_most":
        key = "library.threshold" if type(question) is Question else "library.threshold_in_float32"
        said.append(t(key, threshold=given(question.value)))
        said.append(t("library.blank_is_yes" if question.blank_is_yes else "library.blank_is_no"))
    return [Text(t.sentences(said))]


def leaf_working(lesson: Lesson, leaf: NodeFigures) -> list[Block]:
    assert isinstance(leaf, LibraryNode)
    t, library = lesson.t, library_of(lesson)
    if not leaf.is_checked:
        why = why_unchecked(lesson) or t("library.no_rows")
        return [lesson.arithmetic.line(library, leaf.output), Text(why, "caption")]
    own, ours = leaf.output, leaf.worked_output
    told = lesson.say("library.agrees" if leaf.agrees else "library.differs", library=library, output=own)
    said = [] if leaf.agrees else causes(lesson, leaf)
    if leaf.agrees and own.shown != ours.shown:
        said.append(t("library.rounding"))
    elif not leaf.agrees and own.shown == ours.shown:
        said.insert(0, t("library.small_gap", gap=short(abs(own.value - ours.value)).about))
    why = t("sentence_separator") + t.sentences(said) if said else ""
    worked = lesson.arithmetic.line(t("library.from_rows"), ours, with_letters=True)
    return [Sentence((*told, why), "caption"), worked]
