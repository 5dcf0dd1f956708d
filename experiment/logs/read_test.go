package logs

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// counting returns rows at some times, in which y and u count the seconds.
func counting(from, to, interval int) (rows string) {
	for s := from; s <= to; s += interval {
		rows += fmt.Sprintf("%d,%d,%d\n", s, s, s)
	}
	return rows
}

func readRows(t *testing.T, step float64, rows string) (*recording, error) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "a.csv"), []byte("time,y,u\n"+rows), 0o600); err != nil {
		t.Fatal(err)
	}
	return Source{Files: []string{"a.csv"}, Step: step}.read(folder, append(unbounded([]string{"y"}), column{"u", 0, 5000}), 1)
}

func TestAGapEndsASegment(t *testing.T) {
	first, second := counting(0, 300, 10), counting(320, 600, 10)
	for between, want := range map[string][]int{
		"310,310,310\n": {60}, "313,310,310\n": {60}, "310,310,310\n310,310,310\n": {60},
		"": {30, 28}, "310,Bad,310\n": {30, 28}, "310,310,\n": {30, 28}, ",,\n": {30, 28}, "302,310,310\n": {30, 28},
	} {
		r, err := readRows(t, 0, first+between+second+counting(700, 750, 10))
		if err != nil {
			t.Fatal(err)
		}
		var got []int
		for _, s := range r.segments {
			got = append(got, len(s)-1)
		}
		if !slices.Equal(got, want) || r.seconds != 10 {
			t.Errorf("with %q the segments have %v steps of %g s", between, got, r.seconds)
		}
	}
}

func TestALongerStepTakesTheMeanAction(t *testing.T) {
	r, err := readRows(t, 30, counting(0, 700, 10))
	if err != nil || len(r.segments[0]) != 24 || !slices.Equal(r.segments[0][1], []float64{30, 40}) {
		t.Fatal(r, err)
	}
}

func TestOddRowsAreRefusedByTheirLine(t *testing.T) {
	rows, patchy := counting(0, 400, 10), ""
	for s := 410; s < 4000; s += 100 {
		patchy += counting(s, s+80, 10)
	}
	for _, c := range []struct {
		step       float64
		rows, want string
	}{
		{0, rows + "410,-9999,410\n", "line 43: y is -9999, and mostly from"},
		{0, rows + "410,410,6000\n", "line 43: u is 6000, and the action runs from 0 to 5000"},
		{0, rows + patchy, "as in line 61"},
		{0, strings.Repeat("0,1,1\n0,2,2\n", 3), "line 4 has the time of line 3"},
		{25, rows, "its rows are 10 s apart, and a step of 25 s is no multiple"},
		{0, counting(0, 50, 10), "too short"},
	} {
		if _, err := readRows(t, c.step, c.rows); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v, and not %s", err, c.want)
		}
	}
}

func TestLongLogsAreSampledEvenlyUpToTheirEnd(t *testing.T) {
	r, err := readRows(t, 0, counting(0, 4000, 1))
	if err != nil {
		t.Fatal(err)
	}
	var starts []float64
	for _, g := range r.games(func(steps int) int { return steps / 200 }, 800) {
		starts = append(starts, g[0][0])
	}
	if !slices.Equal(starts, []float64{800, 1800, 2800, 3800}) {
		t.Error(starts)
	}
}
