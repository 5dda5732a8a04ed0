"""Solves a printed sheet from its text alone, with none of the product's code."""

import re
from html import unescape

import numpy as np

CLASS = "“(?:[^”]* = )?(.*?)”"  # a class that is a number comes with its column's name


def plain(html):
    return unescape(re.sub(r"<[^>]+>", "", html)).replace("−", "-")


def solve(html):
    """Returns the answer to each question, in order."""
    body = html.split("<body>")[1]
    lines = [
        [*map(plain, re.findall(r"<t[hd]\b.*?</t[hd]>", row))] for row in re.findall(r"<tr.*?</tr>", body)
    ]
    table = {name: np.array(cells) for name, *cells in zip(*lines, strict=True)}
    intro, *sections, _ = map(plain, body.split("<section"))
    questions = plain(re.search(r'note">(.*?)</p>', body)[1]).split(" · ")
    method = next((each for each in (AdaBoostSolver, ForestSolver) if each.name in intro), BoostingSolver)
    model = method(table, intro, {each: answers_to(each, table) for each in questions})
    return [model.answer(section) for section in sections]


def answers_to(question, table):
    name, sign, value = re.fullmatch(r"(.*) ([≤=]) (.*)\?", question).groups()
    if sign == "=":
        return table[name] == value
    return table[name] <= value if re.match(r"\d{4}-", value) else table[name].astype(float) <= float(value)


class Solver:
    def __init__(self, table, intro, questions):
        self.questions, self.figures = questions, {}
        cells = table[re.search(r"Predict “(.*?)”", intro)[1]]
        positive = re.findall("positive class is " + CLASS, intro)
        self.classes = positive or ([] if re.fullmatch(r"-?[\d.]+", cells[0]) else sorted(set(cells)))
        self.y = np.equal.outer(cells, self.classes) * 1.0 if self.classes else cells.astype(float)[:, None]
        self.rate = float((re.findall(r"Learning rate ([\d.]+\d|\d)", intro) or [1])[0])
        self.work(table, intro)

    def best(self, score):
        return max(self.questions.items(), key=lambda each: score(each[1]) + score(~each[1]))

    def answer(self, section):
        kind = re.search(r"\d\. (.+?)(Round|Start|Out of bag\s+With)", section)[1]
        label = re.search("(?:for|of) " + CLASS, section)
        row = re.search(r"row (\d+)", section)
        figure = self.figures[kind]
        if kind == "The best split":
            return figure[self.classes.index(label[1]) if label else 0]
        figure = figure[int(row[1]) - 1] if row else figure
        return figure[self.classes.index(label[1]) if label else 0] if np.ndim(figure) else figure


class BoostingSolver(Solver):
    def work(self, table, intro):
        y, count, is_xgboost = self.y, self.y.shape[1], "XGBoost" in intro
        penalty, mean = float((re.findall(r"λ\D*(\d+)", intro) or [0])[0]), y.mean(axis=0)
        if count > 1:
            start, link = np.log(mean), lambda f: np.exp(f) / np.exp(f).sum(axis=1, keepdims=True)
        elif self.classes:
            start, link = np.log(mean / (1 - mean)), lambda f: 1 / (1 + np.exp(-f))
        else:
            start, link = mean, lambda f: f
        scores, rounds = np.tile(start, (len(y), 1)), []
        for _ in range(1 if count > 1 else 2):
            p, outputs, asked = link(scores), np.zeros_like(y), []
            hessian = p * (1 - p) if self.classes else np.ones_like(y)
            hessian *= 1 if count == 1 else 2 if is_xgboost else count / (count - 1)
            for k, (r, h) in enumerate(zip((y - p).T, hessian.T, strict=True)):
                cover = h if is_xgboost else np.ones(len(h))
                text, yes = self.best(
                    lambda side, r=r, c=cover: r[side].sum() ** 2 / (c[side].sum() + penalty)
                )
                asked.append(text)
                for side in (yes, ~yes):
                    outputs[side, k] = r[side].sum() / (h[side].sum() + penalty)
            scores = scores + self.rate * outputs
            rounds.append((y - p, asked, outputs, link(scores)))
        kinds = ("A residual", "The best split", "A leaf's output", "The update")
        self.figures = dict(zip(kinds, rounds[0], strict=True))
        self.figures |= {"The start score": start, "A whole round": rounds[-1][-1]}


class WeightedSolver(Solver):
    def stump(self, weights, is_by_error=False):
        """Returns a split and the weighted mean of each row's leaf. For classes, the usual gain is Gini's."""
        y = self.y

        def score(side):
            sums, total = weights[side] @ y[side], weights[side].sum()
            return max(*sums, total - sums.sum()) if is_by_error else (sums**2).sum() / total

        text, yes = self.best(score)
        means = [np.average(y[side], 0, weights[side]) for side in (yes, ~yes)]
        return text, np.where(yes[:, None], *means)


class AdaBoostSolver(WeightedSolver):
    name = "AdaBoost"

    def work(self, table, intro):
        count, weights, scores = max(2, len(self.classes)), np.full(len(self.y), 1 / len(self.y)), 0
        for _ in range(2):
            text, shares = self.stump(weights, "leaves the least weight wrong" in intro)
            votes = shares > 0.5 if count == 2 else shares == shares.max(axis=1, keepdims=True)
            is_wrong = (votes != self.y).any(axis=1)
            error = weights[is_wrong].sum()
            say = (np.log((1 - error) / error) + np.log(count - 1)) / 2
            weights = weights * np.exp(self.rate * np.where(is_wrong, say, -say))
            weights /= weights.sum()
            scores += self.rate * say * (2 * votes - 1 if count == 2 else votes)
            first = {
                "The best split": [text],
                "A tree's error": error,
                "A tree's say": say,
                "A new weight": weights,
            }
            self.figures = first | self.figures | {"A whole round": scores}


class ForestSolver(WeightedSolver):
    name = "Random forest"

    def work(self, table, intro):
        draws = [table[f"Draws w for tree {number}"].astype(float) for number in (1, 2)]
        (text, first), (_, second) = map(self.stump, draws)
        missed = [(each == 0)[:, None] for each in draws]
        out_of_bag = (first * missed[0] + second * missed[1]) / np.maximum(1, 1 * missed[0] + missed[1])
        self.figures = {"The best split": [text], "A leaf's output": first, "Out of bag": out_of_bag}
        self.figures["A whole round"] = (first + second) / 2
