package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/evolane/evolane/algorithms/control"
	"github.com/evolane/evolane/export"
)

// sweptRow is a part of a row of evaluate --sweep.
type sweptRow struct {
	Controller string
	Episodes   int
	BadInputs  int `json:"bad_inputs"`
	Mean       float64
	Worst      float64 `json:"worst_score"`
	Seed       uint64  `json:"seed_score"`
}

func (u *user) trained(args ...string) *control.Trained {
	u.t.Helper()
	c, err := export.Read([]byte(u.ok(append([]string{"export", "--force"}, args...)...)))
	if err != nil {
		u.t.Fatal(err)
	}
	return c.Trained
}

func TestASweepAgreesWithSingleEvaluations(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("run", "robot-light", "--name", "light", "--algorithm", "neat", "--trials", "1", "--evaluations", "20", "--set", "population=10", "--set", "held_out=10",
		"--set", "set_points={light.left: light.right}")
	var rows []sweptRow
	u.decode(&rows, "evaluate", "light", "--sweep", "options.obstacles=0,40", "--sweep", "options.collision=1,3", "--episodes", "5", "--report", "test")
	if len(rows) != 4 {
		t.Fatalf("%+v", rows)
	}
	point := []string{"light", "--set", "options.obstacles=40", "--set", "options.collision=3"}
	if got := u.evaluated(append(point, "--episodes", "5")...).Mean; got != rows[3].Mean || got == rows[0].Mean {
		t.Errorf("alone the last point has the mean %v, and the sweep %+v", got, rows)
	}
	if got := u.evaluated(append(point, "--episode-seed", fmt.Sprint(rows[3].Seed))...).Mean; got != rows[3].Worst {
		t.Errorf("its worst seed scores %v, want %v", got, rows[3].Worst)
	}
	for _, file := range []string{"index.html", "score.svg", "travel-left-wheel.pdf", "points.csv", "ranges.csv"} {
		if _, err := os.Stat(filepath.Join(u.dir, "test", file)); err != nil {
			t.Error(err)
		}
	}
	if u.trained("light", "--margin", "5").Margin != 5 || u.trained("light", "--margin", "off") != nil {
		t.Error("--margin does not reach the export")
	}
	u.fails(2, "at obstacles=2000", "evaluate", "light", "--sweep", "options.obstacles=0,2000")
	u.fails(2, "not of the task", "evaluate", "light", "--set", "population=3")
	u.fails(2, "--band", "evaluate", "light", "--band", "light.right=1")
	u.fails(2, "go with --set", "evaluate", "light", "--sweep", "options.beam=1", "--baseline")
}
