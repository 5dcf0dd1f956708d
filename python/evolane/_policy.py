"""A controller as an object. The arithmetic is that of the program's Python export."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Policy:
    """A controller. It may have a memory, so call reset() before each episode."""

    def __init__(self, source: str) -> None:
        self.source = source
        module: dict[str, Any] = {"__name__": "evolane_policy"}
        exec(compile(source, "<evolane policy>", "exec"), module)  # noqa: S102 - the program has just written it
        self._make: Callable[[], Any] = module["Policy"]
        self._layout: dict[str, Any] = module.get("LAYOUTS", {}).get("observation", {"shape": [None]})
        self._copies = [self._make()]
        self._has_memory = _has_memory(module)
        # Whether the caller has ever said where an episode starts, and whether its last predict() had a state.
        self._told_of_starts = False
        self._had_state: bool | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Policy, (self.source,)

    @property
    def bad_inputs(self) -> int:
        """How many values of the last call were not finite, or far outside their range in training, and so were not read."""
        return sum(own.bad_inputs for own in self._copies)

    def reset(self) -> None:
        """Forgets the episode so far."""
        self._copies, self._told_of_starts = [self._make()], True

    def act(self, observation: Any, *legal: Any) -> Any:
        """Returns the action, in the form that the environment's step takes."""
        return self._copies[0].act(observation, *legal)

    def predict(
        self,
        observation: Any,
        state: tuple[NDArray[np.float64], ...] | None = None,
        episode_start: Any = None,
        deterministic: bool = True,
    ) -> tuple[Any, tuple[NDArray[np.float64], ...]]:
        """Acts as a model of Stable-Baselines3 does, on one observation or on those of several environments.

        A controller with memory must learn where an episode starts: from episode_start, from reset(),
        or from a state of None after others. It is always deterministic.
        """
        self._told_of_starts |= episode_start is not None
        if state is None and episode_start is None:
            if self._had_state:
                episode_start = True
            elif self._had_state is not None and self._has_memory and not self._told_of_starts:
                raise ValueError(
                    "this controller has a memory, and would carry it into the next episode: "
                    "call reset() before each episode, or pass episode_start or the last state to predict()"
                )
        self._had_state = state is not None
        count = _count(self._layout, observation)
        observations = [observation] if count is None else [_row(self._layout, observation, i) for i in range(count)]
        if len(self._copies) != len(observations):
            self._copies = [self._make() for _ in observations]
        starts = np.broadcast_to(False if episode_start is None else episode_start, len(observations))
        for i, own in enumerate(self._copies):
            if starts[i]:
                own.reset()
            elif state is not None:
                own.state = state[0][i].tolist()
        actions = [own.act(seen) for own, seen in zip(self._copies, observations)]
        action = actions[0] if count is None else actions if isinstance(actions[0], (dict, tuple)) else np.array(actions)
        return action, (np.array([own.state for own in self._copies]),)


def _has_memory(tables: dict[str, Any]) -> bool:
    """Whether a link reads a node before this step has computed it."""
    first = 0
    link_starts = [0, *tables["LINK_ENDS"]]
    for end in tables["STAGE_ENDS"]:
        if not set(tables["NODE_SLOTS"][first:]).isdisjoint(tables["SOURCES"][link_starts[first] : link_starts[end]]):
            return True
        first = end
    return False


def _parts(layout: dict[str, Any]) -> list[tuple[Any, dict[str, Any]]]:
    parts = layout.get("parts", [])
    return list(zip(layout.get("keys", range(len(parts))), parts))


def _count(layout: dict[str, Any], value: Any) -> int | None:
    """The number of observations in a stack of them, or None for a single one."""
    for key, part in _parts(layout):
        return _count(part, value[key])
    return len(value) if np.ndim(value) > len(layout.get("shape", ())) else None


def _row(layout: dict[str, Any], stack: Any, i: int) -> Any:
    return {key: _row(part, stack[key], i) for key, part in _parts(layout)} or stack[i]
