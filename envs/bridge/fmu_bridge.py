"""Steps an FMU for evolane, which embeds this file. envs/fmu reads the FMU's description, and makes the setup."""

import sys

# No file in the working folder may stand in for a module.
sys.path = [folder for folder in sys.path if folder]

import contextlib
import importlib
import json
import math
import os
import struct
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

# The protocol moves to private descriptors, where C code can neither print into it nor read from it.
REQUESTS, REPLIES = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
try:
    import fmpy  # type: ignore[import-untyped, import-not-found, unused-ignore]
    from fmpy import fmi1, fmi2, fmi3
except ImportError as missing:
    sys.exit(f"{missing}: set EVOLANE_PYTHON to a Python that has fmpy")

Json = dict[str, Any]
RESET = ord("r")
# MOST_EVENTS in one step of the controller are taken for chattering.
MOST_EVENTS = 100_000


class Variables:
    """Reads or writes some variables, with one call for each type. An FMI 3 array moves whole."""

    def __init__(self, fmu: Any, wanted: list[Json] | None) -> None:
        self.fmu, self.count = fmu, len(wanted or ())
        self.groups: dict[str, Any] = {}
        for place, variable in enumerate(wanted or ()):
            group = self.groups.setdefault(variable["Type"], SimpleNamespace(offsets={}, size=0, places=[]))
            if variable["Reference"] not in group.offsets:
                group.offsets[variable["Reference"]] = group.size
                group.size += variable["Size"]
            group.places.append((place, group.offsets[variable["Reference"]] + variable["Index"]))

    def get(self, kind: str, group: Any) -> list[Any]:
        size = () if group.size == len(group.offsets) else (group.size,)
        return list(getattr(self.fmu, "get" + kind)(list(group.offsets), *size))

    def read(self) -> list[float]:
        values = [0.0] * self.count
        for kind, group in self.groups.items():
            got = self.get(kind, group)
            for place, at in group.places:
                values[place] = bool(got[at]) if kind == "Boolean" else got[at]
        return values

    def write(self, values: Sequence[float]) -> None:
        for kind, group in self.groups.items():
            convert: Any = float if kind in ("Real", "Float32", "Float64") else bool if kind == "Boolean" else round
            given = self.get(kind, group) if len(group.places) < group.size else [0] * group.size
            for place, at in group.places:
                given[at] = convert(values[place])
            getattr(self.fmu, "set" + kind)(list(group.offsets), given)


class Plant:
    """An FMU whose library stays loaded. Each episode has a new instance, since many FMUs cannot be reset."""

    def __init__(self, setup: Json, kind: Any) -> None:
        self.setup, self.third = setup, setup["Version"] == 3
        self.fmu = kind(guid=setup["Token"], unzipDirectory=setup["Folder"], modelIdentifier=setup["Identifier"], requireFunctions=False)
        self.parameters, self.starts, self.inputs, self.outputs = (Variables(self.fmu, setup[key]) for key in ("Parameters", "Starts", "Inputs", "Outputs"))
        self.substeps, self.interval = 1, 0.0
        self.taken, self.ended = 0, False

    def time(self) -> float:
        return float(self.setup["StartTime"] + self.taken * self.interval)

    def reset(self, values: Sequence[float]) -> None:
        """The values are the internal steps in a step, the parameters, and the inputs' start values."""
        self.substeps, self.interval, values = int(values[0]), self.setup["Step"] / values[0], values[1:]
        self.free()
        fmu, tolerance = self.fmu, self.setup["Tolerance"] or None
        self.taken, self.ended = 0, False
        fmu.instantiate()
        self.parameters.write(values)
        if self.third:
            fmu.enterInitializationMode(tolerance=tolerance, startTime=self.time())
        else:
            fmu.setupExperiment(tolerance=tolerance, startTime=self.time())
            fmu.enterInitializationMode()
        self.starts.write(values[self.parameters.count :])
        fmu.exitInitializationMode()

    def step(self, values: Sequence[float]) -> None:
        raise NotImplementedError

    def free(self) -> None:
        """FMPy's freeInstance would also unload the library, which some do not survive."""
        if self.fmu.component:
            with contextlib.suppress(fmi1.FMICallException):  # The instance may have ended or failed.
                self.fmu.terminate()
            (self.fmu.fmi3FreeInstance if self.third else self.fmu.fmi2FreeInstance)(self.fmu.component)
            self.fmu.component = None


class CoSimulation(Plant):
    """An FMU with a solver of its own."""

    def __init__(self, setup: Json) -> None:
        super().__init__(setup, fmi3.FMU3Slave if setup["Version"] == 3 else fmi2.FMU2Slave)

    def step(self, values: Sequence[float]) -> None:
        self.inputs.write(values)
        for _ in range(self.substeps):
            self.ended = self.advance()
            self.taken += 1
            if self.ended:
                return

    def advance(self) -> bool:
        """Takes an internal step, and says whether the FMU has ended the simulation."""
        if self.third:
            return bool(self.fmu.doStep(self.time(), self.interval)[1])
        try:
            self.fmu.doStep(self.time(), self.interval)
        except fmi1.FMICallException as error:
            if error.status != fmi2.fmi2Discard or not self.fmu.getBooleanStatus(fmi2.fmi2Terminated):
                raise
            return True
        return False


class ModelExchange(Plant):
    """An FMU of equations, which FMPy's CVode solves from one event to the next."""

    def __init__(self, setup: Json) -> None:
        super().__init__(setup, fmi3.FMU3Model if setup["Version"] == 3 else fmi2.FMU2Model)
        self.next_event = math.inf

    def reset(self, values: Sequence[float]) -> None:
        super().reset(values)
        self.settle()
        self.solver = self.new_solver()

    def new_solver(self) -> Any:
        # Co-simulation must work where FMPy has no SUNDIALS.
        base = importlib.import_module("fmpy.sundials").CVodeSolver

        def reporting(callback: Any, status: int) -> Any:
            """ctypes would drop an exception, and CVode go on with old values."""

            def call(*arguments: Any) -> Any:
                try:
                    return callback(*arguments)
                except fmi1.FMICallException:
                    return status

            return call

        fmu, setup = self.fmu, self.setup
        # After a failed derivative, CVode tries a shorter step.
        solver = type("Solver", (base,), {"f": reporting(base.f, 1), "g": reporting(base.g, -1)})
        return solver(
            nx=setup["States"], nz=setup["Indicators"], get_x=fmu.getContinuousStates, set_x=fmu.setContinuousStates,
            get_dx=fmu.getContinuousStateDerivatives if self.third else fmu.getDerivatives, get_z=fmu.getEventIndicators,
            get_nominals=fmu.getNominalsOfContinuousStates, set_time=fmu.setTime, input=SimpleNamespace(apply=lambda _: None),
            startTime=self.time(), maxStep=self.interval, relativeTolerance=setup["Tolerance"] or 1e-6, maxNumSteps=100_000 + self.substeps,
        )  # fmt: skip

    def settle(self) -> None:
        """Leaves event mode, once the discrete states are at rest."""
        update = self.fmu.updateDiscreteStates if self.third else self.fmu.newDiscreteStates
        for _ in range(MOST_EVENTS):
            again, self.ended, _, _, timed, when = update()
            self.next_event = when if timed else math.inf
            if self.ended:
                return
            if not again:
                self.fmu.enterContinuousTimeMode()
                return
        raise RuntimeError("the FMU's discrete states do not come to rest")

    def event(self, now: float, values: Sequence[float] | None = None) -> None:
        self.fmu.enterEventMode()
        if values:
            self.inputs.write(values)
        self.settle()
        if not self.ended:
            self.solver.reset(now)

    def step(self, values: Sequence[float]) -> None:
        now = self.time()
        self.taken += self.substeps
        end = self.time()
        if not self.ended:
            self.event(now, values)
        for _ in range(MOST_EVENTS):
            if self.ended or now >= end:
                return
            target, crossed = min(end, self.next_event), False
            if target - now > 1e-13 * max(abs(now), self.interval):  # CVode refuses a step that rounding would swallow.
                crossed, _, now = self.solver.step(now, target)
            else:
                now = max(now, target)
            self.fmu.setTime(now)
            wanted, self.ended = self.fmu.completedIntegratorStep()
            if not self.ended and (crossed or wanted or now >= self.next_event):
                self.event(now)
        raise RuntimeError(f"the FMU has had {MOST_EVENTS} events in one step, at {now} s")


def peak_bytes() -> int:
    """The most memory that the process has held, or 0 where Python does not say."""
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def send(message: bytes) -> None:
    REPLIES.write(message)
    REPLIES.flush()


def serve(plant: Plant) -> None:
    """A reply has the outputs, whether the FMU has ended the simulation, and the peak memory."""
    head = struct.Struct("IIIx")
    while start := REQUESTS.read(head.size):
        letter, _, count = head.unpack(start)
        values = struct.unpack(f"{count}d", REQUESTS.read(8 * count))
        try:
            (plant.reset if letter == RESET else plant.step)(values)
            numbers = [*plant.outputs.read(), plant.ended, peak_bytes()]
        except Exception as error:  # noqa: BLE001 - FMPy raises Exception itself
            text = f"at {plant.time():g} s: {error}".encode(errors="replace")
            send(struct.pack("q", -len(text)) + text)
        else:
            send(struct.pack(f"q{len(numbers)}d", 8 * len(numbers), *numbers))
    plant.free()


def main() -> None:
    """Without a setup, it only describes FMPy."""
    setup = json.loads(REQUESTS.readline())
    try:
        plant = setup and (ModelExchange if setup["Exchange"] else CoSimulation)(setup)
    except Exception as error:  # noqa: BLE001 - FMPy raises Exception itself
        send(json.dumps({"Error": str(error).replace(setup["Folder"] + os.sep, "")}).encode() + b"\n")
        return
    send(json.dumps({"Version": fmpy.__version__, "Platforms": {2: fmpy.platform, 3: fmpy.platform_tuple}}).encode() + b"\n")
    if plant:
        serve(plant)
    os._exit(0)  # A library's own clean-up may crash or hang.


if __name__ == "__main__":
    main()
