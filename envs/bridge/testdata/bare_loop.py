"""Prints the steps per CPU-second of a plain Gymnasium loop with a linear NumPy policy."""

import sys
import time

import gymnasium
import numpy as np

env = gymnasium.make(sys.argv[1], disable_env_checker=True)
space = env.action_space
discrete = isinstance(space, gymnasium.spaces.Discrete)
observation, _ = env.reset(seed=0)
outputs = space.n if discrete else space.shape[0]
weights = np.random.default_rng(0).normal(0, 0.1, (outputs, len(observation)))
if sys.argv[1].startswith("CartPole"):
    weights[1] = weights[0] + [0.1, 0.5, 3, 1]  # It balances, so that resets are rare.

steps, started = int(sys.argv[2]), time.process_time()
for _ in range(steps):
    sums = weights @ observation
    action = int(sums.argmax()) if discrete else np.tanh(sums) * space.high
    observation, _, terminated, truncated, _ = env.step(action)
    if terminated or truncated:
        observation, _ = env.reset()
print(steps / (time.process_time() - started))
