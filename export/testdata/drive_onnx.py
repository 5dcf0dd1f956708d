"""Reads lines of a reset flag, an observation and any legal flags, and prints each action and its count of bad inputs."""

import sys

import numpy as np
import onnx
import onnxruntime

onnx.checker.check_model("policy.onnx", full_check=True)
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
session = onnxruntime.InferenceSession("policy.onnx", options)
widths = {tensor.name: tensor.shape[1] for tensor in session.get_inputs()}
types = {tensor.name: np.float32 if tensor.type == "tensor(float)" else np.float64 for tensor in session.get_inputs()}
for line in sys.stdin:
    reset, *numbers = map(float, line.split())
    batch = np.array([numbers, numbers], types["observation"])
    if reset:
        state = np.zeros((2, widths["state"]), types["state"])
    inputs = {"observation": batch[:, : widths["observation"]], "state": state}
    if "legal" in widths:
        inputs["legal"] = batch[:, widths["observation"] :] != 0
    action, state = session.run(["action", "next_state"], inputs)
    print(*action[1].tolist(), state[1, -1])
