"""XGBoost's variant: similarity and cover on show, λ in each denominator, and a step for pruning."""

from dataclasses import replace

from gbdt_app.lesson.blocks import Block, Sentence, Step, Text
from gbdt_app.lesson.chapters.boosting import Boosting
from gbdt_app.lesson.chapters.chapter import Stage
from gbdt_app.lesson.diagrams import tree_diagram
from gbdt_app.lesson.expressions import Expression, Figure, Literally
from gbdt_app.lesson.figures import Figures, NodeFigures
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.moment import Moment, standing
from gbdt_app.lesson.numbers import given
from gbdt_app.lesson.outline import Place, StageName
from gbdt_engine._inspect import Question, Trace


class XGBoost(Boosting):
    library = "xgboost"

    def voices(self, trace: Trace) -> tuple[str, ...]:
        return "of_xgboost", *super().voices(trace)

    def growth(self) -> dict[StageName, Stage]:
        return super().growth() | {"prune": Stage("tree", _prune_step, _prune_moment)}

    def curvature(self, figures: Figures, curvature: Expression) -> Expression:
        bound = figures.trace.loss.curvature_bound
        return curvature if bound == 1 else Literally(given(bound)) * curvature

    def cover(self, node: NodeFigures) -> Figure:
        return node.curvature_sum

    def penalised(self, figures: Figures, cover: Expression) -> Expression:
        return cover + figures.setting("reg_lambda")

    def leaf_value(self, leaf: NodeFigures) -> Expression:
        return leaf.newton_step

    def question_facts(self, node: NodeFigures, question: Question) -> dict[str, Figure]:
        return {"word.gain": node.gain(question)}

    def leaf_facts(self, leaf: NodeFigures) -> dict[str, Figure]:
        return {"word.similarity": leaf.similarity, "word.cover": leaf.cover}


def _prune_step(lesson: Lesson, place: Place) -> Step:
    t, replay, gamma = lesson.t, lesson.replay(place), lesson.settings.gamma
    splits = replay.tree.splits
    pruned = sum(split.pruned for split in splits)
    outcome = "prune.some" if pruned else "prune.none" if gamma else "prune.off"
    sentences = [
        t("prune.rule", gamma=given(gamma)),
        t(outcome, count=pruned, leaves=len(replay.tree.leaves())),
    ]
    if any(not split.pruned and split.gain < gamma - replay.criterion.tolerance for split in splits):
        sentences.append(t("prune.sheltered"))
    return Step(lesson.kicker(place), t("prune.title"), sentences, [tree_diagram(lesson, place)])


def _prune_moment(lesson: Lesson, place: Place) -> Moment:
    step, splits = _prune_step(lesson, place), lesson.replay(place).tree.splits
    weakest = sorted(splits, key=lambda split: (not split.pruned, split.gain))[:3]
    before = replace(standing(lesson, place), tree="growing", grown=len(splits))
    focus = lesson.node(place, weakest[0].node if splits else 0).path
    after = replace(before, tree="pruning", focus=focus)
    rule = lesson.say("prune.rule", gamma=lesson.figures.setting("gamma"))
    working: list[Block] = [Text(sentence) for sentence in step.sentences[2:]]
    for split in weakest:
        facts = {
            "question": lesson.rules.question_text(split.question),
            "gain": lesson.node(place, split.node).gain(split.question),
        }
        working.append(Sentence(lesson.say("prune.undone" if split.pruned else "prune.stays", **facts)))
    told = [rule, (step.sentences[1],)]
    return Moment(step.title, told, "tree", after, working, lesson.say("ask.prune"), before)
