"""Makes what exists only in this Python, such as a notebook's class, into a task that other processes can run."""

import base64
import copyreg
import functools
import hashlib
import io
import os
import pickle
import subprocess
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import cloudpickle  # type: ignore[import-untyped]
import gymnasium
from gymnasium.envs.registration import EnvSpec, load_env_creator
from gymnasium.utils import EzPickle
from gymnasium.utils.env_checker import data_equivalence

# FOLDER is in the working folder, from which a task imports its modules.
FOLDER = Path("evolane_tasks")

MODULE = '''"""Written by evolane.run. Batches need this file as it is, to resume and to be audited."""

import base64
import pickle
import sys

import gymnasium

if sys.version_info[:2] != {version}:  # Another version would crash on the pickled code.
    sys.exit("this task was saved by Python %d.%d, and this is %d.%d: set EVOLANE_PYTHON to the former" % ({version} + sys.version_info[:2]))
sys.path += [folder for folder in {folders!a} if folder not in sys.path]
registration, baseline = pickle.loads(base64.b64decode("""
{content}
"""))
if registration:
    gymnasium.register(**registration)
'''


def name_task(task: Any, baseline: Any) -> tuple[str, Any]:
    """Returns the names of a task and its baseline for the command line."""
    registration = _registration(task)
    own_baseline = baseline is not None and not isinstance(baseline, (str, Mapping))
    if own_baseline and task == "fmu":
        raise TypeError("""an FMU's baseline has an expression for each action, such as {"power": "2000*(wanted - sensor)"}""")
    if registration or own_baseline:
        module = _write(registration, baseline if own_baseline else None)
        if own_baseline:
            baseline = f"{module}:baseline"
        if registration:
            return f"gym:{module}:{registration['id']}", baseline
    name = os.fspath(task)
    is_id = name in gymnasium.registry or ":" in name and not name.startswith("gym:") and not os.path.exists(name)
    return f"gym:{name}" if is_id else name, baseline


def _registration(task: Any) -> dict[str, Any] | None:
    """The arguments of gymnasium.register, unless a new process knows the task already."""
    if isinstance(task, os.PathLike):
        return None
    if isinstance(task, str):
        spec = gymnasium.registry.get(task.removeprefix("gym:"))
        if spec is None or _is_stock(spec):
            return None
        kept = ("id", "entry_point", "reward_threshold", "max_episode_steps", "kwargs", "additional_wrappers")
        registration = {key: getattr(spec, key) for key in kept}
        if isinstance(spec.entry_point, str) and spec.entry_point.startswith("__main__:"):
            registration["entry_point"] = load_env_creator(spec.entry_point)
        return registration
    if isinstance(task, gymnasium.Env):
        threshold = task.spec.reward_threshold if task.spec else None
        return {"id": _id(type(task.unwrapped)), "entry_point": functools.partial(pickle.loads, _dumps(task)), "reward_threshold": threshold}
    if not callable(task):
        raise TypeError(f"a task is a name, a file, an environment, or a class or function that makes one, not a {type(task).__name__}")
    return {"id": _id(task), "entry_point": task}


def _is_stock(spec: EnvSpec) -> bool:
    """Only a new process can say what Gymnasium itself registers under an ID."""
    ask = [sys.executable, "-c", "import sys, gymnasium; print(ascii(gymnasium.registry.get(sys.argv[1])))", spec.id]
    return ascii(spec) in subprocess.run(ask, capture_output=True, text=True, errors="replace", check=False).stdout.splitlines()


class _Pickler(cloudpickle.CloudPickler):  # type: ignore[misc]
    """Keeps an environment as it is now. EzPickle would keep only the arguments that it was made with."""

    def reducer_override(self, value: Any) -> Any:
        if not isinstance(value, EzPickle):
            return super().reducer_override(value)
        state = {name: part for name, part in vars(value).items() if _can_pickle(part)}
        make: Any = functools.partial(copyreg.__newobj__, type(value))  # type: ignore[attr-defined]
        if lost := sorted(vars(value).keys() - state.keys()):
            # Parts such as a window or Box2D's world are made anew, which is right only if nobody changed them.
            make = functools.partial(type(value), *value._ezpickle_args, **value._ezpickle_kwargs)
            twin: Any = make()
            twin.__dict__.update(pickle.loads(cloudpickle.dumps(state)))
            if isinstance(value, gymnasium.Env) and not data_equivalence(_first_steps(value), _first_steps(twin)):
                raise ValueError(f"the environment's {', '.join(lost)} cannot be copied, and a new one acts otherwise: pass a function that makes it")
        return make, (), state, None, None, lambda made, state: made.__dict__.update(state)


def _can_pickle(value: Any) -> bool:
    try:
        cloudpickle.dumps(value)
    except Exception:  # noqa: BLE001 - each library refuses in its own way
        return False
    return True


def _first_steps(env: gymnasium.Env[Any, Any]) -> tuple[Any, ...]:
    env.action_space.seed(0)
    moments: list[Any] = [env.reset(seed=0)[0]]
    for _ in range(20):
        moments.append(env.step(env.action_space.sample())[:4])
        if any(moments[-1][2:]):
            break
    return tuple(moments)


def _dumps(value: Any) -> bytes:
    content = io.BytesIO()
    _Pickler(content).dump(value)
    return content.getvalue()


def _id(maker: Any) -> str:
    name = str(getattr(maker, "__name__", ""))
    return f"{name if name.isascii() and name.isidentifier() else 'Environment'}-v0"


def _write(registration: dict[str, Any] | None, baseline: Any) -> str:
    """Returns the name of a module that no later call changes."""
    content = base64.encodebytes(_dumps((registration, baseline))).decode().strip()
    installed = tuple({sys.prefix, sys.base_prefix, sysconfig.get_path("purelib")})
    folders = [os.path.abspath(folder) for folder in sys.path]
    folders = [folder for folder in folders if folder != os.getcwd() and not folder.startswith(installed)]
    source = MODULE.format(folders=folders, content=content, version=sys.version_info[:2]).encode()
    name = "task_" + hashlib.sha256(source).hexdigest()[:10]
    FOLDER.mkdir(exist_ok=True)
    if not (path := FOLDER / f"{name}.py").exists():
        path.write_bytes(source)
    return f"{FOLDER.name}.{name}"
