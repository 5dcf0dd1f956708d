//go:build integration

package process

import (
	"cmp"
	"os"
	"os/exec"
	"testing"
)

func TestIntegrationPlantsAreSoundAndPIDsAreTuned(t *testing.T) {
	const script = `
import gymnasium, numpy as np, pid, tune
from gymnasium.utils.env_checker import check_env

for name, plant in tune.NAMES.items():
    env, tuned = gymnasium.make(plant + "-v0"), getattr(pid, name)
    check_env(env.unwrapped)

    # The first column is the tuned controller. The others halve or double a loop's gain or integral time.
    constants = [c for loop in tuned.loops for c in tune.constants(loop)]
    size = len(constants)
    changes = np.log(2) * np.eye(size)[:, np.isin(constants, ["gain", "integral_time"])]
    scores = tune.play(name, tune.scaled(tuned, np.hstack([np.zeros((size, 1)), changes, -changes])), range(40)).scores
    assert scores.mean(axis=0)[0] > 1.01 * scores.mean(axis=0).max(), (name, scores.mean(axis=0))

    observation, _ = env.reset(seed=0)
    tuned.reset()
    score, ended = 0, False
    while not ended:
        observation, reward, tripped, ended, _ = env.step(tuned.act(observation))
        assert observation in env.observation_space and not tripped, (name, observation)
        score += reward
    assert np.isclose(score, scores[0, 0]), (name, "scores alone", score, "and beside others", scores[0, 0])

uncontrolled = tune.play("reactor", pid.Loops(pid.PID(0, 1, 0, 0, 1, 0.25, high=80)), range(20))
assert uncontrolled.trips.any() and uncontrolled.scores.max() < -1000, uncontrolled
`
	python := exec.Command(cmp.Or(os.Getenv("EVOLANE_PYTHON"), "python3"), "-B", "-W", "ignore", "-c", script)
	if printed, err := python.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
}
