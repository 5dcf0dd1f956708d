"""The batches behind docs/sa-dneat.md. See batches.py for how to run them."""

import subprocess
import tempfile

from batches import PLANTS, Batch, Page, rows_of

SEED = 2031

# The examples' own files would start from their PI controllers.
THERMOSTAT, PRESSURE = "gym:plants:Thermostat-v0", "gym:plants:Pressure-v0"
BATCHES = {
    "halfcheetah": Batch("halfcheetah-v4", 100_000, 5, 100),
    "ant": Batch("ant-v4", 100_000, 5, 100),
    "walker2d": Batch("walker2d-v4", 100_000, 5, 100),
    "hopper": Batch("gym:Hopper-v5", 100_000, 5, 20),
    "swimmer": Batch("gym:Swimmer-v5", 400_000, 10, 10),
    "pendulum": Batch("gym:Pendulum-v1", 6_000, 10, 100),
    "reacher": Batch("gym:Reacher-v4", 20_000, 10, 100),
    "lander": Batch("gym:LunarLander-v3", 80_000, 10, 50),
    "acrobot": Batch("gym:Acrobot-v1", 30_000, 10, 100),
    "mountaincar": Batch("gym:MountainCarContinuous-v0", 30_000, 10, 50),
    "cartpole": Batch("gym:CartPole-v1", 20_000, 10, 30),
    "frozenlake": Batch("gym:FrozenLake-v1", 130_000, 10, 1000),
    "thermostat": Batch(THERMOSTAT, 75_000, 10, 200, (PLANTS,)),
    "pressure": Batch(PRESSURE, 60_000, 10, 200, (PLANTS,)),
    "thermostat-one-line": Batch(THERMOSTAT, 75_000, 5, 200, (PLANTS, "learner.lines=1")),
    "swimmer-sa-mbeann-plus": Batch("gym:Swimmer-v5", 400_000, 5, 10, algorithm="sa-mbeann-plus"),
    "hopper-few-exams": Batch("gym:Hopper-v5", 100_000, 5, 20, ("learner.exams=0.01",)),
    "acrobot-few-exams": Batch("gym:Acrobot-v1", 30_000, 10, 100, ("learner.exams=0.01",)),
    "pendulum-unpruned": Batch("gym:Pendulum-v1", 6_000, 10, 100, ("learner.links=100000",)),
    "halfcheetah-effort-16": Batch("halfcheetah-v4", 100_000, 2, 100, ("learner.effort=16",)),
    "reacher-4000": Batch("gym:Reacher-v4", 4_000, 10, 100),
    "reacher-4000-effort-16": Batch("gym:Reacher-v4", 4_000, 10, 100, ("learner.effort=16",)),
    "swingup": Batch("cartpole-swingup", 100_000, 5, 20),
    "swingup-sa-mbeann-plus": Batch("cartpole-swingup", 100_000, 5, 20, algorithm="sa-mbeann-plus"),
}


def champion(program: list[str], batch: Batch, trial: dict[str, str]) -> dict[str, str]:
    """Returns what the trial would have scored without its final."""
    with tempfile.TemporaryDirectory() as folder:
        network = f"{folder}/champion.json"
        subprocess.run([*program, "export", trial["batch"], "--champion", "--force", "--trial", trial["trial"], "--out", network], check=True)
        command = [*program, "evaluate", network, batch.task, "--allow-command", f"--seed={SEED}", f"--episodes={batch.held_out}"]
        return {"champion_held_out": rows_of(command + [f"--set={setting}" for setting in batch.settings if setting == PLANTS])[0]["mean"]}


if __name__ == "__main__":
    columns = ["steps", "final_steps", "evaluations", "held_out", "champion_held_out", "links", "cpu_ms_per_step"]
    Page("sa-dneat", SEED, BATCHES, columns, champion).main()
