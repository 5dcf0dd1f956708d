"""Prints steps of a model in MuJoCo, as JSON lines: oracle.py COUNT < MODEL.xml

The rules are those of the Go tests: three physics steps, the whole state observed, no reward.
States run from the pose at rest to tumbling deep in the floor with joints far past their limits.
"""

import json
import sys

import mujoco
import numpy as np

FRAME_SKIP = 3


def main() -> None:
    model = mujoco.MjModel.from_xml_string(sys.stdin.read())
    # The default tolerance can stop MuJoCo short of the minimum in the hardest states.
    model.opt.tolerance = 0
    rng = np.random.default_rng(1)
    for _ in range(int(sys.argv[1])):
        data = mujoco.MjData(model)
        data.qpos += rng.uniform(-1, 1, model.nq) * rng.choice([0.03, 0.3, 1])
        data.qvel = rng.normal(size=model.nv) * rng.choice([0, 0.3, 3])
        data.ctrl = rng.uniform(*model.actuator_ctrlrange.T) * 1.2
        state = [*data.qpos, *data.qvel]
        mujoco.mj_step(model, data, FRAME_SKIP)
        after = [*data.qpos, *data.qvel]
        print(json.dumps({"state": state, "action": [*data.ctrl], "next_state": after, "observation": after}))


if __name__ == "__main__":
    main()
