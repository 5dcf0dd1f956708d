"""Environments with unusual spaces and bad habits, chosen by the argument "habit"."""

import ctypes
import json
import os
import random
import time

import gymnasium
import numpy as np
from gymnasium import spaces

PAIR = spaces.Box(-9, 9, (2,))
OBSERVATIONS = {
    "nested": spaces.Dict(
        {
            "z": spaces.Discrete(3, start=-1),
            "a": spaces.Tuple((spaces.Box(-9, 9, (2, 2)), spaces.MultiBinary(2))),
            'm"\n': spaces.MultiDiscrete([2, 2]),
        }
    ),
    "trades": spaces.Dict({"a": PAIR, "b": PAIR}),
    "sequence": spaces.Sequence(PAIR),
    "text": spaces.Text(5),
}
ACTIONS = {
    "nested": spaces.Dict(
        {
            "gear": spaces.Discrete(3, start=-5),
            "levers": spaces.Tuple((spaces.MultiDiscrete([2, 3]), spaces.MultiBinary(1))),
            "pedals": spaces.Box(np.float32([[0, 10]]), np.float32([[0.3, 30]])),
            "steps": spaces.Box(4, 6, (1,), np.int32),
        }
    ),
    "offset": spaces.Discrete(3, start=7),
    "unbounded": spaces.Box(-np.inf, np.inf, (1,)),
}
shared = [0.0]


class Odd(gymnasium.Env):
    def __init__(self, habit="", **keywords):
        if habit == "echo":
            raise ValueError(json.dumps(keywords))
        self.habit, self.episodes = habit, 0
        self.terrain, self.serial = np.random.uniform(), os.getpid()
        self.observation_space = OBSERVATIONS.get(habit, PAIR)
        self.action_space = ACTIONS.get(habit, spaces.Box(2, 4, (1,)))
        self.say()

    def say(self):
        if self.habit == "prints":
            print('{"error": "only a print"}')
            ctypes.CDLL(None).puts(b"from C")

    def observe(self):
        if self.habit == "nested":
            z, x = int(self.np_random.integers(-1, 2)), self.np_random.uniform(-1, 1)
            return {'m"\n': np.array([1, 0]), "z": z, "a": (np.float32([[x, 2], [3, 4]]), np.int8([0, 1]))}
        if self.habit == "trades":
            return {"a": np.zeros(3), "b": np.zeros(1)}
        return np.zeros(3 if self.habit == "grows" else 2, np.float32)

    def reset(self, *, seed=None, options=None):
        if self.habit == "starts slowly":
            time.sleep(0.06)
        super().reset(seed=seed)
        self.episodes += 1
        shared[0] = 0.0
        return self.observe() if self.habit == "old reset" else (self.observe(), {})

    def step(self, action):
        assert self.action_space.contains(action), action
        self.say()
        if self.habit == "raises":
            raise RuntimeError("the gearbox broke")
        if self.habit == "dies":
            os._exit(7)
        if self.habit == "hangs":
            time.sleep(60)
        if self.habit == "rants":
            raise RuntimeError("first" + "x" * 5_000_000 + "last")
        if self.habit == "old step":
            return self.observe(), 0.0, False, {}
        shared[0] += 1
        rewards = {
            "remembers": self.episodes,
            "noisy": os.urandom(1)[0],
            "terrain": self.terrain,
            "unique": self.serial,
            "shares": shared[0],
            "nan": np.nan,
            "array": np.array([2.0]),
            "vector": np.array([2.0, 3.0]),
        }
        reward = random.random() if self.habit == "global" else rewards.get(self.habit)
        if self.habit == "nested":
            reward = action["gear"] + float(action["pedals"].sum() + action["steps"][0] + action["levers"][0][1])
        return self.observe(), np.sum(action) if reward is None else reward, np.False_, False, {}


class Cards(gymnasium.Env):
    """Pays 1 for each card that is played by the rules. Only one of each hand is legal, and none at the end."""

    observation_space = PAIR

    def __init__(self, form):
        self.form = form
        hands = spaces.Dict(left=spaces.Discrete(3), push=PAIR, right=spaces.Discrete(4))
        self.action_space = hands if form == "dict" else spaces.MultiDiscrete([3, 4])

    def deal(self):
        self.legal = self.np_random.integers([3, 4])
        left, right = (np.int8((np.arange(n) == card) & (self.turn < 10)) for n, card in zip((3, 4), self.legal))
        masks = {"flat": np.r_[left, right] > 0, "tuple": (left, right), "dict": {"right": right, "left": left}, "short": left}
        return {"action_mask": masks[self.form]}

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.turn = 0
        return np.zeros(2), self.deal()

    def step(self, action):
        reward = np.sum(self.legal == ([action["left"], action["right"]] if self.form == "dict" else action))
        self.turn += 1
        return np.zeros(2), float(reward), self.turn == 10, False, self.deal()


gymnasium.register("Cards-v0", Cards)
gymnasium.register("Odd-v0", Odd, max_episode_steps=4, kwargs={"gravity": os.environ.get("GRAVITY", "9.8")})
gymnasium.register("Endless-v0", Odd)
gymnasium.register("Limited-v0", lambda: gymnasium.wrappers.TimeLimit(Odd(), 20), max_episode_steps=100)
