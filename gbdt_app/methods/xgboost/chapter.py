"""What XGBoost adds to gradient boosting's lesson: similarity and cover on show, and a step for pruning."""

from dataclasses import replace

from gbdt_app.lesson.blocks import Block, Sentence, Text
from gbdt_app.lesson.lesson import Lesson, StepKind
from gbdt_app.lesson.maths.expressions import Figure
from gbdt_app.lesson.maths.figures import NodeFigures
from gbdt_app.lesson.maths.losses.formulas import Formulas
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.step import Step
from gbdt_app.methods.boosting.chapter import BoostingChapter
from gbdt_app.methods.xgboost.figures import XGBoostFigures
from gbdt_engine._inspect import Question, Trace


class XGBoostChapter(BoostingChapter):
    def growth(self) -> dict[str, StepKind]:
        return super().growth() | {"prune": StepKind("tree", _prune)}

    def figures(self, trace: Trace, formulas: Formulas) -> XGBoostFigures:
        return XGBoostFigures(trace, formulas)

    def overrides(self, trace: Trace) -> tuple[str, ...]:
        return "of_xgboost", *super().overrides(trace)

    def question_facts(self, node: NodeFigures, question: Question) -> dict[str, Figure]:
        return {"word.gain": node.gain(question)}

    def leaf_facts(self, leaf: NodeFigures) -> dict[str, Figure]:
        return {"word.similarity": leaf.similarity, "word.cover": leaf.cover}


def _prune(lesson: Lesson, place: Place) -> Step:
    t, replay, gamma = lesson.t, lesson.replay(place), lesson.settings.gamma
    splits = replay.tree.splits
    pruned = sum(split.pruned for split in splits)
    outcome = "prune.some" if pruned else "prune.none" if gamma else "prune.off"
    sentences = [
        lesson.say("prune.rule", gamma=lesson.figures.setting("gamma")),
        (t(outcome, count=pruned, leaves=len(replay.tree.leaves())),),
    ]
    working: list[Block] = []
    if any(not split.pruned and split.gain < gamma - replay.criterion.tolerance for split in splits):
        working.append(Text(t("prune.sheltered")))
    weakest = sorted(splits, key=lambda split: (not split.pruned, split.gain))[:3]
    for split in weakest:
        question = lesson.rules.question_text(split.question)
        gain = lesson.node(place, split.node).gain(split.question)
        key = "prune.undone" if split.pruned else "prune.stays"
        working.append(Sentence(lesson.say(key, question=question, gain=gain)))
    before = replace(lesson.chapter.picture_before_tree(lesson, place), tree="growing", grown=len(splits))
    after = replace(before, tree="pruning", focus=lesson.node(place, weakest[0].node if splits else 0).path)
    return Step(t("prune.title"), sentences, "tree", after, working, lesson.say("ask.prune"), before)
