package cli

import (
	"strings"
	"testing"
)

func TestAViolationIsToldWhereverTheControllerIsShown(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.writeAll(map[string]string{
		"typo.yaml": "task: cartpole-swingup\nlimits: {pushes: 'acton[0] > 0'}\n",
		"cart.yaml": "task: cartpole-swingup\nalgorithm: cma-es\ntrials: 1\nevaluations: 40\nheld_out: 4\nlimits: {always: 'action[0] > -100'}\n",
	})
	u.fails(2, `setting "limits.pushes"`, "run", "typo.yaml")
	ran := u.expect(u.start("run", "cart.yaml", "--name", "cart"), 0)
	if verdict := ran.stdout.String() + ran.stderr.String(); !strings.Contains(verdict, "The controller passed a limit in 4 of 4 held-out episodes") {
		t.Error(verdict)
	}
	if scores := u.ok("evaluate", "cart", "--episodes", "7"); !strings.Contains(scores, `Of 7 episodes, it passed "always" in 7`) {
		t.Error(scores)
	}
	u.expect(u.start("export", "cart", "--out", "cart.py", "--force"), 0, "this controller passed a limit in 4 of 4 held-out episodes")
}
