//go:build integration && linux

package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/internal/servertest"
)

func TestIntegrationFromAnFMUToC(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.copyIn("../examples/fmu")
	model := filepath.Join(u.dir, "fmu", "Tank.fmu")
	check(t, os.RemoveAll(model))
	content, err := os.ReadFile(os.Getenv("TANK_FMU"))
	if err != nil {
		t.Fatalf("TANK_FMU must name the FMU of examples/fmu, which .ci/tools.sh builds: %v", err)
	}
	check(t, os.WriteFile(model, content, 0o600))

	u.writeAll(map[string]string{"draft.yaml": strings.NewReplacer("  step:", "  step: 10", "  reward:", "  reward: -sensr").Replace(u.ok("init", "fmu/Tank.fmu"))})
	u.fails(2, "pass --allow-command", "run", "draft.yaml")
	u = u.with("EVOLANE_ALLOW_COMMAND=true")
	u.fails(2, `"options.reward": in `+"`sensr`"+`: unknown name "sensr"; did you mean "sensor"?`, "run", "draft.yaml")

	run := []string{"run", "fmu/tank.yaml", "--set", "learner.effort=0.02", "--set", "held_out=3", "--workers", "1"}
	u.expect(u.start(slices.Concat(run, []string{"--name", "resumed", "--evaluations", "4"})...), 0, "internal step was shortened")
	u.ok("resume", "resumed", "--evaluations", "6")
	member := u.with("EVOLANE_TEMPORAL=" + servertest.Temporal(t).Address)
	member.ok(slices.Concat(run, []string{"--name", "shared", "--evaluations", "6", "--detach"})...)
	member.worker().awaitDigest("shared", u.digest("resumed"))

	u.ok("export", "resumed", "--out", "heater.c", "--prefix", "heater", "--force")
	u.writeAll(map[string]string{"main.c": `#include "heater.c"
int main(void) {
    heater controller;
    double cold[HEATER_OBSERVATIONS], hot[HEATER_OBSERVATIONS], heating[HEATER_ACTIONS], waiting[HEATER_ACTIONS];
    cold[HEATER_IN_SENSOR] = hot[HEATER_IN_WANTED] = 308;
    cold[HEATER_IN_WANTED] = hot[HEATER_IN_SENSOR] = 325;
    heater_reset(&controller);
    int bad = heater_act(&controller, cold, heating);
    heater_reset(&controller);
    bad += heater_act(&controller, hot, waiting);
    return bad || !(heating[HEATER_OUT_POWER] > waiting[HEATER_OUT_POWER] + 5000);
}
`})
	u.expect(u.startProgram("", "gcc", "-Wall", "-Werror", "-o", "heater", "main.c", "-lm"), 0)
	u.expect(u.startProgram("", filepath.Join(u.dir, "heater")), 0)

	check(t, os.Remove(model))
	u.ok("audit", "resumed", "--replay", "all", "--stored-files")
}
