"""Tests of an installed package, in an empty folder: python_test.go runs them."""

import _thread
import json
import math
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
import time
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

import evolane
import gymnasium
import numpy as np
from evolane._program import call, spell
from evolane._task import name_task

QUICK: dict[str, Any] = {"algorithm": "mbeann", "population": 10, "held_out": 5, "quiet": True}


class Pointer(gymnasium.Env[Any, Any]):
    """Pays for the action that repeats the observation. Its spaces are nested, with a choice first."""

    def __init__(self, pay: float = 1) -> None:
        self.pay = pay
        self.observation_space = gymnasium.spaces.Dict(at=gymnasium.spaces.Box(-1, 1, (2,), np.float64))
        self.action_space = gymnasium.spaces.Dict(gear=gymnasium.spaces.Discrete(3), push=gymnasium.spaces.Box(-1, 1, (1,), np.float64))

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.at = self.np_random.uniform(-1, 1, 2)
        return {"at": self.at}, {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        reward = self.pay * (action["gear"] == 2) - abs(action["push"][0] - self.at[0])
        return {"at": self.at}, float(reward), False, False, {}


class Remade(Pointer, gymnasium.utils.EzPickle):
    """Pickles as MuJoCo's environments do. With a lock, it has a part that cannot be pickled, as Box2D's have."""

    def __init__(self, locked: bool) -> None:
        Pointer.__init__(self)
        gymnasium.utils.EzPickle.__init__(self, locked)
        self.world: dict[str, Any] = {"lock": threading.Lock() if locked else None, "wind": 0}

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        return {"at": super().reset(seed=seed)[0]["at"] + self.world["wind"]}, {}


def elsewhere(task: Any, expression: str) -> str:
    """What a new process says of the environment that it makes for a task."""
    source = f"import sys, gymnasium; env = gymnasium.make(sys.argv[1]); print({expression})"
    name = name_task(task, None)[0].removeprefix("gym:")
    return subprocess.run([sys.executable, "-c", source, name], stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


class Tasks(unittest.TestCase):
    def test_an_environment_arrives_as_it_is_now(self) -> None:
        for locked in (False, True):
            env = Remade(locked)
            env.pay = 7
            self.assertEqual(elsewhere(gymnasium.wrappers.TimeLimit(env, 5), "env.unwrapped.pay"), "7")
        env.world["wind"] = 1
        with self.assertRaisesRegex(ValueError, "world cannot be copied"):
            name_task(env, None)

    def test_an_id_means_what_it_does_here(self) -> None:
        self.assertEqual(name_task("Pendulum-v1", None)[0], "gym:Pendulum-v1")
        for name in ("Moon-v0", "Pendulum-v1"):
            gymnasium.register(name, "gymnasium.envs.classic_control.pendulum:PendulumEnv", kwargs={"g": 1.6})
            self.assertEqual(elsewhere(name, "env.unwrapped.g"), "1.6")
        gymnasium.register("Pointer-v3", "__main__:Pointer")
        self.assertEqual(elsewhere("Pointer-v3", "env.unwrapped.pay"), "1")

    def test_infinity_stays_a_number(self) -> None:
        arguments = {"most": math.inf, "least": np.array([-np.inf]), "word": 'say "Infinity"'}
        self.assertEqual(json.loads(spell(arguments), parse_constant=self.fail), {**arguments, "least": [-math.inf]})

    def test_another_python_is_named(self) -> None:
        source = f"import sys, gymnasium; sys.version_info = (3, 99); import {name_task(Pointer, None)[0].split(':')[1]}"
        self.assertIn("this is 3.99", subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, check=False).stderr)


class Package(unittest.TestCase):
    def test_a_class_with_a_baseline(self) -> None:
        def perfect(observation: Any) -> Any:
            return {"gear": 2, "push": observation["at"][:1]}

        batch = evolane.run(Pointer, baseline=perfect, arguments={"pay": 3}, max_steps=4, evaluations=40, **QUICK)
        row = batch.results().iloc[0]
        self.assertAlmostEqual(row.baseline, 12)
        self.assertAlmostEqual(row.lead, row.held_out - 12)
        self.assertEqual([rival["controller"] for rival in batch.verdict()["rivals"]], ["baseline", "random", "do-nothing"])
        self.assertEqual(batch.evaluations().fitness.max(), row.best)

        self.assertRaisesRegex(evolane.Error, "worse than your baseline", batch.policy)
        policy, seen = pickle.loads(pickle.dumps(batch.policy(force=True))), np.array([[0.5, 0.1], [-0.5, 0.2]])
        actions, _ = policy.predict({"at": seen}, episode_start=np.ones(2, bool))
        for at, action in zip(seen, actions):
            policy.reset()
            self.assertEqual(policy.act({"at": at}), action)

        self.assertEqual(evolane.open(batch.name).resume(held_out=8, quiet=True).results().held_out_episodes[0], 8)
        shutil.rmtree(Path("evolane_tasks", "own"))
        with self.assertRaisesRegex(evolane.Error, "allow-command"):
            evolane.open(batch.name).resume(trials=2)

    def test_an_fmu_with_a_baseline(self) -> None:
        options = {"model": Path(os.environ["TANK_FMU"]), "step": 2, "action": {"power": (0, 9000)}, "observation": ["sensor"], "reward": "-abs(sensor - 301)"}
        baseline = {"power": "9000*(sensor < 301)"}
        batch = evolane.run("fmu", options=options, max_steps=20, baseline=baseline, limits={"hot": "element > 400"}, evaluations=10, **QUICK)
        so_far = len(batch.evaluations())
        self.assertGreater(len(batch.resume(evaluations=so_far + 1, quiet=True).evaluations()), so_far)
        self.assertIn("baseline", [rival["controller"] for rival in batch.verdict()["rivals"]])
        self.assertTrue(0 <= batch.policy(force=True).act([300])[0] <= 9000)
        with self.assertRaisesRegex(TypeError, "an expression for each action"):
            evolane.run("fmu", options=options, baseline=abs)

    def test_logs(self) -> None:
        logs = Path(__file__).parents[2] / "examples" / "logs" / "heater.csv"
        options = {"files": [logs], "action": {"power": [0, 300]}, "observation": ["temperature", "set_point"], "reward": "-abs(temperature - set_point)"}
        batch = evolane.run("logs", options=options, evaluations=1, learner={"effort": 0.05}, quiet=True)
        self.assertIn("has not run on the plant", batch.verdict()["modelled"])
        cold, hot = (batch.policy(force=True).act([temperature, 55])[0] for temperature in (50, 60))
        self.assertGreater(cold, hot)

    def test_wrong_input_raises_the_message(self) -> None:
        with self.assertRaisesRegex(evolane.Error, "populaton") as caught:
            evolane.run("cartpole-swingup", populaton=10)
        self.assertEqual(caught.exception.code, 2)

    def test_an_interrupt_is_a_resumable_stop(self) -> None:
        main = threading.get_ident()

        def interrupt_once_begun() -> None:
            while not any(Path("stopped").glob("batches/*/trials/*/*")):
                time.sleep(0.05)
            signal.pthread_kill(main, signal.SIGINT)

        threading.Thread(target=interrupt_once_begun, daemon=True).start()
        with self.assertRaises(evolane.Interrupted) as caught:
            evolane.run("cartpole-swingup", trials=1, evaluations=10**9, data="stopped", **QUICK)
        batch = caught.exception.batch
        self.assertEqual(batch.status()["state"], "interrupted")
        budget = int(batch.results().evaluations[0]) + 100
        self.assertGreaterEqual(batch.resume(evaluations=budget, quiet=True).results().evaluations[0], budget)

    def test_the_stop_button_of_windows_reaches_a_silent_program(self) -> None:
        program, began = Path("silent").resolve(), Path("began")
        program.write_text("#!/bin/sh\nsleep 1; touch began; timeout 60 head -n 1 && touch stopped-in-time\n")
        program.chmod(0o700)

        def press() -> None:
            while not began.exists():
                time.sleep(0.05)
            _thread.interrupt_main()  # As Jupyter does there. Unlike a signal, it ends no read.

        threading.Thread(target=press, daemon=True).start()
        with mock.patch("evolane._program.binary", return_value=str(program)), self.assertRaises(KeyboardInterrupt):
            call([])
        self.assertTrue(Path("stopped-in-time").exists())

    def test_a_killed_kernel_ends_its_run(self) -> None:
        source = "import evolane; evolane.run('cartpole-swingup', name='orphan', trials=1, evaluations=10**9, algorithm='mbeann', data='killed')"
        with subprocess.Popen([sys.executable, "-c", source], stdout=subprocess.DEVNULL) as kernel:
            while kernel.poll() is None and not any(Path("killed").glob("batches/*/trials/*/*")):
                time.sleep(0.05)
            kernel.kill()
        batch, patience = evolane.open("orphan", data="killed"), time.monotonic() + 120
        while batch.status()["state"] == "running" and time.monotonic() < patience:
            time.sleep(0.05)
        self.assertEqual(batch.status()["state"], "interrupted")
        self.assertEqual(len(list(Path("killed").glob("batches/*/events/*"))), 2, "it must record its stop")


if __name__ == "__main__":
    unittest.main()
