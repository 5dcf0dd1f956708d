"""Trains Stable-Baselines3's SAC or PPO with its defaults on one thread, and prints its cost and score.

    python scripts/compare_sb3.py Pendulum-v1 --steps 6000 --seed 1
    python scripts/compare_sb3.py Ant-v5 --algorithm PPO --steps 100000 --normalize --normalize-rewards
    PYTHONPATH=examples/process python scripts/compare_sb3.py plants:Tanks-v0 --training-episodes 16 --normalize

Needs stable-baselines3. The CPU time is that of training, simulator included. The score is
that of the last actor without noise, on episodes that training did not see.
"""

import argparse
import json
import statistics
import sys
import time
from typing import Any

import gymnasium
import numpy as np
import stable_baselines3  # type: ignore[import-not-found, unused-ignore]
import torch  # type: ignore[import-not-found, unused-ignore]
from stable_baselines3.common import (  # type: ignore[import-not-found, unused-ignore]
    callbacks,
    vec_env,
)

FIRST_SCORING_SEED = 1_000_000


def make(name: str, normalize: bool) -> gymnasium.Env[Any, Any]:
    env = gymnasium.make(name)
    return gymnasium.wrappers.RescaleAction(env, np.float64(-1), np.float64(1)) if normalize else env


def score(model: stable_baselines3.SAC | stable_baselines3.PPO, env: gymnasium.Env[Any, Any], seed: int) -> float:
    normalizer = model.get_vec_normalize_env()
    observation, _ = env.reset(seed=seed)
    total, ended = 0.0, False
    while not ended:
        action, _ = model.predict(normalizer.normalize_obs(observation) if normalizer else observation, deterministic=True)
        observation, reward, terminated, truncated, _ = env.step(action)
        total, ended = total + float(reward), terminated or truncated
    return total


def measure(arguments: argparse.Namespace) -> dict[str, Any]:
    training: Any = vec_env.DummyVecEnv([lambda: make(arguments.id, arguments.normalize)])
    if arguments.normalize or arguments.normalize_rewards:
        training = vec_env.VecNormalize(training, norm_obs=arguments.normalize, norm_reward=arguments.normalize_rewards)
    model = getattr(stable_baselines3, arguments.algorithm)("MlpPolicy", training, seed=arguments.seed, device="cpu")
    stop = callbacks.StopTrainingOnMaxEpisodes(arguments.training_episodes) if arguments.training_episodes else None
    began = time.process_time()
    model.learn(arguments.steps or sys.maxsize, stop)
    seconds = time.process_time() - began

    with make(arguments.id, arguments.normalize) as env:
        scores = [score(model, env, FIRST_SCORING_SEED + i) for i in range(arguments.episodes)]
    return {
        "task": arguments.id,
        "algorithm": arguments.algorithm,
        "stable_baselines3": stable_baselines3.__version__,
        "seed": arguments.seed,
        "steps": model.num_timesteps,
        "cpu_ms_per_step": round(1000 * seconds / model.num_timesteps, 3),
        "episodes": arguments.episodes,
        "mean": statistics.mean(scores),
        "sd": statistics.stdev(scores),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("id", help="a Gymnasium ID with continuous actions")
    parser.add_argument("--algorithm", choices=["SAC", "PPO"], default="SAC")
    budget = parser.add_mutually_exclusive_group(required=True)
    budget.add_argument("--steps", type=int, help="steps of training")
    budget.add_argument("--training-episodes", type=int, help="episodes of training")
    parser.add_argument("--normalize", action="store_true", help="normalize observations, and rescale actions to -1..1")
    parser.add_argument("--normalize-rewards", action="store_true", help="divide rewards by the spread of the returns")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--episodes", type=int, default=20, help="episodes of scoring (default 20)")
    arguments = parser.parse_args()
    if (arguments.steps or arguments.training_episodes or 0) < 1 or arguments.episodes < 2:
        parser.error("--steps or --training-episodes must be at least 1, and --episodes at least 2")

    torch.set_num_threads(1)
    torch.set_num_interop_threads(1)
    print(json.dumps(measure(arguments)))


if __name__ == "__main__":
    main()
