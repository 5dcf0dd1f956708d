"""The batches behind docs/sa-model.md. See batches.py for how to run them."""

from batches import PLANTS, Batch, Page


def plant(name: str, episodes: int, trials: int, *settings: str) -> Batch:
    return Batch(f"gym:plants:{name}-v0", episodes, trials, 100, (PLANTS, *settings), unit="evaluations")


NAMES = ["Thermostat", "Pressure", "Valve", "Level", "Tanks", "DeadTime", "Room", "Reactor"]
CHANGES = {"no-memory": "model.memory=false", "short": "model.horizon=1", "unpruned": "model.links=20000", "no-wear": "model.wear=0"}
BATCHES = {
    **{name.lower(): plant(name, 16, 10) for name in NAMES},
    **{f"{name.lower()}-pid": plant(name, 24, 10, f"options.baseline=pid:{name.lower()}") for name in NAMES},
    **{f"{name.lower()}-{change}": plant(name, 16, 3, setting) for name in ("Valve", "DeadTime") for change, setting in CHANGES.items()},
    "pendulum": Batch("gym:Pendulum-v1", 1000, 10, 100),
    "reacher": Batch("gym:Reacher-v4", 4000, 10, 100),
    "halfcheetah": Batch("halfcheetah-v4", 30_000, 5, 100),
    "ant": Batch("ant-v4", 50_000, 3, 100),
    "hopper": Batch("hopper-v5", 50_000, 3, 100),
    # These have a quarter more steps than on sa-dneat's page.
    "pendulum-long": Batch("gym:Pendulum-v1", 7500, 5, 100),
    "reacher-long": Batch("gym:Reacher-v4", 25_000, 2, 100),
    "mountaincar-long": Batch("gym:MountainCarContinuous-v0", 37_500, 5, 50),
    "swimmer-long": Batch("gym:Swimmer-v5", 500_000, 1, 10),
    "thermostat-long": Batch("gym:plants:Thermostat-v0", 93_750, 1, 100, (PLANTS,)),
}

if __name__ == "__main__":
    columns = ["evaluations", "steps", "final_steps", "held_out", "baseline", "lead_high", "links", "cpu_ms_per_step"]
    Page("sa-model", 2041, BATCHES, columns).main()
