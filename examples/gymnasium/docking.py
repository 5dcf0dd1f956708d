"""A Gymnasium environment: bring a drifting craft to rest at position 0."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]


class Docking(gymnasium.Env[Vector, Vector]):
    def __init__(self, mass: float = 1.0) -> None:
        self.mass = mass
        self.observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (2,), np.float64)
        self.action_space = gymnasium.spaces.Box(-1, 1, (1,), np.float64)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Vector, dict[str, Any]]:
        super().reset(seed=seed)
        self.position, self.speed = self.np_random.choice([-1.0, 1.0]), self.np_random.uniform(-0.1, 0.1)
        return np.array([self.position, self.speed]), {}

    def step(self, action: Vector) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        self.speed += 0.1 * action[0] / self.mass
        self.position += 0.1 * self.speed
        return np.array([self.position, self.speed]), -abs(self.position), False, False, {}


gymnasium.register("Docking-v0", "docking:Docking", max_episode_steps=60)
