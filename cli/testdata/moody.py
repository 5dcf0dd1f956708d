"""A slow whole-episode simulator that logs what it answers, and waits while a file named hold exists."""

import json
import os
import random
import sys
import time

for line in sys.stdin:
    request = json.loads(line)
    if request["request"] == "describe":
        arguments = request["arguments"]
        software = {"gears": os.environ.get("GEARS", "1")}
        reply = {"protocol": 1, "mode": "episode", "observations": 2, "actions": {"low": [0], "high": [1]}, "software": software}
    else:
        weight = request["network"]["links"][0]["weight"]
        if weight > arguments.get("breaks_above", 99):
            raise RuntimeError("the gearbox broke")
        time.sleep(arguments.get("seconds", 0))
        while os.path.exists("hold"):
            time.sleep(0.05)
        reply = {"fitness": weight + random.random() * arguments.get("noise", 0), "steps": 1}
        with open("answers.log", "a") as log:
            print(request["seed"], reply["fitness"], file=log)
    print(json.dumps(reply), flush=True)
