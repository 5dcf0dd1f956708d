"""Eight process-control plants as Gymnasium environments, in physical units.

Each has a noisy sensor, an actuator that answers slowly, a load that no sensor measures, and a
set point that changes. The observation starts with the reading and the set point.

The equations broadcast: given a row of values for each action, a plant plays the same episode
for that many controllers at once, which is how tune.py searches.
"""

# ruff: noqa: RUF012  # Nothing changes a plant's ranges.
import math
from collections import deque
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Value = Any  # a number, or an array with one for each controller


def clip(value: Value, low: float, high: float) -> Value:
    return np.minimum(np.maximum(value, low), high)


class Lag:
    """Follows its input after a dead time, with a first-order lag. Both are in steps."""

    def __init__(self, value: Value, dead_time: int, lag: float) -> None:
        self.value, self.share = value, 1 - math.exp(-1 / lag)
        self.inputs = deque([value] * dead_time)

    def follow(self, target: Value) -> Value:
        self.inputs.append(target)
        self.value = self.value + self.share * (self.inputs.popleft() - self.value)
        return self.value


class Drifter:
    """A value that jumps to another within its range, after hold to twice hold steps."""

    def __init__(self, random: np.random.Generator, low: float, high: float, hold: int) -> None:
        self.random, self.low, self.high, self.hold, self.steps_left = random, low, high, hold, 0
        self.advance()

    def advance(self) -> None:
        if self.steps_left == 0:
            self.value = self.random.uniform(self.low, self.high)
            self.steps_left = int(self.random.integers(self.hold, 2 * self.hold + 1))
        self.steps_left -= 1


class Plant(gymnasium.Env[Vector, Vector]):
    """What the plants share. Each names its observed values and its actions, with their ranges."""

    OBSERVED: dict[str, tuple[float, float]]
    ACTIONS: dict[str, tuple[float, float]]
    commands: list[Value]  # the last ones, where moving costs something

    def __init__(self) -> None:
        self.metadata = {"render_modes": [], "observation_names": list(self.OBSERVED), "action_names": list(self.ACTIONS)}
        self.observation_space, self.action_space = box(self.OBSERVED), box(self.ACTIONS)

    def start(self, random: np.random.Generator) -> None:
        """Draws an episode's first state."""
        raise NotImplementedError

    def advance(self, commands: list[Value]) -> Value:
        """Simulates one period, and returns its cost."""
        raise NotImplementedError

    def readings(self) -> list[Value]:
        raise NotImplementedError

    def truth(self) -> dict[str, Value]:
        """What a perfect sensor would read, for a report's traces."""
        raise NotImplementedError

    def tripped(self) -> Value:
        return False

    def violates(self) -> Value:
        """Whether it is past a hard limit, which tune.py ranks before the score."""
        return False

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Vector, dict[str, Any]]:
        super().reset(seed=seed)
        self.drifters: list[Drifter] = []
        self.start(self.np_random)
        return self.observe(), {}

    def step(self, action: Vector) -> tuple[Vector, Value, Value, bool, dict[str, Any]]:
        commands = zip(np.asarray(action, np.float64), self.ACTIONS.values(), strict=True)
        cost = self.advance([clip(command, *limits) for command, limits in commands])
        for drifter in self.drifters:
            drifter.advance()
        return self.observe(), -cost, self.tripped(), False, self.truth()

    def observe(self) -> Vector:
        return np.array(np.broadcast_arrays(*self.readings()), np.float64)

    def drifter(self, low: float, high: float, hold: int = 30) -> Drifter:
        self.drifters.append(Drifter(self.np_random, low, high, hold))
        return self.drifters[-1]

    def move(self, commands: list[Value]) -> Value:
        """Takes the new commands, and returns how far they are from the last."""
        last, self.commands = self.commands, commands
        return sum(abs(new - old) for new, old in zip(commands, last))

    def measure(self, value: Value, noise: float) -> Value:
        return value + self.np_random.normal(0, noise)


def box(ranges: dict[str, tuple[float, float]]) -> gymnasium.spaces.Box:
    low, high = np.array(list(ranges.values()), np.float64).T
    return gymnasium.spaces.Box(low, high, dtype=np.float64)


class Thermostat(Plant):
    """A room with a radiator. People and sunshine add heat. Cost: the true error in K."""

    OBSERVED = {"temperature": (200, 400), "set_point": (200, 400), "outside": (200, 400)}  # K
    ACTIONS = {"power": (0, 3000)}  # W
    PERIOD = 60.0  # s
    CAPACITY = 2e5  # J/K
    LOSS = 60.0  # W/K
    COMFORT = 293.5  # K: the set points lie within 2.5 K of it

    def start(self, random: np.random.Generator) -> None:
        self.temperature, self.outside = random.uniform(290, 295), random.uniform(266, 281)
        self.set_point, self.free_heat = self.drifter(self.COMFORT - 2.5, self.COMFORT + 2.5), self.drifter(0, 400)
        self.radiator = Lag(self.LOSS * (self.temperature - self.outside), dead_time=2, lag=4)

    def advance(self, commands: list[Value]) -> Value:
        heat = self.radiator.follow(commands[0]) + self.free_heat.value
        self.temperature += self.PERIOD * (heat - self.LOSS * (self.temperature - self.outside)) / self.CAPACITY
        return abs(self.temperature - self.set_point.value)

    def readings(self) -> list[Value]:
        return [self.measure(self.temperature, 0.05), self.set_point.value, self.outside]

    def truth(self) -> dict[str, Value]:
        return {"temperature": self.temperature}


class Pressure(Plant):
    """An air receiver that a valve fills from a main, while consumers draw from it.

    Cost: the true error in Pa, and the wear of moving the valve.
    """

    OBSERVED = {"pressure": (0, 1e6), "set_point": (0, 1e6)}  # Pa
    ACTIONS = {"opening": (0, 1)}
    PERIOD = 1.0  # s
    STIFFNESS = 287 * 293 / 0.5  # Pa/kg: half a cubic metre of air at 293 K
    MAIN = 8e5  # Pa
    FLOW = 0.25  # kg/s, through the open valve into a vacuum
    WEAR = 2e4  # Pa, for a full stroke

    def start(self, random: np.random.Generator) -> None:
        self.pressure = random.uniform(3.5e5, 4.5e5)
        self.set_point = self.drifter(3.5e5, 4.5e5)
        self.demand = self.drifter(1.5e-7, 3e-7)  # kg/s for each Pa
        self.commands = [self.demand.value * self.pressure / self.open_flow()]
        self.valve = Lag(self.commands[0], dead_time=2, lag=3)

    def advance(self, commands: list[Value]) -> Value:
        inflow = self.valve.follow(commands[0]) * self.open_flow()
        self.pressure += self.PERIOD * self.STIFFNESS * (inflow - self.demand.value * self.pressure)
        return abs(self.pressure - self.set_point.value) + self.WEAR * self.move(commands)

    def open_flow(self) -> Value:
        return self.FLOW * np.sqrt(np.maximum(0, 1 - (self.pressure / self.MAIN) ** 2))

    def readings(self) -> list[Value]:
        return [self.measure(self.pressure, 1000), self.set_point.value]

    def truth(self) -> dict[str, Value]:
        return {"pressure": self.pressure}


class Valve(Plant):
    """The flow through an equal-percentage valve, under a pressure drop that changes. A step is 1 s.

    The valve's gain is proportional to the flow, so it varies eightfold over the set points.
    Cost: the true error in m³/h, and the wear of moving the valve.
    """

    OBSERVED = {"flow": (-10, 100), "set_point": (-10, 100)}  # m³/h
    ACTIONS = {"opening": (0, 100)}  # %
    KV = 60.0  # m³/h, through the open valve at a drop of 1 bar
    RANGEABILITY = 50.0
    WEAR = 0.05  # m³/h, for each %

    def start(self, random: np.random.Generator) -> None:
        self.set_point, self.drop = self.drifter(5, 40), self.drifter(0.8, 1.2)  # m³/h, bar
        self.commands = [random.uniform(40, 85)]
        self.stem = Lag(self.commands[0], dead_time=1, lag=3)
        self.flow = Lag(self.steady_flow(self.stem.value), dead_time=0, lag=2)

    def advance(self, commands: list[Value]) -> Value:
        flow = self.flow.follow(self.steady_flow(self.stem.follow(commands[0])))
        return abs(flow - self.set_point.value) + self.WEAR * self.move(commands)

    def steady_flow(self, opening: Value) -> Value:
        return self.KV * self.RANGEABILITY ** (opening / 100 - 1) * math.sqrt(self.drop.value)

    def readings(self) -> list[Value]:
        return [self.measure(self.flow.value, 0.15), self.set_point.value]

    def truth(self) -> dict[str, Value]:
        return {"flow": self.flow.value}


class Level(Plant):
    """The level in a boiler's drum, from which a changing flow of steam is drawn.

    Cold feedwater collapses bubbles, so more of it first lowers the level: an inverse response.
    More steam first swells it. Cost: the squares of the true error in m and of the feed's change.
    """

    OBSERVED = {"level": (-1, 1), "set_point": (-1, 1)}  # m, from the drum's middle
    ACTIONS = {"feed": (0, 100)}  # kg/s
    PERIOD = 5.0  # s
    HOLDUP = 15_000.0  # kg/m: 20 m² of water at 750 kg/m³
    RADIUS = 0.6  # m: beyond it the drum is dry, or spills
    SHRINK, SWELL = 0.002, 0.003  # m, for each kg/s of feed and of steam
    EFFORT = 1e-5  # m², for each (kg/s)²

    def start(self, random: np.random.Generator) -> None:
        self.set_point, self.steam = self.drifter(-0.05, 0.05, hold=50), self.drifter(45, 55, hold=50)
        self.commands = [self.steam.value]
        self.pump = Lag(self.steam.value, dead_time=0, lag=1)
        self.bubbles = Lag(self.steady_bubbles(), dead_time=0, lag=3)
        self.water = random.uniform(-0.05, 0.05) - self.bubbles.value

    def advance(self, commands: list[Value]) -> Value:
        rise = self.PERIOD * (self.pump.follow(commands[0]) - self.steam.value) / self.HOLDUP
        self.water = clip(self.water + rise, -self.RADIUS, self.RADIUS)
        level = self.water + self.bubbles.follow(self.steady_bubbles())
        return (level - self.set_point.value) ** 2 + self.EFFORT * self.move(commands) ** 2

    def steady_bubbles(self) -> Value:
        return self.SWELL * self.steam.value - self.SHRINK * self.pump.value

    def readings(self) -> list[Value]:
        return [self.measure(self.water + self.bubbles.value, 0.002), self.set_point.value]

    def truth(self) -> dict[str, Value]:
        return {"level": self.water + self.bubbles.value}


class Tanks(Plant):
    """Two tanks joined by a pipe, each with a pump and a drain whose opening changes.

    Flows follow Torricelli's law. Cost: both true errors in m, and the wear of changing the pumps' flows.
    """

    OBSERVED = dict.fromkeys(["level_1", "set_point_1", "level_2", "set_point_2"], (-0.1, 0.7))  # m
    ACTIONS = {"pump_1": (0, 6), "pump_2": (0, 6)}  # L/min
    PERIOD = 5  # s, simulated a second at a time
    AREA, HEIGHT = 0.0154, 0.62  # m², m
    PIPE = 2.5e-5  # m², effective
    WEAR = 0.001  # m, for each L/min

    def start(self, random: np.random.Generator) -> None:
        self.levels = list(random.uniform(0.25, 0.35, 2))
        self.set_points = [self.drifter(0.25, 0.35) for _ in range(2)]
        self.drains = [self.drifter(1.8e-5, 2.2e-5) for _ in range(2)]  # m², effective
        self.commands = [3.0, 3.0]
        self.pumps = [Lag(command, dead_time=0, lag=1) for command in self.commands]

    def advance(self, commands: list[Value]) -> Value:
        inflows = [pump.follow(command) / 60_000 for pump, command in zip(self.pumps, commands)]  # m³/s
        for _ in range(self.PERIOD):
            head = self.levels[0] - self.levels[1]
            across = self.PIPE * np.sign(head) * self.speed(abs(head))
            for i, received in enumerate((-across, across)):
                net = inflows[i] + received - self.drains[i].value * self.speed(self.levels[i])
                self.levels[i] = clip(self.levels[i] + net / self.AREA, 0, self.HEIGHT)
        errors = sum(abs(level - set_point.value) for level, set_point in zip(self.levels, self.set_points))
        return errors + self.WEAR * self.move(commands)

    def speed(self, head: Value) -> Value:
        return np.sqrt(2 * 9.81 * head)

    def readings(self) -> list[Value]:
        return [x for i in range(2) for x in (self.measure(self.levels[i], 0.001), self.set_points[i].value)]

    def truth(self) -> dict[str, Value]:
        return {"level_1": self.levels[0], "level_2": self.levels[1]}


class DeadTime(Plant):
    """A stirred water heater, whose water takes 8 steps through a pipe to the sensor. A step is 10 s.

    The inlet's temperature changes. Cost: the true error at the pipe's end, in K.
    """

    OBSERVED = {"temperature": (0, 100), "set_point": (0, 100)}  # °C
    ACTIONS = {"power": (0, 300)}  # kW
    FLOW = 4.18  # kW/K: 1 kg/s of water, through a tank of 100 kg

    def start(self, random: np.random.Generator) -> None:
        self.set_point, self.inlet = self.drifter(45, 65, hold=50), self.drifter(10, 20, hold=50)
        self.outlet = Lag(random.uniform(45, 65), dead_time=8, lag=10)

    def advance(self, commands: list[Value]) -> Value:
        return abs(self.outlet.follow(self.inlet.value + commands[0] / self.FLOW) - self.set_point.value)

    def readings(self) -> list[Value]:
        return [self.measure(self.outlet.value, 0.1), self.set_point.value]

    def truth(self) -> dict[str, Value]:
        return {"temperature": self.outlet.value}


class Room(Plant):
    """A winter's day in a room with a convector, and a heavy wall whose temperature is not measured.

    People and sunshine add heat. The barometer has no bearing on anything.
    Cost: the true error in K, and the energy.
    """

    OBSERVED = {"temperature": (-30, 70), "set_point": (-30, 70), "outside": (-30, 70), "barometer": (900, 1100)}  # °C, hPa
    ACTIONS = {"power": (0, 4000)}  # W
    PERIOD = 300  # s, simulated a minute at a time
    AIR, WALL = 3e5, 5e6  # J/K; the air's includes the furniture's
    AIR_TO_WALL, WALL_TO_OUTSIDE, WINDOWS = 250.0, 50.0, 30.0  # W/K
    PRICE = 5e-5  # K, for each W

    def start(self, random: np.random.Generator) -> None:
        self.air, self.wall = random.uniform(18, 22), random.uniform(14, 19)
        self.mean_outside, self.time = random.uniform(-5, 5), random.uniform(0, 86_400)
        self.barometer = random.uniform(990, 1030)
        self.set_point, self.free_heat = self.drifter(19, 22), self.drifter(0, 500, hold=20)
        self.convector = Lag(self.AIR_TO_WALL * (self.air - self.wall) + self.WINDOWS * (self.air - self.outside()), dead_time=0, lag=2)

    def advance(self, commands: list[Value]) -> Value:
        heat, outside = self.convector.follow(commands[0]) + self.free_heat.value, self.outside()
        for _ in range(self.PERIOD // 60):
            to_wall = self.AIR_TO_WALL * (self.air - self.wall)
            self.air += 60 * (heat - to_wall - self.WINDOWS * (self.air - outside)) / self.AIR
            self.wall += 60 * (to_wall - self.WALL_TO_OUTSIDE * (self.wall - outside)) / self.WALL
        self.time += self.PERIOD
        self.barometer += self.np_random.normal(0, 0.2)
        return abs(self.air - self.set_point.value) + self.PRICE * commands[0]

    def outside(self) -> float:
        return self.mean_outside + 4 * math.sin(2 * math.pi * self.time / 86_400)

    def readings(self) -> list[Value]:
        return [self.measure(self.air, 0.05), self.set_point.value, self.measure(self.outside(), 0.1), self.barometer]

    def truth(self) -> dict[str, Value]:
        return {"temperature": self.air, "wall": self.wall}


class Reactor(Plant):
    """A stirred tank with a first-order exothermic reaction, cooled by brine through a jacket.

    It is held near its unstable steady state: left alone, it either dies down or runs away and trips,
    which ends the episode. The feed's temperature and concentration change, and so does the brine's temperature.
    Cost: the true error in K, and the wear of moving the valve. A trip costs more than an episode of a cold reactor.
    """

    OBSERVED = {"temperature": (250, 450), "set_point": (250, 450), "jacket": (250, 450)}  # K
    ACTIONS = {"brine": (0, 80)}  # kg/min
    PERIOD, SUBSTEPS = 0.05, 5  # min
    DILUTION = 1.0  # 1/min: 100 L/min through 100 L
    RATE, ACTIVATION = 7.2e10, 8750.0  # 1/min, K: Arrhenius's law
    HEAT = 5e6  # J, for each mol/L that reacts in the tank
    TRANSFER = 5e4  # J/min/K
    CONTENTS, JACKET, BRINE = 23_900.0, 35_000.0, 3500.0  # J/K, J/K, J/kg/K
    TRIP = 370.0  # K
    WEAR, TRIP_COST = 0.01, 12_000.0  # K, for each kg/min and for a trip

    def start(self, random: np.random.Generator) -> None:
        self.temperature, self.concentration, self.jacket = random.uniform(348, 352), random.uniform(0.48, 0.52), 300.0
        self.set_point = self.drifter(346, 354, hold=40)
        self.feed_temperature, self.feed_concentration = self.drifter(347, 353), self.drifter(0.95, 1.05)  # K, mol/L
        self.brine_temperature = self.drifter(262, 268)
        self.commands = [20.0]
        self.valve = Lag(self.commands[0], dead_time=0, lag=1)

    def advance(self, commands: list[Value]) -> Value:
        flow, dt = self.valve.follow(commands[0]), self.PERIOD / self.SUBSTEPS
        for _ in range(self.SUBSTEPS):
            reaction = self.RATE * np.exp(-self.ACTIVATION / self.temperature) * self.concentration
            cooling = self.TRANSFER * (self.temperature - self.jacket)
            warming = self.DILUTION * (self.feed_temperature.value - self.temperature) + (self.HEAT * reaction - cooling) / self.CONTENTS
            self.concentration += dt * (self.DILUTION * (self.feed_concentration.value - self.concentration) - reaction)
            self.temperature += dt * warming
            self.jacket += dt * (cooling - flow * self.BRINE * (self.jacket - self.brine_temperature.value)) / self.JACKET
        return self.loss() + self.WEAR * self.move(commands) + self.TRIP_COST * self.tripped()

    def loss(self) -> Value:
        return abs(self.temperature - self.set_point.value)

    def tripped(self) -> Value:
        return self.temperature > self.TRIP

    def readings(self) -> list[Value]:
        return [self.measure(self.temperature, 0.05), self.set_point.value, self.measure(self.jacket, 0.1)]

    def truth(self) -> dict[str, Value]:
        return {"temperature": self.temperature, "concentration": self.concentration}


class HotReactor(Reactor):
    """The same reactor, run for its yield. The hotter it is, the less feed leaves it unreacted, but it must stay below LIMIT.

    It has no set point. It starts 10 K below the limit, and so full of reactant that it runs away if it is heated at once.
    Cost: the reactant that leaves, in hundredths of a mol/L, and the wear of moving the valve. Passing the limit costs nothing until it trips.
    """

    OBSERVED = {"temperature": (250, 450), "jacket": (250, 450)}  # K
    LIMIT = 360.0  # K, as in hotreactor.yaml
    TRIP_COST = 20_000.0

    def loss(self) -> Value:
        return 100 * self.concentration

    def violates(self) -> Value:
        return self.temperature > self.LIMIT

    def readings(self) -> list[Value]:
        return [self.measure(self.temperature, 0.05), self.measure(self.jacket, 0.1)]


STEPS = {"Thermostat": 150, "Pressure": 120, "Valve": 150, "Level": 200, "Tanks": 150, "DeadTime": 200, "Room": 288, "Reactor": 200}
STEPS["HotReactor"] = STEPS["Reactor"]
for name, steps in STEPS.items():
    gymnasium.register(f"{name}-v0", f"plants:{name}", max_episode_steps=steps)
