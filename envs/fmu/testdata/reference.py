"""Prints what FMPy's own simulate_fmu makes of the runs on the standard input, which hold each input for a step."""

import functools
import json
import sys

import fmpy
import fmpy.simulation
import numpy as np

# The test's own FMU has only the functions that a simulation calls.
instantiate = fmpy.simulation.instantiate_fmu
fmpy.simulation.instantiate_fmu = functools.wraps(instantiate)(lambda *arguments: instantiate(*arguments[:11], False))

answer, sys.stdout = sys.stdout, sys.stderr  # FMPy prints its warnings.
traces = []
for run in json.load(sys.stdin):
    step, inputs = run["Step"], run["Inputs"]
    steps = len(next(iter(inputs.values())))
    signals = np.zeros(2 * steps, [("time", float)] + [(name, float) for name in inputs])
    signals["time"] = step * (np.arange(1, 2 * steps + 1) // 2)
    if run["Kind"] == "CoSimulation":  # At a jump, FMPy would give doStep the earlier value.
        signals["time"][1::2] -= run["InternalStep"] / 2
    for name, values in inputs.items():
        signals[name] = np.repeat(values, 2)
    result = fmpy.simulate_fmu(
        run["Model"], validate=False, fmi_type=run["Kind"], stop_time=step * steps, output_interval=run["InternalStep"],
        relative_tolerance=run["Tolerance"], start_values=run["Parameters"], input=signals, output=run["Outputs"],
    )
    ends = [np.flatnonzero(np.isclose(result["time"], step * (i + 1)))[0] for i in range(steps)]
    traces.append([[float(result[name][end]) for name in run["Outputs"]] for end in ends])
json.dump(traces, answer)
