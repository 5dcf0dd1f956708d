"""A policy must learn where its episodes start."""

import unittest

import numpy as np
from evolane._policy import Policy


def summing(sources: list[int]) -> Policy:
    """An export's tables, with a node in slot 1 that adds up the slots that it reads."""
    return Policy(f"""
STAGE_ENDS, NODE_SLOTS, LINK_ENDS, SOURCES = [1], [1], [{len(sources)}], {sources}
class Policy:
    def __init__(self): self.reset()
    def reset(self): self.state = [0.0, 0.0]
    def act(self, observation):
        self.state[0] = observation[0]
        self.state[1] = sum(self.state[i] for i in SOURCES)
        return self.state[1]
""")


class Predict(unittest.TestCase):
    def test_memory_needs_to_know_of_starts(self) -> None:
        policy = summing([0, 1])
        policy.predict([1.0])
        with self.assertRaisesRegex(ValueError, "reset"):
            policy.predict([1.0])

    def test_no_memory_needs_nothing(self) -> None:
        policy = summing([0])
        self.assertEqual([policy.predict([1.0])[0] for _ in range(3)], [1, 1, 1])

    def test_each_way_to_start_an_episode(self) -> None:
        by_reset, by_flag, by_state = (summing([0, 1]) for _ in range(3))
        for _ in range(2):
            by_reset.reset()
            state = None
            for step in range(3):
                action, state = by_state.predict([1.0], state)
                flagged, _ = by_flag.predict([1.0], episode_start=np.array([step == 0]))
                self.assertEqual([action, flagged, by_reset.predict([1.0])[0]], [step + 1] * 3)


if __name__ == "__main__":
    unittest.main()
