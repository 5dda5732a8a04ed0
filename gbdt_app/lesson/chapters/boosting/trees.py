"""The steps that show one tree: growing it, and giving its leaves their outputs."""

from gbdt_app.lesson.blocks import Block, Step, Text
from gbdt_app.lesson.diagrams import tree_diagram
from gbdt_app.lesson.figures import NodeFigures
from gbdt_app.lesson.grids import leaves_grid
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.numbers import given
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.printing import Parts, as_text
from gbdt_engine._inspect import leaf_letters

LEAVES_WRITTEN_OUT = 4
_MOST_NAMED = 4


def split_step(lesson: Lesson, place: Place) -> Step:
    t, replay = lesson.t, lesson.replay(place)
    splits, method = replay.tree.splits, lesson.settings.method
    blocks: list[Block] = [tree_diagram(lesson, place)]
    if not splits:
        sentences = [t("split.none", reason=t(f"stop.{replay.stop_reason(0)}")), t("split.one_leaf")]
        return Step(lesson.kicker(place), t("split.title_none"), sentences, blocks)

    split = splits[place.split]
    node = lesson.node(place, split.node)
    gain, (yes, no) = node.gain(split.question), (len(side.rows) for side in node.sides(split.question))
    facts = {
        "question": lesson.rules.question_text(split.question),
        "gain": gain.shown.about,
        "yes": yes,
        "no": no,
    }
    aim = f"split.first.{method}" if place.split == 0 else "split.later"
    sentences = [t("split.yours" if split.forced else aim), t(f"split.result.{method}", **facts)]
    if place.split + 1 == len(splits):
        is_full = len(splits) + 1 == lesson.settings.max_leaf_nodes
        sentences.append(t("split.full" if is_full else "split.finished", count=len(splits) + 1))

    # A chapter that puts gains in the tree works them out under it too.
    worked: list[Block] = [lesson.arithmetic.gain(gain)]
    legend: list[Block] = [Text(t(f"split.legend.{lesson.target.kind}"), "caption")] * (place.split == 0)
    below, appendix = (
        (worked, []) if lesson.chapter.question_facts(node, split.question) else (legend, worked)
    )
    blocks += below + ([Text(t(f"split.tie.{split.tie}"), "note")] if split.tie else [])
    title = t("split.title", number=place.split + 1, count=len(splits))
    return Step(lesson.kicker(place), title, sentences, blocks, lambda: appendix)


def strongest_leaf(lesson: Lesson, place: Place) -> tuple[NodeFigures, Parts]:
    """And a sentence that names every leaf whose output shows as just as large, in either direction."""
    t, letters = lesson.t, leaf_letters(lesson.replay(place).tree)
    leaves = [lesson.node(place, leaf) for leaf in letters]
    shown = max((leaf.output for leaf in leaves), key=lambda output: abs(output.value)).shown
    tied = [leaf for leaf in leaves if leaf.output.shown == shown]
    opposed = [leaf for leaf in leaves if leaf.output.shown == shown.negated != shown]

    def named(group: list[NodeFigures]) -> str:
        listed = [letters[leaf.node] for leaf in group[:_MOST_NAMED]] + ["…"] * (len(group) > _MOST_NAMED)
        return t("outputs.leaves" if len(group) > 1 else "outputs.leaf", letters=listed)

    facts = {"leaves": named(tied), "output": tied[0].output}
    if opposed:
        return tied[0], lesson.say(
            "outputs.largest_both", others=named(opposed), other=opposed[0].output, **facts
        )
    return tied[0], lesson.say("outputs.largest", **facts)


def outputs_step(lesson: Lesson, place: Place) -> Step:
    t, settings, tree, count = lesson.t, lesson.settings, lesson.replay(place).tree, len(lesson.trace.start)
    letters = leaf_letters(tree)
    facts = {"reg_lambda": given(settings.reg_lambda), "count": count, "fewer": count - 1}
    sentences = [
        lesson.of_loss("outputs.why"),
        lesson.of_loss(f"outputs.how.{settings.method}", **facts),
        as_text(strongest_leaf(lesson, place)[1]),
    ]
    written_out = list(letters) if len(letters) <= LEAVES_WRITTEN_OUT else [lesson.focus_leaf(place)]
    blocks: list[Block] = [tree_diagram(lesson, place)]
    blocks += [
        lesson.arithmetic.output(t("leaf_name", letter=letters[n]), lesson.node(place, n))
        for n in written_out
    ]
    return Step(
        lesson.kicker(place), t("outputs.title"), sentences, blocks, lambda: [leaves_grid(lesson, place)]
    )
