"""Writes what a plant's historian would hold of its PID's normal operation, for docs/logs.md.

    python record.py tanks tanks.csv --rows 2000 --seed 1

Each episode is a day's run. Nothing is added to the PID's actions.
"""

import argparse
import csv
import itertools
from collections.abc import Iterator
from datetime import datetime, timedelta

import pid
import plants
from tune import NAMES

FIRST_DAY = datetime(2026, 3, 2, 6)  # noqa: DTZ001  # Historians write local times.
SECONDS = {"thermostat": 60, "pressure": 1, "valve": 1, "level": 5, "tanks": 5, "deadtime": 10, "room": 300, "reactor": 3}


def rows(name: str, seed: int) -> Iterator[list[str]]:
    """Yields the header, and then rows without end. A row's action is the one applied after its observation."""
    plant, controller = getattr(plants, NAMES[name])(), getattr(pid, name)
    yield ["time", *plant.OBSERVED, *plant.ACTIONS]
    for day in itertools.count():
        observation, _ = plant.reset(seed=1_000_000 * seed + day)
        controller.reset()
        for step in range(plants.STEPS[NAMES[name]]):
            action = controller.act(observation)
            time = FIRST_DAY + timedelta(days=2 * day, seconds=step * SECONDS[name])
            yield [str(time), *(f"{value:.6g}" for value in (*observation, *action))]
            observation, _, tripped, _, _ = plant.step(action)
            if tripped:
                break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("plant", choices=list(SECONDS))
    parser.add_argument("file")
    parser.add_argument("--rows", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with open(arguments.file, "w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(itertools.islice(rows(arguments.plant, arguments.seed), 1 + arguments.rows))


if __name__ == "__main__":
    main()
