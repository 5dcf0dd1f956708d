package cli

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// columnOf returns the numbers in a column of some CSV.
func columnOf(t *testing.T, text, name string) (numbers []float64) {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for i, header := range rows[0] {
		for _, row := range rows[1:] {
			if x, err := strconv.ParseFloat(row[i], 64); header == name && err == nil {
				numbers = append(numbers, x)
			}
		}
	}
	if numbers == nil {
		t.Fatalf("no numbers under %q in %q", name, rows[0])
	}
	return numbers
}

func sum(numbers []float64) (total float64) {
	for _, x := range numbers {
		total += x
	}
	return total
}

func TestVerdictAndTheDataBehindIt(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	run := func(name, heldOut string) (s summary) {
		u.decode(&s, "run", "cartpole-swingup", "--name", name, "--algorithm", "mbeann", "--trials", "1", "--evaluations", "100",
			"--set", "population=10", "--target", "1e6", "--held-out", heldOut)
		return s
	}
	few, many := run("few", "4"), run("many", "9")
	v := many.Verdict
	if *v.Solved || v.HeldOut.Episodes != 9 || len(v.Rivals) != 2 || !strings.HasSuffix(many.Next, "resume many --evaluations 200") {
		t.Errorf("the verdict is %+v, and next comes %q", v, many.Next)
	}

	u.fails(2, "can only rise", "resume", "few", "--held-out", "3")
	if printed := u.ok("resume", "few", "--held-out", "9"); few.Digest == many.Digest || !strings.Contains(printed, string(many.Digest)) ||
		!strings.Contains(printed, "Not solved") {
		t.Errorf("more held-out episodes do not end as a run with them does, at %s:\n%s", many.Digest, printed)
	}
	u.ok("audit", "few", "--replay", "all")

	u.ok("export", "few", "--out", "few.json")
	scores := u.ok("evaluate", "few.json", "cartpole-swingup", "--episodes", "9", "--trace", "steps.csv", "--format", "csv")
	steps, _ := os.ReadFile(filepath.Join(u.dir, "steps.csv"))
	results := u.ok("results", "few", "--format", "csv")
	if mean := sum(columnOf(t, string(steps), "reward")) / 9; math.Abs(mean-*v.HeldOut.Value) > 1e-9 ||
		columnOf(t, scores, "ci95_low")[0] != columnOf(t, results, "held_out_low")[0] {
		t.Errorf("the trace's mean is %v, and the tables are\n%s%s", mean, scores, results)
	}

	log := u.ok("results", "few", "--evaluations-log", "--format", "csv")
	if got := columnOf(t, log, "steps"); len(got) != 100 || sum(got) != columnOf(t, results, "steps")[0] {
		t.Errorf("the log has %d evaluations with %v steps, and the results are\n%s", len(got), sum(got), results)
	}
	curve := columnOf(t, u.ok("results", "few", "--held-out-curve", "--format", "csv"), "held_out")
	then := columnOf(t, u.ok("results", "few", "--at-evaluations", "50", "--format", "csv"), "held_out")
	if len(curve) != 10 || curve[4] != then[0] || curve[9] != *v.HeldOut.Value {
		t.Errorf("the held-out curve is %v, and half way the score was %v", curve, then)
	}
}

func TestAUselessControllerIsNotHandedOver(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	args := []string{"run", "cartpole-swingup", "--name", "b", "--algorithm", "sa-dneat", "--trials", "1", "--evaluations", "1", "--held-out", "3"}
	u.fails(2, "too small", args...)
	var s summary
	if u.decode(&s, append(args, "--set", "strict=false")...); !s.Verdict.Useless || !strings.Contains(s.Next, "resume") {
		t.Errorf("the verdict is %+v, and next comes %q", s.Verdict, s.Next)
	}
	u.fails(1, "no links", "export", "b")
	u.ok("export", "b", "--force")
}
