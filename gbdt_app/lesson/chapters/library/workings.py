"""How a library asks a question, and whether a leaf's value follows from the rows at hand."""

from gbdt_app.lesson.blocks import Block, Sentence, Text
from gbdt_app.lesson.figures import NodeFigures
from gbdt_app.lesson.figures.library import LibraryFigures, LibraryNode
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.numbers import given
from gbdt_engine._inspect import Among, Question


def library_of(lesson: Lesson) -> str:
    assert isinstance(lesson.figures, LibraryFigures)
    return lesson.figures.method.library


def of_question(lesson: Lesson, node: NodeFigures) -> list[Block]:
    t, question = lesson.t, node.tree.splits[node.tree.nodes[node.node].split_number or 0].question
    said = [t("library.chosen", library=library_of(lesson))]
    if question.test == "equals":
        names = [lesson.rules.cell_text(question.column, code) for code in question.codes]
        said.append(t("library.categories", names=names))
    elif question.test == "at_most":
        key = "library.threshold" if type(question) is Question else "library.threshold_in_float32"
        said.append(t(key, threshold=given(question.value)))
        said.append(t("library.blank_is_yes" if question.blank_is_yes else "library.blank_is_no"))
    return [Text(t.sentences(said))]


def of_leaf(lesson: Lesson, leaf: LibraryNode) -> list[Block]:
    t, library = lesson.t, library_of(lesson)
    if not len(leaf.rows):
        return [lesson.arithmetic.line(library, leaf.output), Text(t("library.no_rows"), "caption")]
    told = lesson.say(
        "library.agrees" if leaf.agrees else "library.differs", library=library, output=leaf.output
    )
    why = "" if leaf.agrees else t("sentence_separator") + t.sentences(causes(lesson, leaf))
    worked = lesson.arithmetic.line(t("library.from_rows"), leaf.worked_output, with_letters=True)
    return [Sentence((*told, why), "caption"), worked]


def causes(lesson: Lesson, leaf: LibraryNode) -> list[str]:
    """Those that the model tells of. If there is none, those that it would not."""
    t, library, found = lesson.t, library_of(lesson), list(leaf.figures.method.causes)
    counts, asked = leaf.tree.counts, [split.question for split, _ in leaf.tree.rule(leaf.node)]
    theirs = len(leaf.rows) if counts is None else int(counts[leaf.node])
    if theirs != len(leaf.rows) and not {"subsample", "held_out"} & set(found):
        found.insert(0, "other_rows")
    if not lesson.formulas.takes_newton_step:
        found.append("medians")
    if library == "LightGBM" and asked and isinstance(asked[-1], Among):
        found.append("category_penalty")
    found = found or ["unknown" if counts is None else "weights"]
    return [t(f"library.cause.{name}", library=library, theirs=theirs, ours=len(leaf.rows)) for name in found]
