"""Time each default export's whole command, beside the cheapest one: that which writes the project file.

python -m benchmarks.export_speed

Prints a Markdown table, and exits with 1 if a target is missed.
"""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.fit_speed import print_header, print_row
from benchmarks.workloads import TARGET, number_table, with_number_target
from gbdt_app.exports import EXPORTS
from gbdt_app.project import storage
from gbdt_app.project.examples import example

LARGEST_RATIO = 5.0
LARGEST_CLASS_RATIO = 20  # of sixty students to one worksheet
COMMAND = Path(sys.executable).with_name("gbdt-lab")
FLAGS = {name: ["--format", each.format] for name, each in EXPORTS.items()}
FLAGS["worksheet"].append("--worksheet")
FLAGS["sixty"] = [*FLAGS["class_set"], "--students", "60"]
TIMED = [name for name in EXPORTS if name not in ("project", "site")]  # a site builds its lesson three times
TIMED_TWICE = ["project", *(name for name in TIMED if EXPORTS[name].is_slow)]  # the faster run counts


def tables() -> Iterator[tuple[str, str, bytes]]:
    """Yields a title, a file's name and its content. Each table's target is its last column."""

    def as_csv(frame: pd.DataFrame) -> tuple[str, bytes]:
        return "table.csv", frame.round(3).to_csv(index=False).encode()

    numbers = with_number_target(number_table(1_000, 8))
    yield "30 rows, 2 classes", *as_csv(number_table(30, 8))
    yield "300 rows, a number", *as_csv(numbers[:300])
    yield "1,000 rows, 2 classes", *as_csv(number_table(1_000, 8))
    yield "1,000 rows, 3 classes", *as_csv(numbers.assign(**{TARGET: pd.qcut(numbers[TARGET], 3, [*"abc"])}))
    yield "penguins", "penguins.json", storage.to_file(example("penguins"))


def seconds(file: Path, flags: list[str]) -> float:
    """Returns one export's CPU time, which other work on the machine disturbs least."""
    target = ["--target", TARGET] if file.suffix == ".csv" else []
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [COMMAND, "export", file, *target, *flags, "-o", file.with_name("out")]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        sys.exit(done.stderr)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    missed = []
    print_header("table", "project", *(name.replace("_", " ") for name in TIMED), "60 students / worksheet")
    with tempfile.TemporaryDirectory() as folder:
        for title, file_name, content in tables():
            (file := Path(folder) / file_name).write_bytes(content)
            best = {name: seconds(file, flags) for name, flags in FLAGS.items()}
            best |= {name: min(best[name], seconds(file, FLAGS[name])) for name in TIMED_TWICE}
            ratios = {name: round(best[name] / best["project"], 1) for name in TIMED}
            sixty = best["sixty"] / best["worksheet"]
            print_row(title, f"{best['project']:.1f} s", *ratios.values(), f"{sixty:.1f}")
            missed += [f"{name} of {title}" for name, ratio in ratios.items() if ratio > LARGEST_RATIO]
            if sixty > LARGEST_CLASS_RATIO:
                missed.append(f"60 students of {title}")
    if missed:
        sys.exit("Missed: " + "; ".join(missed))


if __name__ == "__main__":
    main()
