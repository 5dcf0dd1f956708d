"""Tests of evaluate(), in an empty folder: python_test.go runs them."""

import math
import unittest
from pathlib import Path
from typing import Any

import evolane
import gymnasium
import numpy as np


class Lag(gymnasium.Env[Any, Any]):
    """A lag of first order, asked to go from 300 to 301. Its input is the action times the gain."""

    metadata = {"observation_names": ["y", "wanted"], "action_names": ["u"]}  # noqa: RUF012 - Gymnasium's own
    observation_space = gymnasium.spaces.Box(0, 400, (2,), np.float64)
    action_space = gymnasium.spaces.Box(0, 2, (1,), np.float64)
    tau, gain, rise = 5.0, 1.0, 0.0

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        self.rise = 0.0
        return np.array([300.0, 301.0]), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self.rise += (1 - math.exp(-1 / self.tau)) * (self.gain * action[0] - self.rise)
        return np.array([300 + self.rise, 301]), -abs(self.rise - 1), False, False, {}


class Acceptance(unittest.TestCase):
    def test_a_lag_has_the_figures_of_the_textbook(self) -> None:
        batch = evolane.run(
            Lag,
            baseline=lambda _: np.ones(1),
            parameters={"tau": "uniform(4, 6)"},
            set_points={"y": "wanted"},
            max_steps=100,
            algorithm="mbeann",
            population=10,
            evaluations=20,
            held_out=3,
            quiet=True,
        )
        sweep: dict[str, Any] = {"options.parameters.tau": np.array([2, 4]), "options.parameters.gain": [1, 1.25]}
        rows = batch.evaluate(sweep=sweep, band={"y": 0.02}, episodes=1, report="test")
        held = rows[rows.controller == "baseline"].set_index(list(sweep))
        for tau in (2, 4):
            self.assertEqual(held["settling.y"][tau, 1], math.ceil(tau * math.log(1 / 0.02)))
            self.assertAlmostEqual(held["offset.y"][tau, 1.25], 0.25)
            self.assertEqual(list(held["unsettled.y"][tau]), [0, 1])
        self.assertTrue(Path("test", "index.html").exists())
        worst = batch.evaluate(settings={key: rows[key][0] for key in sweep}, episode_seed=rows.seed_score[0])
        self.assertEqual(worst["mean"][0], rows.worst_score[0])

        policy = batch.policy(force=True)
        for reading, bad in ((300.2, 0), (0, 1), (math.nan, 1)):
            policy.act(np.array([reading, 301]))
            self.assertEqual(policy.bad_inputs, bad)
        with self.assertRaisesRegex(evolane.Error, "overwrites the parameter 'rise'"):
            batch.evaluate(settings={"options.parameters.rise": 1})


if __name__ == "__main__":
    unittest.main()
