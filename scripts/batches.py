"""Runs the batches behind a page of the manual, stores their trials, and prints their medians.

    python scripts/measure_NAME.py run ./evolane DATA [BATCH...]   # all batches, or those named
    python scripts/measure_NAME.py table                           # from the stored trials

Each batch's trials go into docs/PAGE/trials.csv as soon as it ends. Run it from the
repository's root, with EVOLANE_PYTHON naming a Python that has Gymnasium, MuJoCo and Box2D.
"""

import argparse
import csv
import io
import random
import resource
import statistics
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

PLANTS = "options.directory=examples/process"


@dataclass
class Batch:
    task: str
    budget: int
    trials: int
    held_out: int
    settings: tuple[str, ...] = ()
    algorithm: str = ""
    unit: str = "steps"


@dataclass
class Page:
    algorithm: str
    seed: int
    batches: dict[str, Batch]
    columns: list[str]  # of `evolane results`, or from more
    more: Callable[[list[str], Batch, dict[str, str]], dict[str, str]] = lambda _program, _batch, _trial: {}

    @property
    def trials(self) -> Path:
        return Path("docs", self.algorithm, "trials.csv")

    def run(self, binary: str, data: str, name: str) -> None:
        batch, program = self.batches[name], [binary, "--data", data]
        flags = {"algorithm": batch.algorithm or self.algorithm, batch.unit: batch.budget, "trials": batch.trials, "seed": self.seed, "name": name}
        command = [*program, "run", batch.task, "--allow-command", "--workers=1", *(f"--{flag}={value}" for flag, value in flags.items())]
        before = children_cpu()
        subprocess.run(command + [f"--set={setting}" for setting in (f"held_out={batch.held_out}", *batch.settings)], check=True)
        seconds = children_cpu() - before

        trials = rows_of([*program, "results", name])
        cost = f"{1000 * seconds / sum(int(trial['steps']) for trial in trials):.3f}"
        trials = [trial | {"batch": name, "cpu_ms_per_step": cost, "digest": trial["digest"][:16]} for trial in trials]
        with self.trials.open("a", newline="") as file:
            writer = csv.DictWriter(file, ["batch", "trial", *self.columns, "digest"], extrasaction="ignore", lineterminator="\n")
            if file.tell() == 0:
                writer.writeheader()
            writer.writerows([trial | self.more(program, batch, trial) for trial in trials])

    def table(self) -> None:
        with self.trials.open(newline="") as file:
            rows = list(csv.DictReader(file))
        print(" | ".join(["batch", "trials", *self.columns]))
        for name in self.batches:
            if trials := [row for row in rows if row["batch"] == name]:
                cells = [estimate([float(trial[key]) for trial in trials]) if trials[0][key] else "" for key in self.columns]
                print(" | ".join([name, str(len(trials)), *cells]))

    def main(self) -> None:
        parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
        commands = parser.add_subparsers(dest="command", required=True)
        commands.add_parser("table")
        running = commands.add_parser("run")
        running.add_argument("binary")
        running.add_argument("data")
        running.add_argument("names", nargs="*", metavar="batch")
        arguments = parser.parse_args()
        if arguments.command == "table":
            self.table()
            return
        if unknown := set(arguments.names) - set(self.batches):
            parser.error(f"there is no batch {min(unknown)}; the batches are {', '.join(self.batches)}")
        self.trials.parent.mkdir(exist_ok=True)
        for name in arguments.names or self.batches:
            self.run(arguments.binary, arguments.data, name)


def rows_of(command: list[str]) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(subprocess.check_output([*command, "--format=csv"], text=True))))


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def estimate(values: list[float]) -> str:
    """Returns the median and its 95% bootstrap interval."""
    draws = random.Random(0)
    medians = sorted(statistics.median(draws.choices(values, k=len(values))) for _ in range(10_000))
    middle = statistics.median(values)
    places = 0 if abs(middle) >= 100 else 1 if abs(middle) >= 10 else 2 if abs(middle) >= 1 else 4
    return f"{middle:,.{places}f} [{medians[250]:,.{places}f}, {medians[-251]:,.{places}f}]".replace("-", "−")
