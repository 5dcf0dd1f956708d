"""Scores an exported Python policy in Gymnasium, without evolane.

    python replay.py policy.py HalfCheetah-v4 100
"""

import runpy
import statistics
import sys

import gymnasium

path, name, episodes = sys.argv[1:]
policy, env = runpy.run_path(path)["Policy"](), gymnasium.make(name, disable_env_checker=True)
scores = []
for seed in range(int(episodes)):
    observation, _ = env.reset(seed=seed)
    policy.reset()
    score, ended = 0.0, False
    while not ended:
        observation, reward, terminated, truncated, _ = env.step(policy.act(observation))
        score, ended = score + float(reward), terminated or truncated
    scores.append(score)
print(f"mean {statistics.mean(scores):.2f} sd {statistics.stdev(scores):.2f}")
