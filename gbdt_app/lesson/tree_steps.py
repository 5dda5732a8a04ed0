"""The steps that show one tree: growing it, pruning it, and giving its leaves their outputs."""

from gbdt_app.lesson import arithmetic
from gbdt_app.lesson.blocks import Block, Diagram, Result, Step, Text
from gbdt_app.lesson.diagrams import MOST_BOXES_ACROSS, TreeDrawing
from gbdt_app.lesson.figures import given
from gbdt_app.lesson.grids import leaves_grid
from gbdt_app.lesson.lesson import Lesson, leaf_letters
from gbdt_app.lesson.outline import Place

LEAVES_WRITTEN_OUT = 4


def tree_diagram(lesson: Lesson, place: Place, whole: bool = False) -> Diagram:
    """The tree as it stands at a step."""
    replay, across = lesson.replay(place), None if whole else MOST_BOXES_ACROSS
    splits, row = replay.tree.splits, lesson.followed_values
    if place.stage == "split":
        focus = splits[place.split].node if splits else 0
        return TreeDrawing(lesson, replay, "residuals", place.split + 1, focus, across, row).diagram()
    if place.stage == "prune":
        focus = next((split.node for split in splits if split.pruned), 0)
        return TreeDrawing(lesson, replay, "pruning", len(splits), focus, across, row).diagram()
    return TreeDrawing(lesson, replay, "outputs", None, lesson.focus_leaf(replay), across, row).diagram()


def split_step(lesson: Lesson, place: Place) -> Step:
    t, replay = lesson.t, lesson.replay(place)
    splits, method = replay.tree.splits, lesson.settings.method
    blocks: list[Block] = [tree_diagram(lesson, place)]
    if not splits:
        sentences = [t("split.none", reason=t(f"stop.{replay.stop_reason(0)}")), t("split.one_leaf")]
        return Step(lesson.kicker(place), t("split.title_none"), sentences, blocks)

    split = splits[place.split]
    yes, no = arithmetic.sides(lesson, replay.rows(split.node), split.question)
    facts = {
        "question": lesson.question_text(split.question),
        "gain": arithmetic.gain_figure(replay, split.gain).about,
        "yes": len(yes),
        "no": len(no),
    }
    aim = f"split.first.{method}" if place.split == 0 else "split.later"
    sentences = [t("split.yours" if split.forced else aim), Result(t(f"split.result.{method}", **facts))]
    if place.split + 1 == len(splits):
        is_full = len(splits) + 1 == lesson.settings.max_leaf_nodes
        sentences.append(t("split.full" if is_full else "split.finished", count=len(splits) + 1))

    worked = arithmetic.gain_formula(lesson, replay, split.node, split.question)
    if lesson.is_xgboost:
        blocks.append(worked)
    elif place.split == 0:
        blocks.append(
            Text(t("split.legend.classes" if lesson.classes else "split.legend.regression"), "caption")
        )
    if split.tie:
        blocks.append(Text(t(f"split.tie.{split.tie}"), "note"))
    title = t("split.title", number=place.split + 1, count=len(splits))
    return Step(lesson.kicker(place), title, sentences, blocks, lambda: [] if lesson.is_xgboost else [worked])


def prune_step(lesson: Lesson, place: Place) -> Step:
    t, replay, gamma = lesson.t, lesson.replay(place), lesson.settings.gamma
    splits = replay.tree.splits
    pruned = sum(split.pruned for split in splits)
    outcome = "prune.some" if pruned else "prune.none" if gamma else "prune.off"
    sentences = [
        t("prune.rule", gamma=given(gamma)),
        Result(t(outcome, count=pruned, leaves=len(replay.tree.leaves()))),
    ]
    if any(not split.pruned and split.gain < gamma - replay.criterion.tolerance for split in splits):
        sentences.append(Result(t("prune.sheltered")))
    return Step(lesson.kicker(place), t("prune.title"), sentences, [tree_diagram(lesson, place)])


def outputs_step(lesson: Lesson, place: Place) -> Step:
    t, replay = lesson.t, lesson.replay(place)
    letters = leaf_letters(replay.tree)
    strongest = max(letters, key=lambda leaf: abs(replay.tree.outputs[leaf]))
    sentences = [
        t(f"outputs.why.{lesson.task}"),
        t(
            f"outputs.how.{lesson.settings.method}.{lesson.task}",
            reg_lambda=given(lesson.settings.reg_lambda),
            count=len(lesson.classes),
            fewer=len(lesson.classes) - 1,
        ),
        Result(
            t(
                "outputs.largest",
                letter=letters[strongest],
                output=lesson.figures.kept(replay.tree.outputs[strongest]).about,
            )
        ),
    ]
    written_out = list(letters) if len(letters) <= LEAVES_WRITTEN_OUT else [lesson.focus_leaf(replay)]
    blocks: list[Block] = [
        tree_diagram(lesson, place),
        *(arithmetic.output_formula(lesson, replay, leaf) for leaf in written_out),
    ]
    return Step(
        lesson.kicker(place), t("outputs.title"), sentences, blocks, lambda: [leaves_grid(lesson, replay)]
    )
