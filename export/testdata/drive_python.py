"""Reads lines of a reset flag, an observation and any legal flags, and prints each action and its count of bad inputs."""

import runpy
import sys

policy, size = runpy.run_path("policy.py")["Policy"](), int(sys.argv[1])
for line in sys.stdin:
    reset, *numbers = map(float, line.split())
    if reset:
        policy.reset()
    action = policy.act(numbers[:size], numbers[size:]) if numbers[size:] else policy.act(numbers)
    if isinstance(action, dict):
        action = [x for part in action.values() for x in (part if isinstance(part, list) else [part])]
    print(*action if isinstance(action, list) else [action], policy.bad_inputs)
