"""The exported script's code.

`$name` is a value, `@name` is another piece from here, and `# @name` is the comment `script.comment.name`.
"""

SCRIPT = """\
$title
$install

${json_import}import sys

import numpy as np
$imports

ROWS_SHOWN = 20


def main():
    row_numbers, cells, targets, ours = zip(*TABLE)
    training = np.array([number is not None and number not in HELD_OUT for number in row_numbers])
    X = encode(cells)
    y = [target for target, is_used in zip(targets, training) if is_used]
    y = np.array([CLASSES.index(label) for label in y] if CLASSES else y)
    theirs = fit_and_predict(X[training], y, X).reshape(len(X), -1)
    report(row_numbers, training, np.array(ours), theirs)
    return theirs


@model


def encode(rows):
    encoded = []
    for (name, kind), cells in zip(COLUMNS, zip(*rows)):
@encoders
    return np.column_stack(encoded).astype(float)


def report(row_numbers, training, ours, theirs):
    def figures(row):
        return " ".join(f"{figure:12.6g}" for figure in row)

    width = len(figures(ours[0]))
    print($heading)
    if ours.shape[1] > 1:
        print(*CLASSES, sep=" | ")
    print()
    print("GBDT Lab".rjust(width), $library.rjust(width), $row_heading, sep="  |  ")
    for at, number in enumerate(row_numbers):
        if at < ROWS_SHOWN or number is None:
            print(figures(ours[at]), figures(theirs[at]), number or $new_row, sep="  |  ")
    gaps = np.abs(ours - theirs)
    print()
    print($largest_in_training, f"{gaps[training].max():.2g}")
    print($largest_elsewhere, f"{gaps[~training].max():.2g}")
    print()
    print($caveats_heading, *CAVEATS, sep="\\n- ")


CAVEATS = $caveats

COLUMNS = $columns
CLASSES = $classes
# @held_out
HELD_OUT = $held_out
# @table
TABLE = $table

if __name__ == "__main__":
    if hasattr(sys.stdout, "reconfigure"):
        # @console
        sys.stdout.reconfigure(errors="backslashreplace")
    predictions = main()
"""

CATEGORIES = """\
        if kind == "category":
            # @categories
            encoded += [np.array([cell == value for cell in cells]) for value in dict.fromkeys(cells)]
            continue
"""

DATES = """\
        if kind == "date":
            # @dates
            dates = np.array(cells, dtype="datetime64[s]")
            cells = (dates - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
"""

NUMBERS = """\
        encoded.append(np.array(cells, dtype=float))
"""

HUGE_NUMBERS = """\
        # @huge_numbers
        encoded[-1] = encoded[-1].clip(-1e18, 1e18)
"""

BLANK_NUMBERS = """\
        if np.isnan(encoded[-1]).any():
            # @blank_numbers
            numbers = encoded.pop()
            far = 4 * np.abs(np.nan_to_num(numbers)).max() + 1
            encoded += [np.nan_to_num(numbers, nan=far), np.nan_to_num(numbers, nan=-far)]
"""

SCIKIT_LEARN = """\
def fit_and_predict(X_train, y_train, X):
    model = $estimator(
$arguments
    )
    model.fit(X_train, y_train)
    return $prediction"""

START_PROBABILITY = """\
# @start_probability
class StartAt(BaseEstimator):
    def __init__(self, probability):
        self.probability = probability

    def fit(self, X, y):
        return self

    def predict_proba(self, X):
        return np.tile([1 - self.probability, self.probability], (len(X), 1))


"""

XGBOOST = """\
def fit_and_predict(X_train, y_train, X):
    parameters = {
$parameters
    }
    # @start_score
    start = $start
    train = xgboost.DMatrix(X_train, y_train, base_margin=np.tile(start, (len(X_train), 1)))
    model = xgboost.train(parameters, train, num_boost_round=$rounds)
    return model.predict(xgboost.DMatrix(X, base_margin=np.tile(start, (len(X), 1))))"""
