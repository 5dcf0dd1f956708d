"""A PID controller for each plant, with the constants that tune.py found."""

from dataclasses import dataclass

import numpy as np
from plants import HotReactor, Value, Vector, clip


@dataclass
class PID:
    """One loop in the standard form, acting from low to high. Times are in steps.

    The derivative is the reading's, filtered. The proportional term takes only weight times a
    change of the set point. The integral starts at the share bias of the range, and stands still
    while it would only wind up.
    """

    gain: Value
    integral_time: Value
    derivative_time: Value
    filter_time: Value
    weight: Value
    bias: Value
    high: float
    low: float = 0
    back_off: Value = 0  # from the set point that it is given

    def reset(self) -> None:
        self.first: Value = None
        self.integral = self.low + self.bias * (self.high - self.low)

    def act(self, reading: Value, set_point: Value) -> Value:
        set_point = set_point - self.back_off
        if self.first is None:
            self.first = self.filtered = reading
        slope = (reading - self.filtered) / (1 + self.filter_time)
        self.filtered = self.filtered + slope
        weighted = self.first + self.weight * (set_point - self.first)
        wanted = self.integral + self.gain * (weighted - reading - self.derivative_time * slope)
        action = clip(wanted, self.low, self.high)
        growth = self.gain * (set_point - reading) / self.integral_time
        self.integral = self.integral + growth * (growth * (wanted - action) <= 0)
        return action


class Loops:
    """A loop for each action, on its own pair of a reading and a set point."""

    def __init__(self, *loops: PID) -> None:
        self.loops = loops

    def reset(self) -> None:
        for loop in self.loops:
            loop.reset()

    def act(self, observation: Vector) -> Vector:
        return np.array([loop.act(observation[2 * i], observation[2 * i + 1]) for i, loop in enumerate(self.loops)])


class Cascade(Loops):
    """The first loop gives the set point of the second, which holds the third observed value."""

    def act(self, observation: Vector) -> Vector:
        outer, inner = self.loops
        return np.array([inner.act(observation[2], outer.act(observation[0], observation[1]))])


class BelowLimit(Cascade):
    """A cascade for the reactor that has no set point: its first loop backs off from the limit."""

    def act(self, observation: Vector) -> Vector:
        temperature, jacket = observation
        return super().act(np.array(np.broadcast_arrays(temperature, HotReactor.LIMIT, jacket)))


thermostat = Loops(PID(1660, 14.2, 2.56, 0.0161, 0.879, 0.279, high=3000))
pressure = Loops(PID(1.14e-5, 9.68, 1.94, 0.208, 0.619, 0.397, high=1))
valve = Loops(PID(2.44, 4.75, 0.739, 0.0126, 0.894, 0.685, high=100))
level = Loops(PID(398, 43.8, 1.17, 3.93, 0.69, 0.501, high=100))
tanks = Loops(PID(178, 3.24, 0.299, 1.26, 1.08, 0.486, high=6), PID(179, 3.22, 0.279, 1.37, 1.08, 0.479, high=6))
deadtime = Loops(PID(6.47, 12.6, 2.91, 0.0092, 0.626, 0.559, high=300))
room = Loops(PID(1910, 4.77, 0.391, 0.0921, 1.01, 0.307, high=4000))
reactor = Cascade(PID(12.7, 10.1, 3.77, 1.65, 0.585, 0.439, low=260, high=350), PID(-5.18, 13.7, 1.07, 0.914, 0.365, 0.171, high=80))
hotreactor = BelowLimit(PID(13.4, 9.4, 2.56, 0.847, 0.277, 0.502, low=260, high=350, back_off=1.28), PID(-3.29, 6.09, 4.44, 0.733, 1.24, 1.19, high=80))
