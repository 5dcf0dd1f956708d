"""Scores the PID controllers of pid.py, or searches for their constants again.

    python tune.py                   # each one's mean score with its 95% interval, and its action's mean change a step
    python tune.py --search valve    # first searches, on other seeds
"""

import argparse
import itertools
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pid
import plants
from plants import Vector

NAMES = {name.lower(): name for name in plants.STEPS}
CONSTANTS = "gain", "integral_time", "derivative_time", "filter_time", "weight", "bias"
SCORING_SEEDS, FIRST_TUNING_SEED = range(1000), 10_000
GENERATIONS, CANDIDATES, ELITE, RISKY = 40, 256, 32, 8
SAFETY_EPISODES = 2000


class Episodes(NamedTuple):
    """A row for each episode, and a column for each set of constants if the controller has several."""

    scores: Vector
    changes: Vector  # of the action, on average over the steps
    trips: Vector
    violations: Vector


@np.errstate(all="ignore")  # A reactor that tripped runs away beside the others.
def play(name: str, controller: pid.Loops, seeds: Iterable[int]) -> Episodes:
    plant, rows = getattr(plants, NAMES[name])(), []
    for seed in seeds:
        observation, _ = plant.reset(seed=seed)
        controller.reset()
        score, running, violated, actions = np.zeros(()), np.True_, np.False_, []
        for _ in range(plants.STEPS[NAMES[name]]):
            actions.append(controller.act(observation))
            observation, reward, tripped, _, _ = plant.step(actions[-1])
            violated = violated | plant.violates()
            score, running = score + np.where(running, reward, 0), running & np.logical_not(tripped)
            if not running.any():
                break
        rows.append(np.broadcast_arrays(score, np.abs(np.diff(actions, axis=0)).mean(axis=(0, 1)), ~running, violated))
    return Episodes(*np.array(rows).swapaxes(0, 1))


def constants(loop: pid.PID) -> tuple[str, ...]:
    return (*CONSTANTS, "back_off") if loop.back_off else CONSTANTS


def scaled(controller: pid.Loops, logarithms: Vector) -> pid.Loops:
    """Multiplies each constant by the exponential of a row."""
    factors = iter(np.exp(logarithms))
    return type(controller)(*(replace(loop, **{c: getattr(loop, c) * next(factors) for c in constants(loop)}) for loop in controller.loops))


def search(name: str, controller: pid.Loops) -> pid.Loops:
    """The cross-entropy method on the constants' logarithms. Each generation plays new episodes, and more of them."""
    random, fresh = np.random.default_rng(0), itertools.count(FIRST_TUNING_SEED)
    mean = np.zeros(sum(len(constants(loop)) for loop in controller.loops))
    covariance = np.eye(len(mean)) / 2
    risky: list[int] = []  # Trips and violations are too rare for new episodes alone to guard against them.
    for generation in range(GENERATIONS):
        candidates = random.multivariate_normal(mean, covariance, CANDIDATES)
        seeds = [*risky, *itertools.islice(fresh, 4 + generation**2 // 16)]
        scores, _, trips, violations = play(name, scaled(controller, candidates.T), seeds)
        mishaps = np.maximum(trips, violations)
        risky = [seeds[i] for i in np.argsort(-mishaps.sum(axis=1))[:RISKY] if mishaps[i].any()]
        steps = candidates[np.lexsort([-scores.mean(axis=0), violations.sum(axis=0)])[:ELITE]] - mean
        # Spread about the old mean, and half remembered, so that the search does not shrink before it arrives.
        mean, covariance = mean + steps.mean(axis=0), (covariance + steps.T @ steps / ELITE) / 2
    found = scaled(controller, mean)
    return made_safe(name, found, itertools.islice(fresh, SAFETY_EPISODES)) if controller.loops[0].back_off else found


def made_safe(name: str, controller: pid.Loops, seeds: Iterable[int]) -> pid.Loops:
    """The search ends at the very edge of the limit. This backs off just so much further that none of many more episodes passes it."""
    first, *others = controller.loops
    tried = first.back_off + np.arange(0, 2, 0.02)
    violations = play(name, type(controller)(replace(first, back_off=tried), *others), seeds).violations.sum(axis=0)
    return type(controller)(replace(first, back_off=tried[np.argmin(violations)]), *others)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("plants", nargs="*", default=list(NAMES), help=f"of {', '.join(NAMES)}; by default all")
    parser.add_argument("--search", action="store_true")
    arguments = parser.parse_args()
    if unknown := set(arguments.plants) - set(NAMES):
        parser.error(f"there is no plant {min(unknown)!r}")
    for name in arguments.plants:
        controller = search(name, getattr(pid, name)) if arguments.search else getattr(pid, name)
        scores, changes, _, violations = play(name, controller, SCORING_SEEDS)
        margin = 1.96 * scores.std(ddof=1) / np.sqrt(len(scores))
        loops = " and ".join(", ".join(f"{getattr(loop, c):.3g}" for c in constants(loop)) for loop in controller.loops)
        found = f"{scores.mean():.4g} ± {margin:.2g}, {violations.sum():.0f} violations, moving {changes.mean():.3g} a step"
        print(f"{name}: {found}, with {loops}", flush=True)


if __name__ == "__main__":
    main()
