"""Time the command that writes a class set for 60, beside the one that writes one worksheet.

python -m benchmarks.class_set_speed

Prints a Markdown table, and exits with 1 if the target is missed.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.fit_speed import median_ratio, print_header, print_row
from gbdt_app.project import storage
from gbdt_app.project.examples import example

LARGEST_RATIO, REPEATS = 20, 3
COMMAND = Path(sys.executable).with_name("gbdt-lab")
FLAGS = (["--format", "handout", "--worksheet"], ["--format", "class-set", "--students", "60"])


def seconds(project: Path, flags: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run([COMMAND, "export", project, *flags, "-o", project.with_name("out")], check=True)
    return time.perf_counter() - started


def main() -> None:
    missed = []
    print_header("example", "one worksheet", "60 students", "ratio")
    with tempfile.TemporaryDirectory() as folder:
        for name in ("article", "penguins", "li-hang-adaboost"):
            (project := Path(folder) / "project.json").write_bytes(storage.to_file(example(name)))
            turns = [[seconds(project, flags) for flags in FLAGS] for _ in range(REPEATS)]
            one, sixty = map(list, zip(*turns, strict=True))
            ratio = median_ratio(sixty, one)
            print_row(name, *(f"{statistics.median(each):.1f} s" for each in (one, sixty)), f"{ratio:.1f}")
            missed += [name] * (ratio > LARGEST_RATIO)
    if missed:
        sys.exit("Missed: " + ", ".join(missed))


if __name__ == "__main__":
    main()
