"""Steps a model in MuJoCo for evolane, which embeds this file (see mujoco.go)."""

import sys

# No file in the working folder may stand in for a module.
sys.path = [folder for folder in sys.path if folder]

import base64
import json
import os
import struct
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

# The protocol moves to a private descriptor, where C code cannot print into it.
REQUESTS, REPLIES = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)
os.environ["MUJOCO_GL"] = "disable"
if os.path.isdir(os.path.join(sys.prefix, "conda-meta")):
    os.environ["CONDA_PREFIX"] = sys.prefix  # conda's MuJoCo needs it.
try:
    import mujoco  # type: ignore[import-untyped, unused-ignore]
    import numpy as np
except ImportError as missing:
    sys.exit(f"{missing}: set EVOLANE_PYTHON to a Python that has mujoco")

Json = dict[str, Any]
STEP, RESET = b"sr"
FORCES = ("cfrc_ext", "qfrc_actuator", "qfrc_constraint")


def load(setup: Json) -> Any:
    """Compiles the model from a copy of its files, whose first is the main one."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, file["Path"]) for file in setup["Files"]]
        for path, file in zip(paths, setup["Files"]):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(base64.b64decode(file["Content"] or ""))
        try:
            return mujoco.MjModel.from_xml_path(str(paths[0]))
        except ValueError as error:
            raise ValueError(str(error).replace(str(paths[0].parent) + os.sep, "")) from None


def describe_actuator(m: Any, a: Any) -> Json:
    def enabled(*flags: str) -> bool:
        return not any(m.opt.disableflags & int(getattr(mujoco.mjtDisableBit, f"mjDSBL_{flag}")) for flag in flags)

    low, high = a.ctrlrange.tolist()
    found = {"Name": a.name, "Low": low, "High": high, "Limited": bool(a.ctrllimited[0]), "Gear": float(a.gear[0])}
    gain, kind = mujoco.mjtGain(a.gaintype[0]).name, mujoco.mjtTrn(a.trntype[0]).name
    steady = mujoco.mjtDyn(a.dyntype[0]).name in ("mjDYN_NONE", "mjDYN_FILTER", "mjDYN_FILTEREXACT")
    if enabled("ACTUATION") and steady and (gain == "mjGAIN_FIXED" or gain == "mjGAIN_AFFINE" and not a.gainprm[1]):
        found["Gain"] = float(a.gainprm[0])
    if a.biastype[0] == int(mujoco.mjtBias.mjBIAS_AFFINE):
        found["Bias"] = a.biasprm[:2].tolist()
    i = a.trnid[0]
    if kind == "mjTRN_TENDON":
        found["Target"], travel = m.tendon(i).name, m.tendon_range[i] * m.tendon_limited[i]
    elif kind in ("mjTRN_JOINT", "mjTRN_JOINTINPARENT") and m.jnt_type[i] >= int(mujoco.mjtJoint.mjJNT_SLIDE):
        found["Target"], travel = m.joint(i).name, m.jnt_range[i] * m.jnt_limited[i]
        found["Hinge"] = bool(m.jnt_type[i] == int(mujoco.mjtJoint.mjJNT_HINGE))
    else:
        return found | {"Gear": 1.0}  # There its gear is a direction.
    return found | {"Travel": (travel * enabled("LIMIT", "CONSTRAINT")).tolist()}


def describe(m: Any) -> Json:
    positions, velocities = np.diff([*m.jnt_qposadr, m.nq]), np.diff([*m.jnt_dofadr, m.nv])
    keys = [m.key(i) for i in range(m.nkey)]
    return {
        "Version": mujoco.__version__,
        "Timestep": m.opt.timestep,
        "Home": m.qpos0.tolist(),
        "Velocities": m.nv,
        "Actuators": [describe_actuator(m, m.actuator(i)) for i in range(m.nu)],
        "Masses": m.body_mass[1:].tolist(),
        "Bodies": [m.body(i).name for i in range(1, m.nbody)],
        "Sites": [m.site(i).name for i in range(m.nsite)],
        "Joints": [
            {"Name": m.joint(i).name, "Positions": int(positions[i]), "Velocities": int(velocities[i])}
            for i in range(m.njnt)
        ],
        "Sensors": [{"Name": m.sensor(i).name, "Size": int(m.sensor_dim[i])} for i in range(m.nsensor)],
        "Keyframes": [
            {"Name": k.name, "Positions": k.qpos.tolist(), "Velocities": k.qvel.tolist(), "Controls": k.ctrl.tolist()}
            for k in keys
        ],
    }


class Lane:
    """One episode's state."""

    def __init__(self, model: Any, setup: Json) -> None:
        self.model, self.data, self.setup = model, mujoco.MjData(model), setup
        self.lagging = self.data.qpos.copy()
        self.views = [self.view(field) for field in setup["Fields"] or ()]
        self.names = {field["Name"] for field in setup["Fields"] or ()}
        self.diverged = False

    def view(self, field: Json) -> Any:
        """Returns a field's memory. That of a body's field starts after the world's part. The size 0 takes all."""
        if field["Name"] == "lagging_qpos":
            return self.lagging
        if field["Name"] == "sensordata":
            return self.data.sensor(field["Sensor"]).data
        return getattr(self.data, field["Name"]).ravel()[-field["Size"] :]

    def reset(self, state: Any) -> bytes:
        m, d = self.model, self.data
        mujoco.mj_resetData(m, d)
        if self.setup["Keyframe"]:
            mujoco.mj_resetDataKeyframe(m, d, m.key(self.setup["Keyframe"]).id)
        d.qpos, d.qvel, self.diverged = state[: m.nq], state[m.nq :], False
        self.run(lambda: mujoco.mj_forward(m, d))
        # As on evolane's physics, no force has acted before the first step.
        for name in FORCES:
            getattr(d, name).fill(0)
        d.sensordata[np.repeat(m.sensor_needstage == mujoco.mjtStage.mjSTAGE_ACC, m.sensor_dim)] = 0
        return self.read()

    def step(self, controls: Any) -> bytes:
        self.data.ctrl = controls
        self.run(lambda: mujoco.mj_step(self.model, self.data, self.setup["Steps"]))
        if "cfrc_ext" in self.names:
            mujoco.mj_rnePostConstraint(self.model, self.data)
        return self.read()

    def run(self, work: Callable[[], None]) -> None:
        # MuJoCo calls for controls in each forward pass.
        lags = "lagging_qpos" in self.names
        mujoco.set_mjcb_control((lambda _, data: np.copyto(self.lagging, data.qpos)) if lags else None)
        mujoco.set_mju_user_warning(self.warn)
        work()

    def warn(self, text: str) -> None:
        """Notes that MuJoCo has put a diverged robot back at its start, which must not count as motion."""
        self.diverged |= "unstable" in text
        print(text, file=sys.stderr)

    def read(self) -> bytes:
        values = np.concatenate([self.data.qpos, self.data.qvel, *self.views])
        if self.diverged:
            values.fill(np.nan)
        return bytes(values.tobytes())


def send(message: bytes) -> None:
    REPLIES.write(message)
    REPLIES.flush()


def main() -> None:
    setup = json.loads(REQUESTS.readline())
    mujoco.set_mju_user_warning(lambda text: print(text, file=sys.stderr))
    try:
        model = load(setup)
    except ValueError as error:
        send(json.dumps({"Error": str(error)}).encode() + b"\n")
        return
    send(json.dumps(describe(model)).encode() + b"\n")
    lanes: list[Lane] = []
    head = struct.Struct("III")
    while start := REQUESTS.read(head.size):
        letter, count, numbers = head.unpack(start)
        chosen, values = REQUESTS.read(count), np.frombuffer(REQUESTS.read(8 * numbers))
        lanes += [Lane(model, setup) for _ in range(len(lanes), max(chosen) + 1)]
        serve = {STEP: Lane.step, RESET: Lane.reset}[letter]
        reply = b"".join(serve(lanes[i], row) for i, row in zip(chosen, values.reshape(count, -1)))
        send(struct.pack("q", len(reply)) + reply)


if __name__ == "__main__":
    main()
