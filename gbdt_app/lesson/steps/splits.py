"""A split on the stage, which looks the same under every method."""

from dataclasses import replace

from gbdt_app.lesson.blocks import Sentence
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.step import Step


def split_step(lesson: Lesson, place: Place) -> Step:
    t, replay = lesson.t, lesson.replay(place)
    splits = replay.tree.splits
    before = replace(lesson.chapter.picture_before_tree(lesson, place), tree="growing", grown=place.split)
    if not splits:
        said = [lesson.say("split.none", reason=t(f"stop.{replay.stop_reason(0)}"))]
        return Step(t("split.title_none"), said, "tree", before, [Sentence(lesson.say("split.one_leaf"))])
    made = splits[place.split]
    node = lesson.node(place, made.node)
    yes, no = node.sides(made.question)
    how = "yours" if made.forced else "tied" if made.tie == "question" else "best"
    facts = {"question": lesson.rules.question_text(made.question), "gain": node.gain(made.question)}
    sentences = [lesson.say(f"moment.split.{how}", count=len(node.rows), yes=yes.size, no=no.size, **facts)]
    if place.split + 1 == len(splits):
        is_full = len(splits) + 1 == lesson.settings.max_leaf_nodes
        sentences.append(lesson.say("moment.split.full" if is_full else "moment.split.finished"))
    before = replace(before, focus=node.path)
    return Step(
        t("split.title", number=place.split + 1, count=len(splits)),
        sentences,
        "tree",
        replace(before, grown=place.split + 1, asked=made.question.column),
        (),  # the cut takes the working's place
        lesson.say("ask.split"),
        before,
        cut=made.node,
    )
