"""Steps a model in MuJoCo for evolane, which embeds this file (see mujoco.go)."""

import sys

# No file in the working folder may stand in for a module.
sys.path = [folder for folder in sys.path if folder]

import base64
import copy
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
            model = mujoco.MjModel.from_xml_path(str(paths[0]))
            return loosen_centres(model, paths[0], [i + 1 for i in setup["Shifted"]]) if setup["Shifted"] else model
        except ValueError as error:
            raise ValueError(str(error).replace(str(paths[0].parent) + os.sep, "")) from None


def loosen_centres(m: Any, path: Path, bodies: list[int]) -> Any:
    """Returns the model without the short cuts that MuJoCo compiles in for some bodies' centres of mass."""
    if m.body_simple[bodies].any():
        spec = mujoco.MjSpec.from_file(str(path))
        spec.compile()  # That numbers the bodies.
        spec.compiler.inertiafromgeom = mujoco.mjtInertiaFromGeom.mjINERTIAFROMGEOM_AUTO
        for body in [body for body in spec.bodies if body.id in bodies]:
            body.explicitinertial, body.mass, body.ipos = True, 1, [1, 1, 1]
            body.inertia, body.fullinertia = [1, 1, 1], [np.nan] * 6
        loose = spec.compile()
        for name in ("body_mass", "body_ipos", "body_iquat", "body_inertia", "actuator_biasprm"):
            getattr(loose, name)[:] = getattr(m, name)
        m = loose
    for flags in (m.body_sameframe, m.geom_sameframe, m.site_sameframe):
        flags.fill(0)
    m.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_MIDPHASE)  # Its boxes move with a body's centre.
    return m


def enabled(m: Any, *flags: str) -> bool:
    return not any(m.opt.disableflags & int(getattr(mujoco.mjtDisableBit, f"mjDSBL_{flag}")) for flag in flags)


def travel(m: Any, ranges: Any, limited: Any) -> Any:
    return (ranges * limited * enabled(m, "LIMIT", "CONSTRAINT")).tolist()


def listed_geoms(m: Any) -> Any:
    return np.flatnonzero((m.geom_type != int(mujoco.mjtGeom.mjGEOM_MESH)) | (m.geom_contype | m.geom_conaffinity != 0))


def places(m: Any) -> dict[str, tuple[Any, Any]]:
    """Returns the array and the indices of each parameter that a model holds just as evolane names it."""
    axes = m.jnt_type >= int(mujoco.mjtJoint.mjJNT_SLIDE)
    return {
        "mass": (m.body_mass, np.s_[1:]),
        "ipos": (m.body_ipos.ravel(), np.s_[3:]),
        "damping": (m.dof_damping, m.jnt_dofadr[axes]),
        "armature": (m.dof_armature, m.jnt_dofadr[axes]),
        "frictionloss": (m.dof_frictionloss, m.jnt_dofadr[axes]),
        "ref": (m.qpos0, m.jnt_qposadr[axes]),
        "friction": (m.geom_friction[:, 0], listed_geoms(m)),
        "gain": (m.actuator_gainprm[:, 0], np.s_[:]),
    }


def biases(m: Any) -> Any:
    """Returns actuator_biasprm, with zeros where it does not count."""
    return m.actuator_biasprm * (m.actuator_biastype != int(mujoco.mjtBias.mjBIAS_NONE))[:, None]


def parameters(m: Any) -> dict[str, Any]:
    plain = {name: array[indices] for name, (array, indices) in places(m).items()}
    return plain | {"inertia": m.body_inertia[1:].mean(axis=1), "kv": -biases(m)[:, 2]}


def set_parameter(m: Any, original: Any, name: str, values: Any) -> None:
    if name == "inertia":
        moments = original.body_inertia[1:]
        mean = moments.mean(axis=1, keepdims=True)
        m.body_inertia[1:] = np.divide(moments, mean, out=np.ones_like(moments), where=mean > 0) * values[:, None]
    elif name == "kv":
        m.actuator_biasprm = biases(m)
        m.actuator_biasprm[:, 2] = -values
        m.actuator_biastype[m.actuator_biastype == int(mujoco.mjtBias.mjBIAS_NONE)] = mujoco.mjtBias.mjBIAS_AFFINE
    else:
        array, indices = places(m)[name]
        array[indices] = values
    if name == "gain":
        gain = original.actuator_gainprm[:, 0]
        servos = (gain != 0) & (biases(original)[:, 1] == -gain)
        m.actuator_biasprm[servos, 1] = -values[servos]


def describe_actuator(m: Any, a: Any) -> Json:
    low, high = a.ctrlrange.tolist()
    found = {"Name": a.name, "Low": low, "High": high, "Limited": bool(a.ctrllimited[0]), "Gear": float(a.gear[0])}
    gain, kind = mujoco.mjtGain(a.gaintype[0]).name, mujoco.mjtTrn(a.trntype[0]).name
    steady = mujoco.mjtDyn(a.dyntype[0]).name in ("mjDYN_NONE", "mjDYN_FILTER", "mjDYN_FILTEREXACT")
    if enabled(m, "ACTUATION") and steady and (gain == "mjGAIN_FIXED" or gain == "mjGAIN_AFFINE" and not a.gainprm[1]):
        found["Gain"] = float(a.gainprm[0])
    if a.biastype[0] == int(mujoco.mjtBias.mjBIAS_AFFINE):
        found["Bias"] = a.biasprm[:2].tolist()
    i = a.trnid[0]
    if kind == "mjTRN_TENDON":
        found["Target"], found["Travel"] = m.tendon(i).name, travel(m, m.tendon_range[i], m.tendon_limited[i])
    elif kind in ("mjTRN_JOINT", "mjTRN_JOINTINPARENT") and m.jnt_type[i] >= int(mujoco.mjtJoint.mjJNT_SLIDE):
        found["Target"], found["Travel"] = m.joint(i).name, travel(m, m.jnt_range[i], m.jnt_limited[i])
        found["Hinge"] = bool(m.jnt_type[i] == int(mujoco.mjtJoint.mjJNT_HINGE))
    else:
        found["Gear"] = 1.0  # There its gear is a direction.
    return found


def describe(m: Any) -> Json:
    positions, velocities = np.diff([*m.jnt_qposadr, m.nq]), np.diff([*m.jnt_dofadr, m.nv])
    keys = [m.key(i) for i in range(m.nkey)]
    return {
        "Version": mujoco.__version__,
        "Timestep": m.opt.timestep,
        "Home": m.qpos0.tolist(),
        "Velocities": m.nv,
        "Actuators": [describe_actuator(m, m.actuator(i)) for i in range(m.nu)],
        "Parameters": {name: values.tolist() for name, values in parameters(m).items()},
        "Geoms": [m.geom(i).name for i in listed_geoms(m)],
        "Bodies": [m.body(i).name for i in range(1, m.nbody)],
        "Sites": [m.site(i).name for i in range(m.nsite)],
        "Joints": [
            {
                "Name": m.joint(i).name,
                "Positions": int(positions[i]),
                "Velocities": int(velocities[i]),
                "Travel": travel(m, m.jnt_range[i], m.jnt_limited[i]),
            }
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
        self.original, self.setup = model, setup
        self.varied = {name: len(parameters(model)[name]) for name in setup["Varied"] or ()}
        self.model, self.data = copy.copy(model) if self.varied else model, mujoco.MjData(model)
        self.pushed = [body + 1 for body in setup["Pushed"] or ()]
        self.geoms = listed_geoms(model)
        self.contacts = np.zeros(len(self.geoms))
        self.lagging = self.data.qpos.copy()
        self.views = [self.view(field) for field in setup["Fields"] or ()]
        self.names = {field["Name"] for field in setup["Fields"] or ()}
        self.diverged = False

    def view(self, field: Json) -> Any:
        """Returns a field's memory. That of a body's field starts after the world's part. The size 0 takes all."""
        if field["Name"] == "lagging_qpos":
            return self.lagging
        if field["Name"] == "geom_contacts":
            return self.contacts
        if field["Name"] == "sensordata":
            return self.data.sensor(field["Sensor"]).data
        return getattr(self.data, field["Name"]).ravel()[-field["Size"] :]

    def reset(self, values: Any) -> bytes:
        """Takes the positions, the velocities and the varied parameters."""
        m, d = self.model, self.data
        qpos, qvel, *drawn, _ = np.split(values, np.cumsum([m.nq, m.nv, *self.varied.values()]))
        for name, numbers in zip(self.varied, drawn):
            set_parameter(m, self.original, name, numbers)
        if drawn:
            mujoco.mj_setConst(m, d)
        mujoco.mj_resetData(m, d)
        if self.setup["Keyframe"]:
            mujoco.mj_resetDataKeyframe(m, d, m.key(self.setup["Keyframe"]).id)
        d.qpos, d.qvel, self.diverged = qpos, qvel, False
        self.run(lambda: mujoco.mj_forward(m, d))
        # As on evolane's physics, no force has acted before the first step.
        for name in FORCES:
            getattr(d, name).fill(0)
        self.contacts.fill(0)
        d.sensordata[np.repeat(m.sensor_needstage == mujoco.mjtStage.mjSTAGE_ACC, m.sensor_dim)] = 0
        return self.read()

    def step(self, values: Any) -> bytes:
        """Takes the controls, and a force and a torque for each pushed body."""
        self.data.ctrl = values[: self.model.nu]
        if self.pushed:
            self.data.xfrc_applied[self.pushed] = values[self.model.nu :].reshape(-1, 6)
        self.run(lambda: mujoco.mj_step(self.model, self.data, self.setup["Steps"]))
        if "cfrc_ext" in self.names:
            mujoco.mj_rnePostConstraint(self.model, self.data)
        if "geom_contacts" in self.names:
            self.contacts[:] = (self.data.contact.geom.reshape(-1, 1) == self.geoms).sum(axis=0)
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
