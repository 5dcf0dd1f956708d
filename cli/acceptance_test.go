//go:build integration

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestIntegrationAThermostatIsTrainedOnRangesAndTestedOnAGrid(t *testing.T) {
	t.Parallel()
	u := newUser(t, "EVOLANE_ALLOW_COMMAND=true", "EVOLANE_WORKERS=1")
	u.copyIn("../examples/process")
	u.ok("run", "process/thermostat.yaml", "--name", "room", "--algorithm", "sa-dneat", "--steps", "1500", "--set", "episode_budget=0", "--set", "held_out=8",
		"--set", "options.parameters.COMFORT=uniform(285, 300)")
	trained := u.trained("room")
	if low, high := trained.Low[1], trained.High[1]; low < 275 || low > 289 || high < 297 || high > 310 || trained.Accepted().Holds(0, 0) {
		t.Errorf("the set points were drawn from 282.5 to 302.5 K, and the ranges are %+v", trained)
	}
	u.ok("audit", "room", "--replay", "all")

	var rows []sweptRow
	u.decode(&rows, "evaluate", "room", "--sweep", "options.parameters.COMFORT=uniform(290, 295),400", "--episodes", "2", "--report", "test")
	if len(rows) != 4 || rows[1].Controller != "baseline" || rows[0].BadInputs != 0 || rows[2].BadInputs != 2 || rows[0].Seed >= 1<<31 {
		t.Errorf("%+v", rows)
	}
	u.ok("report", "room", "--out", "report")
	for _, pattern := range []string{"test/trace-worst-score*-info-temperature.csv", "report/trace-info-temperature.csv"} {
		var drawn []byte
		if files, _ := filepath.Glob(filepath.Join(u.dir, pattern)); len(files) == 1 {
			drawn, _ = os.ReadFile(files[0])
		}
		for _, series := range []string{"set point", "controller", "baseline"} {
			if !strings.Contains(string(drawn), "\n"+series+",150,") {
				t.Errorf("%s lacks the %s", pattern, series)
			}
		}
	}
	u.fails(2, `did you mean "CAPACITY"`, "evaluate", "room", "--sweep", "options.parameters.CAPACTY=1,2")
}
