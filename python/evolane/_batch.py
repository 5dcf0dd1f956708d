"""Batches: each method is one command of the program."""

import io
import json
import os
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import gymnasium
import pandas as pd

from ._policy import Policy
from ._program import Error, call, flags, spell
from ._task import FOLDER, name_task

PathLike = str | os.PathLike[str]
Task = PathLike | gymnasium.Env[Any, Any] | Callable[..., gymnasium.Env[Any, Any]]


def _frame(csv: bytes, types: dict[Hashable, str]) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(csv), dtype=types, float_precision="round_trip", keep_default_na=False, na_values=[""])


def _repeated(flag: str, values: Mapping[str, Any] | None) -> list[str]:
    return [f"--{flag}={key}={spell(value)}" for key, value in (values or {}).items() if value is not None]


def _sweeps(sweep: Mapping[str, Iterable[Any]] | None) -> list[str]:
    return _repeated("sweep", {key: values if isinstance(values, str) else ",".join(map(spell, values)) for key, values in (sweep or {}).items()})


class Interrupted(KeyboardInterrupt):
    """An interrupt that stopped a batch. Nothing is lost: batch.resume() goes on exactly."""

    def __init__(self, batch: "Batch") -> None:
        super().__init__(f"stopped; to go on: {batch!r}.resume()")
        self.batch = batch


class Batch:
    """One named run of trials, in a store. Get one from run() or open()."""

    def __init__(self, name: str, data: PathLike | None, global_flags: Mapping[str, Any] | None, allow_command: bool) -> None:
        self.name, self._allow_command = name, allow_command
        self._place = {"data": data, **(global_flags or {})}

    def __repr__(self) -> str:
        others = dict(self._place)
        data = others.pop("data")
        given = (f", data={spell(data)!r}" if data else "") + (f", global_flags={others!r}" if others else "")
        return f"evolane.open({self.name!r}{given})"

    def _arguments(self, command: str, options: Mapping[str, Any]) -> list[str]:
        return [command, *flags({**self._place, "allow_command": self._allow_command or None, **options}), "--", self.name]

    def _call(self, command: str, **options: Any) -> bytes:
        return call(self._arguments(command, options))

    def _table(self, **options: Any) -> pd.DataFrame:
        return _frame(self._call("results", format="csv", **options), {"variant": "str", "digest": "str", "seed": "uint64"})

    def _marker(self) -> Path:
        """A file that says that run() made the batch here. An imported batch has another ID."""
        return FOLDER / "own" / str(self.status()["id"])

    def status(self) -> dict[str, Any]:
        """The batch's state, and how far each trial is."""
        return dict(json.loads(self._call("status", format="json")))

    def results(self, *, at_evaluations: int | None = None) -> pd.DataFrame:
        """A row for each trial."""
        return self._table(at_evaluations=at_evaluations)

    def curves(self) -> pd.DataFrame:
        """A row for each generation or round of each trial."""
        return self._table(curves=True)

    def held_out_curves(self) -> pd.DataFrame:
        """A row for each tenth of each trial, with the score on fresh episodes. This runs the simulator."""
        return self._table(held_out_curve=True)

    def evaluations(self) -> pd.DataFrame:
        """A row for each true evaluation."""
        return self._table(evaluations_log=True)

    def verdict(self) -> dict[str, Any]:
        """How good the best controller is, beside the baseline and a random and a do-nothing controller."""
        return dict(json.loads(self._call("results", verdict=True, format="json")).get("verdict", {}))

    def policy(self, *, trial: int | None = None, algorithm: str | None = None, force: bool = False) -> Policy:
        """The best controller, or the best among some trials. One that is of no use is an error, unless it is forced."""
        return Policy(self._call("export", format="python", trial=trial, algorithm=algorithm, force=force or None).decode())

    def evaluate(
        self,
        *,
        sweep: Mapping[str, Iterable[Any]] | None = None,
        set_points: Mapping[str, str] | None = None,
        band: Mapping[str, float] | None = None,
        settings: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> pd.DataFrame:
        """Scores the best controller. With a sweep or a report, it has a row for it and for the baseline at each point.

        sweep: values of the task's options, such as {"options.parameters.mass": [32, 40, 48]}.
        set_points, band: each measurement's set point, and the error that counts as settled.
        settings: other options or limits for all points, such as {"options.max_steps": 500}.
        options: the command's other flags, such as episodes=50, seed=2 or report="folder".
        """
        command, *rest = self._arguments("evaluate", {**options, "format": "csv"})
        changes = _repeated("set", {"set_points": set_points, **(settings or {})})
        csv = call([command, *changes, *_sweeps(sweep), *_repeated("band", band), *rest])
        return _frame(csv, {column: "UInt64" for column in _frame(csv, {}).columns if column.startswith("seed_")})

    def export(self, path: PathLike, **options: Any) -> Path:
        """Writes the best controller in the format that the name shows. Options are flags, such as precision="float32"."""
        call(self._arguments("export", {"out": path, **options}), quiet=False)
        return Path(path)

    def report(self, folder: PathLike, **options: Any) -> Path:
        """Writes figures, tables and their data, and returns the page that shows them."""
        self._call("report", out=folder, **options)
        return Path(folder, "index.html")

    def resume(
        self,
        *,
        trials: int | None = None,
        episode_budget: int | str | None = None,
        steps: int | str | None = None,
        evaluations: int | None = None,
        held_out: int | None = None,
        quiet: bool = False,
        **options: Any,
    ) -> "Batch":
        """Goes on exactly as if the batch had never stopped, or had been run with these numbers."""
        options |= {"trials": trials, "episodes": episode_budget, "steps": steps, "evaluations": evaluations, "held_out": held_out}
        self._advance(self._arguments("resume", options), quiet)
        return self

    def _advance(self, arguments: list[str], quiet: bool, on_start: Callable[[str], None] | None = None) -> None:
        try:
            summary = call(arguments, quiet=quiet, on_start=on_start)
        except KeyboardInterrupt:
            if not self.name:
                raise
            raise Interrupted(self) from None
        if not quiet:
            print(summary.decode(), end="")


def run(
    task: Task,
    *,
    name: str | None = None,
    algorithm: str | Sequence[str] | None = None,
    trials: int | None = None,
    episode_budget: int | None = None,
    steps: int | None = None,
    baseline: Any = None,
    limits: Mapping[str, str] | None = None,
    arguments: Mapping[str, Any] | None = None,
    parameters: Mapping[str, float | str] | None = None,
    max_steps: int | None = None,
    sweep: Mapping[str, Sequence[Any]] | None = None,
    until: str | None = None,
    data: PathLike | None = None,
    global_flags: Mapping[str, Any] | None = None,
    allow_command: bool = False,
    quiet: bool = False,
    **settings: Any,
) -> Batch:
    """Runs a batch of trials, and prints how good its best controller is.

    task: an environment, its class or Gymnasium ID, a function that makes one, a built-in task or an experiment file.
    episode_budget: the most episodes that a trial simulates, with its checks and tests.
    baseline: your own controller: a function of the observation, or a class or object with act() or predict().
    limits: named conditions that must never hold, such as {"too_hot": "temperature > 365"}. They rank before the score.
    arguments, max_steps: keyword arguments of the environment, and the step limit of an episode.
    parameters: its attributes to set before each episode, as numbers or expressions such as "uniform(32, 48)".
    global_flags: those of every command, such as {"workers": 4}.
    allow_command: lets an experiment file run the code that it names.
    settings: any others, such as seed=2, held_out=100 or learner={"links": 60}.
    """
    named, baseline = name_task(task, baseline)
    settings |= {"trials": trials, "episode_budget": episode_budget, "steps": steps, "limits": limits}
    settings |= {"options.baseline": baseline, "options.max_steps": max_steps, "options.arguments": arguments}
    settings |= {f"options.parameters.{key}": value for key, value in (parameters or {}).items()}
    trusted = allow_command or named in ("program", "fmu") or named.startswith("gym:")
    batch = Batch("", data, global_flags, trusted)
    algorithms = algorithm if algorithm is None or isinstance(algorithm, str) else ",".join(algorithm)
    given = {**batch._place, "allow_command": trusted or None, "name": name, "algorithm": algorithms, "until": until}
    command = ["run", *flags(given), *_repeated("set", settings), *_sweeps(sweep)]

    def on_start(chosen: str) -> None:
        batch.name = chosen
        if trusted:
            marker = batch._marker()
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()

    batch._advance([*command, "--", named], quiet, on_start)
    if not batch.name:
        raise Error("evolane ended without starting a batch")
    return batch


def open(
    name: str, *, data: PathLike | None = None, global_flags: Mapping[str, Any] | None = None, allow_command: bool = False
) -> Batch:
    """Returns a stored batch. One that run() did not make in this folder runs its code only with allow_command."""
    batch = Batch(name, data, global_flags, allow_command)
    batch._allow_command |= batch._marker().exists()
    return batch
