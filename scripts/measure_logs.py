"""The figures of docs/logs.md: a controller from a PID's logs, against that PID on the true plant.

    python scripts/measure_logs.py ./evolane FOLDER [PLANT...] > docs/logs/trials.csv

Run it from the repository's root, with the Python that EVOLANE_PYTHON names, which needs Gymnasium.
"""

import argparse
import csv
import itertools
import json
import runpy
import statistics
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

SEEDS, EPISODES = range(301, 306), 100
# Each plant's own cost, on what its sensors read.
REWARDS = {
    "thermostat": "-abs(temperature - set_point)",
    "pressure": "-abs(pressure - set_point) - 2e4*abs(opening - before(opening))",
    "valve": "-abs(flow - set_point) - 0.05*abs(opening - before(opening))",
    "level": "-square(level - set_point) - 1e-5*square(feed - before(feed))",
    "tanks": "-abs(level_1 - set_point_1) - abs(level_2 - set_point_2) - 0.001*(abs(pump_1 - before(pump_1)) + abs(pump_2 - before(pump_2)))",
    "deadtime": "-abs(temperature - set_point)",
    "room": "-abs(temperature - set_point) - 5e-5*power",
    "reactor": "-abs(temperature - set_point) - 0.01*abs(brine - before(brine))",
}
PLANTS = Path("examples/process")
sys.path.append(str(PLANTS))
pid, plants, tune = (import_module(name) for name in ("pid", "plants", "tune"))


def learn(binary: str, folder: Path, name: str, seed: int) -> tuple[dict[str, Any], Any] | None:
    """Returns the verdict and the exported controller, or None if the logs were refused."""
    batch, title = f"{name}-{seed}", tune.NAMES[name]
    plant, stem = getattr(plants, title), folder / batch
    subprocess.run([sys.executable, "-B", PLANTS / "record.py", name, f"{stem}.csv", f"--seed={seed}"], check=True)
    options = {"files": [f"{batch}.csv"], "max_steps": plants.STEPS[title], "action": plant.ACTIONS, "observation": list(plant.OBSERVED), "reward": REWARDS[name]}
    Path(f"{stem}.json").write_text(json.dumps({"task": "logs", "seed": seed, "held_out": 10, "options": options}))
    program = [binary, "--data", str(folder / "data")]
    run = subprocess.run([*program, "run", f"{stem}.json", f"--name={batch}", "--workers=1", "--format=json"], stdout=subprocess.PIPE, check=False)
    if run.returncode == 2:
        return None
    run.check_returncode()
    subprocess.run([*program, "export", batch, "--force", f"--out={stem}.py"], check=True)
    return json.loads(run.stdout)["verdict"], runpy.run_path(f"{stem}.py")["Policy"]()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("folder", type=Path)
    parser.add_argument("plants", nargs="*", default=list(REWARDS))
    arguments = parser.parse_args()
    arguments.folder.mkdir(exist_ok=True)
    out, fresh = csv.writer(sys.stdout, lineterminator="\n"), range(5000, 5000 + EPISODES)
    out.writerow(["plant", "seed", "model_ratio", "true_ratio", "ci95", "trips", "pid_trips"])
    pids = {name: tune.play(name, getattr(pid, name), fresh) for name in arguments.plants}
    for seed, (name, theirs) in itertools.product(SEEDS, pids.items()):
        if not (learned := learn(arguments.binary, arguments.folder, name, seed)):
            out.writerow([name, seed, "refused"])
            continue
        verdict, controller = learned
        own, cost = tune.play(name, controller, fresh), theirs.scores.mean()
        margin = 1.98 * statistics.stdev(own.scores - theirs.scores) / EPISODES**0.5 / -cost
        ratios = verdict["held_out"]["mean"] / verdict["rivals"][0]["mean"], own.scores.mean() / cost, margin
        out.writerow([name, seed, *(f"{ratio:.3f}" for ratio in ratios), int(own.trips.sum()), int(theirs.trips.sum())])
        sys.stdout.flush()


if __name__ == "__main__":
    main()
