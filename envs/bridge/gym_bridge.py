"""Serves a Gymnasium environment to evolane, which embeds this file (see gymprocess.go)."""

import sys

# Files in the working folder run only if the task names a module.
sys.path = [folder for folder in sys.path if folder]

import copy
import functools
import hashlib
import importlib
import inspect
import json
import math
import os
import pickle
import random
import statistics
import struct
import sysconfig
import time
import traceback
from array import array
from collections.abc import Callable, Iterator, Sequence
from importlib import metadata
from itertools import islice
from typing import Any, BinaryIO

Json = dict[str, Any]
LANES = 32
STEP, RESET, BASELINE, INFO, MASK = b"srbim"
ENGINES = ("gymnasium", "numpy", "mujoco", "Box2D", "pybullet", "ale_py", "dm_control", "jax")


def take_streams() -> tuple[BinaryIO, BinaryIO]:
    """Moves the protocol to private descriptors, where not even C code can disturb it."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return streams


REQUESTS, REPLIES = take_streams()
FOLDER = os.getcwd()
if os.path.isdir(os.path.join(sys.prefix, "conda-meta")):
    os.environ["CONDA_PREFIX"] = sys.prefix  # conda's MuJoCo needs it, and nothing activated it.
try:
    import gymnasium
    import numpy as np
    from gymnasium import spaces
except ImportError as missing:
    sys.exit(f"{missing}: set EVOLANE_PYTHON to a Python that has gymnasium")


class RefusedError(Exception):
    """A fault that needs no traceback."""


class UnfitError(RefusedError):
    """A fault that every episode would have. The prefix stands for envs.ErrUnfit."""

    def __init__(self, call: str, wanted: str, got: Any) -> None:
        found = f"{len(got)} values" if isinstance(got, tuple) else f"one {type(got).__name__}"
        super().__init__(f"unfit: {call} must return {wanted}, as in Gymnasium, and returned {found}")


class Opened:
    """The files that Python code opens from now on."""

    def __init__(self) -> None:
        self.read: set[str] = set()
        self.written: set[str] = set()
        sys.addaudithook(self.hear)

    def hear(self, event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(details[0], (str, os.PathLike)):
            paths = self.written if details[2] & (os.O_WRONLY | os.O_RDWR) else self.read
            if len(paths) < 10_000:
                paths.add(os.path.abspath(os.fsdecode(details[0])))


def is_below(path: str, folder: str) -> bool:
    return path.startswith(os.path.join(folder, ""))


def is_installed(path: str) -> bool:
    libraries = sysconfig.get_path("stdlib"), os.path.dirname(gymnasium.__file__)
    parts = {"site-packages", "dist-packages", "__pycache__", "lib-dynload", "DLLs"}
    return any(is_below(path, library) for library in libraries) or bool(parts & set(path.split(os.sep)))


def own_files(env: Any, opened: Opened) -> list[str]:
    """The user's modules, the files beside them that were read, and those that the environment names."""
    loaded = [getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())]
    modules = {os.path.abspath(path) for path in loaded if isinstance(path, str) and os.path.isfile(path)}
    modules = {path for path in modules if not is_installed(path)}
    folders = {FOLDER, *map(os.path.dirname, modules)}
    read = {path for path in list(opened.read) if any(is_below(path, folder) for folder in folders)}
    # C code, such as MuJoCo's, opens its files unheard.
    values = [*env.spec.kwargs.values(), *vars(env.unwrapped).values()]
    named = {os.path.abspath(value) for value in values if isinstance(value, (str, os.PathLike))}
    own = [path for path in (modules | read | named) - opened.written if os.path.isfile(path) and not is_installed(path)]
    return sorted(os.path.relpath(path, FOLDER) if is_below(path, FOLDER) else path for path in own)


def layout_of(space: Any, role: str, leaves: list[Any]) -> Json:
    """Describes a space as envs.Layout does, and adds its Box parts to leaves."""
    if isinstance(space, spaces.Tuple):
        return {"kind": "tuple", "parts": [layout_of(part, role, leaves) for part in space.spaces]}
    if isinstance(space, spaces.Dict) and all(isinstance(key, str) for key in space.spaces):
        parts = [layout_of(part, role, leaves) for part in space.spaces.values()]
        return {"kind": "dict", "keys": list(space.spaces), "parts": parts}
    if isinstance(space, (spaces.Discrete, spaces.MultiDiscrete)):
        counts = space.n if isinstance(space, spaces.Discrete) else space.nvec
        starts = getattr(space, "start", np.zeros_like(counts))
    elif not isinstance(space, (spaces.Box, spaces.MultiBinary)):
        raise RefusedError(
            f"the {role} space {space} is not supported: a network needs a fixed number of values, "
            "as Box, Discrete, MultiDiscrete, MultiBinary, and Tuple or Dict of them have"
        )
    elif role == "observation":
        return {"kind": "numbers", "shape": space.shape}
    elif isinstance(space, spaces.MultiBinary):
        starts, counts = np.zeros(space.shape), np.full(space.shape, 2)
    elif not space.is_bounded():
        raise RefusedError(f"the action space {space} is unbounded: outputs are scaled to bounds")
    elif np.issubdtype(space.dtype, np.floating):
        leaves.append(space)
        return {"kind": "numbers", "shape": space.shape, "type": str(space.dtype)}
    else:
        starts, counts = space.low, space.high.astype(float) - space.low + 1
    pairs = zip(np.ravel(starts), np.ravel(counts))
    choices = [{"start": int(start), "count": int(count)} for start, count in pairs]
    dtype = str(space.dtype) if role == "action" and not isinstance(space, spaces.Discrete) else ""
    return {"kind": "choices", "shape": space.shape, "choices": choices, "type": dtype}


def choices_of(layout: Json) -> list[Json]:
    nested = [choice for part in layout.get("parts", ()) for choice in choices_of(part)]
    return [*layout.get("choices", ()), *nested]


def nest(space: Any, numbers: Iterator[float], choices: Iterator[float]) -> Any:
    """Builds one action from its flat values."""
    if isinstance(space, spaces.Tuple):
        return tuple(nest(part, numbers, choices) for part in space.spaces)
    if isinstance(space, spaces.Dict):
        return {key: nest(part, numbers, choices) for key, part in space.spaces.items()}
    if isinstance(space, spaces.Discrete):
        return int(next(choices))
    source = numbers if np.issubdtype(space.dtype, np.floating) else choices
    values = list(islice(source, int(np.prod(space.shape))))
    return np.array(values).astype(space.dtype).reshape(space.shape)


def parts_of(space: Any, value: Any = None, path: str = "") -> Iterator[tuple[str, Any, Any]]:
    """The path, the space and any value of each part that is no Tuple or Dict."""
    if not isinstance(space, (spaces.Tuple, spaces.Dict)):
        yield path, space, value
        return
    for key, part in space.spaces.items() if isinstance(space, spaces.Dict) else enumerate(space.spaces):
        yield from parts_of(part, None if value is None else value[key], f"{path}.{key}" if path else str(key))


def flat_mask(space: Any, mask: Any) -> list[float]:
    """Takes one array for all options, or a mask that nests as space.sample() wants it."""
    if isinstance(mask, dict):
        return [x for key, part in space.spaces.items() for x in flat_mask(part, mask.get(key))]
    if isinstance(mask, (tuple, list)):
        parts = space.spaces if isinstance(space, spaces.Tuple) else [space] * len(mask)
        return [x for part, own in zip(parts, mask) for x in flat_mask(part, own)]
    if mask is None:
        return [1.0] * sum(choice["count"] for choice in choices_of(layout_of(space, "action", [])))
    return [float(x) for x in np.ravel(mask)]


def continuous_first(space: Any, values: list[Any]) -> list[Any]:
    """Puts an action's flat values in evolane's order."""
    is_choice = [not np.issubdtype(part.dtype, np.floating) for _, part, _ in parts_of(space) for _ in range(math.prod(part.shape))]
    return [values[i] for i in sorted(range(len(values)), key=is_choice.__getitem__)]


def names_of(space: Any, size_of: Callable[[Any], int], given: Any) -> list[str]:
    """The names in an environment's metadata, or else a Dict's keys, if there is a usable one for each value."""
    sizes = [(path, size_of(part)) for path, part, _ in parts_of(space)]
    keys = [path if size == 1 else f"{path}.{i}" for path, size in sizes for i in range(size)]
    for names in (given, keys if isinstance(space, spaces.Dict) else None):
        if isinstance(names, (list, tuple)) and len(names) == len(keys):
            usable = {name for name in names if isinstance(name, str) and name.isprintable() and 0 < len(name.encode()) <= 200}
            if len(usable) == len(keys):
                return list(names)
    return []


def plain(value: Any, depth: int = 4) -> Any:
    """What JSON can hold of the finite numbers in an info. Long lists, such as pictures, are left out."""
    if isinstance(value, (np.ndarray, np.generic)) and value.size <= 64:
        value = value.tolist()
    if isinstance(value, dict) and depth:
        return {str(key): plain(item, depth - 1) for key, item in islice(value.items(), 256)}
    if isinstance(value, (list, tuple)) and depth and len(value) <= 64:
        return [plain(item, depth - 1) for item in value]
    return value if isinstance(value, (int, float)) and abs(value) <= sys.float_info.max else None


class Baseline:
    """The user's own controller: a function, or a class or object with act() or predict()."""

    def __init__(self, name: str) -> None:
        self.name = name
        module, _, attribute = name.partition(":")
        try:
            self.source = getattr(importlib.import_module(module), attribute)
        except (ModuleNotFoundError, AttributeError, ValueError) as error:
            raise RefusedError(f"the baseline {name!r} must be MODULE:NAME of a class or function: {error}") from error
        self.start()

    def start(self) -> Callable[[Any], Any]:
        """Returns a controller for one episode, which shares no state with the others."""
        own = self.source() if isinstance(self.source, type) else copy.deepcopy(self.source)
        if hasattr(own, "reset"):
            own.reset()
        if not hasattr(own, "act") and hasattr(own, "predict"):
            return lambda observation: own.predict(observation, deterministic=True)[0]
        act: Callable[[Any], Any] = getattr(own, "act", own)
        if not callable(act):
            raise RefusedError(f"the baseline {self.name!r} is no function, and has no method act(observation)")
        return act


class Parameters:
    """The attributes of an environment that evolane sets before each reset. A name may have dots."""

    def __init__(self, names: list[str], env: Any) -> None:
        self.names = names
        self.whole = {name for name in names if isinstance(self.read(env, name), (int, np.integer))}

    @staticmethod
    def read(env: Any, name: str) -> Any:
        return functools.reduce(lambda owner, part: getattr(owner, part, None), name.split("."), env.unwrapped)

    def offered(self, env: Any) -> list[str]:
        """The wanted names that are numbers, and for a hint the others that are. No property of those is run."""
        stored = {name: inspect.getattr_static(env.unwrapped, name, None) for name in dir(env.unwrapped) if name[0] != "_"}
        known = stored | {name: self.read(env, name) for name in self.names}
        return [name for name, value in known.items() if isinstance(value, (int, float, np.number))]

    def reset(self, env: Any, seed: int, values: Sequence[float]) -> Any:
        for name, value in zip(self.names, values):
            path, _, last = name.rpartition(".")
            setattr(self.read(env, path) if path else env.unwrapped, last, int(value) if name in self.whole and value.is_integer() else value)
        before = [self.read(env, name) for name in self.names]
        start = env.reset(seed=seed)
        for name, value, _ in zip(self.names, before, values):
            if self.read(env, name) != value:
                raise RefusedError(f"unfit: reset() overwrites the parameter {name!r}, so setting it does nothing")
        return start


def check_sizes(space: Any, value: Any, name: str) -> None:
    """Flattening alone would let one part grow by what another shrinks."""
    if isinstance(space, spaces.Dict):
        for key, part in space.spaces.items():
            check_sizes(part, value[key], f"{name}[{key!r}]")
    elif isinstance(space, spaces.Tuple):
        for i, part in enumerate(space.spaces):
            check_sizes(part, value[i], f"{name}[{i}]")
    elif np.size(value) != math.prod(space.shape):
        raise RefusedError(f"{name} has another size than its space declares: {np.size(value)} values for {space}")


def version_of(name: str) -> str:
    """A package's version, or for one that has none, a hash of the files that it has loaded."""
    try:
        return str(getattr(sys.modules[name], "__version__", None) or metadata.version(name))
    except metadata.PackageNotFoundError:
        digest = hashlib.sha256()
    for part in sorted(part for part in sys.modules if part.partition(".")[0] == name):
        with open(getattr(sys.modules[part], "__file__", None) or os.devnull, "rb") as source:
            digest.update(source.read().replace(b"\r\n", b"\n"))
    return "sha256:" + digest.hexdigest()[:16]


def summary_of(argument: Any) -> str:
    """Leaves out what differs between two installations: folders and addresses."""
    if isinstance(argument, str):
        return repr(os.path.basename(argument) if os.path.isabs(argument) else argument)
    return json.dumps(argument, default=lambda value: type(value).__name__, skipkeys=True)


def without_counters(env: Any) -> tuple[Any, list[int]]:
    """Skips the wrappers whose work evolane does, and returns their step limits: it resets first, and counts the steps."""
    limits = []
    while type(env) in (gymnasium.wrappers.TimeLimit, gymnasium.wrappers.OrderEnforcing):
        if type(env) is gymnasium.wrappers.TimeLimit:
            limits.append(int(env._max_episode_steps))
        env = env.env
    return env, limits


def advice_on(name: str, known: set[str]) -> str:
    """Says how to name an environment, given the IDs that were registered before its module was imported."""
    module = name.rpartition(":")[0]
    if not module:
        return f"If a module or package of yours registers it, name that too: gym:MODULE:{name}"
    added = sorted(set(gymnasium.registry) - known)
    return f"Importing {module} registered {', '.join(added[:20]) or 'no environment: it must call gymnasium.register'}"


def seed_global_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


def global_generators() -> bytes:
    return pickle.dumps((random.getstate(), np.random.get_state()))


class Server:
    """The copies of one environment, a lane each."""

    def __init__(self, arguments: Json) -> None:
        self.id: str = arguments["id"]
        if ":" in self.id or arguments["baseline"]:
            sys.path.insert(0, os.getcwd())
        self.keywords: Json = {"disable_env_checker": True, **arguments["keywords"]}
        if arguments["max_steps"] > 0:
            self.keywords["max_episode_steps"] = arguments["max_steps"]
        self.envs: list[Any] = []
        self.steps: list[Callable[[Any], Any]] = []
        # Each lane's last observation and info, and its baseline if that plays.
        self.latest: dict[int, tuple[Any, Any]] = {}
        self.advisers: dict[int, Callable[[Any], Any]] = {}
        self.mask_size = 0
        env = self.env(0)
        self.baseline = Baseline(arguments["baseline"]) if arguments["baseline"] else None
        self.parameters = Parameters(arguments["parameters"] or [], env)
        self.observation_space, self.action_space = env.observation_space, env.action_space
        boxes: list[Any] = []
        self.layouts = {
            "observation": layout_of(self.observation_space, "observation", []),
            "action": layout_of(self.action_space, "action", boxes),
        }
        self.low = [float(x) for box in boxes for x in box.low.flat]
        self.high = [float(x) for box in boxes for x in box.high.flat]
        self.choices = choices_of(self.layouts["action"])
        self.flatten, self.unpack = self.flattener(), self.unpacker()

    def env(self, lane: int) -> Any:
        while len(self.envs) <= lane:
            seed_global_generators(0)  # Copies must be alike, also if they draw their terrain.
            known = set(gymnasium.registry)
            try:
                self.envs.append(gymnasium.make(self.id, **self.keywords))
            except gymnasium.error.UnregisteredEnv as error:
                raise RefusedError(f"unknown ID {self.id!r}: {error}\n{advice_on(self.id, known)}") from error
            except (gymnasium.error.Error, ModuleNotFoundError) as error:
                raise RefusedError(f"cannot make {self.id!r}: {error}") from error
            self.steps.append(without_counters(self.envs[-1])[0].step)
        return self.envs[lane]

    def flattener(self) -> Callable[[Any], bytes]:
        space = self.observation_space
        size = 8 * spaces.flatdim(space)

        def flatten_box(observation: Any) -> bytes:
            packed: bytes = np.asarray(observation, np.float64).tobytes()
            if len(packed) != size:
                check_sizes(space, observation, "observation")
            return packed

        def flatten_any(observation: Any) -> bytes:
            check_sizes(space, observation, "observation")
            packed: bytes = np.asarray(spaces.flatten(space, observation), np.float64).tobytes()
            return packed

        return flatten_box if isinstance(space, spaces.Box) else flatten_any

    def describe(self) -> Json:
        env, baseline = self.envs[0], self.baseline.name if self.baseline else ""
        own = [type(env.unwrapped).__module__, self.id.rpartition(":")[0], baseline.partition(":")[0]]
        names = {*ENGINES, *(name.partition(".")[0] for name in own)} & set(sys.modules)
        software = {name: version_of(name) for name in names}
        software |= {f"argument {key}": summary_of(value) for key, value in env.spec.kwargs.items()}
        outer = env.spec.max_episode_steps
        limits = [limit for limit in (outer, *without_counters(env)[1]) if limit and limit > 0]
        threshold, stated = plain(env.spec.reward_threshold), env.metadata or {}
        action_names = names_of(self.action_space, lambda part: math.prod(part.shape), stated.get("action_names"))
        return {
            "protocol": 1,
            "baseline": baseline,
            "threshold": threshold,
            "parameters": self.parameters.offered(env) if self.parameters.names else [],
            "names": {
                "observations": names_of(self.observation_space, spaces.flatdim, stated.get("observation_names")),
                "actions": continuous_first(self.action_space, action_names),
            },
            "observations": spaces.flatdim(self.observation_space),
            "actions": {"low": self.low, "high": self.high, "choices": self.choices},
            "layouts": self.layouts,
            "max_steps": min(limits, default=0),
            "outer_steps": outer,
            "software": {"python": "{}.{}".format(*sys.version_info), **software},
        }

    def mask(self, info: Any) -> bytes:
        given = info.get("action_mask") if isinstance(info, dict) else None
        legal = flat_mask(self.action_space, given)
        if len(legal) != self.mask_size:
            raise RefusedError(f"unfit: info['action_mask'] needs a value for each option of {self.action_space}, and is {given!r:.200}")
        start = 0
        for choice in self.choices:  # An action must be taken, also where none is legal, as at the end of a game.
            end = start + choice["count"]
            if not any(legal[start:end]):
                legal[start:end] = [1.0] * choice["count"]
            start = end
        return array("d", legal).tobytes()

    def offers_mask(self) -> bool:
        self.reset(0, 1, 1, 0)
        info = self.latest[0][1]
        return isinstance(info, dict) and info.get("action_mask") is not None

    def reset(self, lane: int, seed: int, lanes: int, mask_size: int, parameters: Sequence[float] = ()) -> bytes:
        env, self.mask_size = self.env(lane), mask_size
        if lanes == 1:  # An environment that draws from the global generators gets a process to itself.
            seed_global_generators(seed)
        start = self.parameters.reset(env, seed, parameters)
        if not isinstance(start, (tuple, list)) or not 1 <= len(start) <= 2:
            raise UnfitError("reset()", "observation, info", start)
        self.latest[lane] = start[0], start[1] if len(start) == 2 else {}
        self.advisers.pop(lane, None)
        return self.flatten(start[0]) + (self.mask(self.latest[lane][1]) if mask_size else b"")

    def advise(self, lane: int) -> bytes:
        if self.baseline and lane not in self.advisers:
            self.advisers[lane] = self.baseline.start()
        action = self.advisers[lane](copy.deepcopy(self.latest[lane][0]))
        try:
            values = [float(x) for _, _, value in parts_of(self.action_space, action) for x in np.ravel(value)]
        except (TypeError, ValueError, LookupError):
            values = []
        if len(values) != len(self.low) + len(self.choices):
            raise RefusedError(f"unfit: the baseline must return an action of {self.action_space}, and returned {action!r:.200}")
        return array("d", continuous_first(self.action_space, values)).tobytes()

    def unpacker(self) -> Callable[[bytes], Any]:
        """Returns what turns the flat values of several lanes into their actions."""
        space, split = self.action_space, len(self.low)
        if isinstance(space, spaces.Discrete):
            return lambda packed: map(int, array("d", packed))
        if isinstance(space, spaces.Box) and split:
            dtype, shape = space.dtype, (-1, *space.shape)
            return lambda packed: np.frombuffer(packed).astype(dtype).reshape(shape)
        return lambda packed: [
            nest(space, iter(row[:split]), iter(row[split:]))
            for row in np.frombuffer(packed).reshape(-1, split + len(self.choices))
        ]

    def step(self, lanes: bytes, packed: bytes) -> bytes:
        steps, flatten, latest = self.steps, self.flatten, self.latest
        observations = []
        outcomes: list[float] = []
        for lane, action in zip(lanes, self.unpack(packed)):
            outcome = steps[lane](action)
            try:
                observation, reward, terminated, truncated, info = outcome
            except (TypeError, ValueError):
                raise UnfitError("step()", "observation, reward, terminated, truncated, info", outcome) from None
            observations.append(flatten(observation))
            if self.mask_size:
                observations.append(self.mask(info))
            latest[lane] = observation, info
            if type(reward) is np.ndarray and reward.size == 1:
                reward = reward.item()
            outcomes += (reward, 1.0 if terminated else 0.0, 1.0 if truncated else 0.0)
        try:
            return b"".join(observations) + array("d", outcomes).tobytes()
        except TypeError:
            raise RefusedError(f"a reward must be one number, and step() gave {outcomes[::3]!r:.200}") from None

    def probe(self) -> int:
        """Lanes are for fast environments whose episodes do not disturb one another."""
        space, first = self.action_space, self.envs[0]
        space.seed(0)
        actions = [space.sample() for _ in range(100)]
        generators = global_generators()

        def episode(env: Any, seed: int) -> Iterator[bytes]:
            yield self.flatten(env.reset(seed=seed)[0])
            for action in actions:
                observation, reward, terminated, truncated, _ = env.step(action)
                yield self.flatten(observation) + repr(reward).encode()
                if terminated or truncated:
                    yield self.flatten(env.reset(seed=seed)[0])

        alone, times = [], [time.perf_counter()]
        for moment in episode(first, 0):
            alone.append(moment)
            times.append(time.perf_counter())
            if len(alone) >= 4 and statistics.median(np.diff(times)) > 0.001:
                return 1
        started = time.perf_counter()
        first.reset(seed=0)  # The first reset may have loaded what later ones reuse.
        if time.perf_counter() - started > 0.05 or global_generators() != generators:
            return 1
        started = time.process_time()
        second = self.env(1)
        if time.process_time() - started > 0.1:
            return 1
        together = [moment for moment, _ in zip(episode(first, 0), episode(second, 1))]
        return LANES if together == alone[: len(together)] else 1


def send(message: bytes) -> None:
    REPLIES.write(message)
    REPLIES.flush()


def explain(error: Exception) -> str:
    text = str(error) if isinstance(error, RefusedError) else traceback.format_exc()
    return text if len(text) < 1 << 20 else f"{text[:4000]} … {text[-4000:]}"


def serve(server: Server, opened: Opened) -> None:
    head, length = struct.Struct("III"), struct.Struct("q")
    try:
        while start := REQUESTS.read(head.size):
            letter, lane_count, numbers = head.unpack(start)
            lanes, packed = REQUESTS.read(lane_count), REQUESTS.read(8 * numbers)
            if letter == STEP:
                reply = server.step(lanes, packed)
            elif letter == RESET:
                seed, width, mask_size, *parameters = array("d", packed)
                reply = server.reset(lanes[0], int(seed), int(width), int(mask_size), parameters)
            elif letter == BASELINE:
                reply = server.advise(lanes[0])
            elif letter == INFO:
                reply = json.dumps(plain(server.latest[lanes[0]][1])).encode()
            elif letter == MASK:
                reply = struct.pack("d", server.offers_mask())
            else:
                reply = struct.pack("d", server.probe())
            send(length.pack(len(reply)) + reply)
        send(json.dumps(own_files(server.envs[0], opened)).encode())
    except Exception as error:  # noqa: BLE001 - evolane shows it
        text = explain(error).encode(errors="replace")
        send(length.pack(-len(text)) + text)
    for env in server.envs:
        env.close()


def main() -> None:
    opened = Opened()
    try:
        server = Server(json.loads(REQUESTS.readline())["arguments"])
        send(json.dumps(server.describe()).encode() + b"\n")
    except Exception as error:  # noqa: BLE001 - evolane shows it
        send(json.dumps({"error": explain(error)}).encode() + b"\n")
    else:
        serve(server, opened)


if __name__ == "__main__":
    main()
