package logs

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/evolane/evolane/envs/historian"
)

const (
	// A segment with fewer steps than shortest shows nothing of a plant's lag.
	shortest = 20
	// A value is wild if it lies so many times further from the bulk of its column than that is wide.
	wild = 20
)

// Source says where logs are, and how to read them.
type Source struct {
	Files []string `json:"files" help:"CSV files, the oldest first, in which a row's action is the one applied after its observation"`
	Step  float64  `json:"step,omitempty" help:"seconds for which an action is held; by default the usual time between rows"`
	historian.Format
}

// segment is a run of rows without a gap, one for each step and one after the last. A row has the observation, then the action.
type segment [][]float64

// recording is what some files hold.
type recording struct {
	segments []segment
	// rows counts those of the files, and seconds is the time between a segment's.
	rows    int
	seconds float64
	// hashes has the SHA-256 of each file.
	hashes []string
}

// column is one to read. Low and high are an action's bounds, and else infinite.
type column struct {
	name      string
	low, high float64
}

func unbounded(names []string) (columns []column) {
	for _, name := range names {
		columns = append(columns, column{name, math.Inf(-1), math.Inf(1)})
	}
	return columns
}

// read finds files from a folder. So many of the columns are observations.
func (s Source) read(folder string, columns []column, observations int) (*recording, error) {
	switch {
	case len(s.Files) == 0:
		return nil, errors.New("name the CSV files under files, as in [week.csv]")
	case !(s.Step >= 0):
		return nil, fmt.Errorf("step must be above 0, not %g", s.Step)
	}
	r := &recording{seconds: s.Step}
	for _, file := range s.Files {
		path := filepath.FromSlash(file)
		if !filepath.IsAbs(path) {
			path = filepath.Join(folder, path)
		}
		table, hash, err := readTable(path, columns, s.Format)
		if err != nil {
			return nil, err
		}
		if same := slices.Index(r.hashes, hash); same >= 0 {
			return nil, fmt.Errorf("%s is the same as %s", file, s.Files[same])
		}
		r.rows, r.hashes = r.rows+len(table.Lines), append(r.hashes, hash)
		if err := r.add(table, observations); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if r.rows*(len(columns)+1) > historian.MaxValues {
			return nil, fmt.Errorf("with %s the files pass the limit of %d values", file, historian.MaxValues)
		}
	}
	if r.seconds = cmp.Or(r.seconds, 1); r.segments == nil {
		return nil, fmt.Errorf("the logs are too short: they have no %d steps in a row", shortest)
	}
	return r, nil
}

func readTable(path string, columns []column, format historian.Format) (table *historian.Table, hash string, err error) {
	// Opening a pipe or a device could wait for ever.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, "", fmt.Errorf("%s is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, "", err
	}
	defer file.Close()
	var names []string
	for _, c := range columns {
		names = append(names, c.name)
	}
	sum := sha256.New()
	table, err = historian.Read(io.TeeReader(file, sum), names, format)
	for i := 0; i < len(columns) && err == nil; i++ {
		err = columns[i].check(table.Columns[i], table.Lines)
	}
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", path, err)
	}
	return table, hex.EncodeToString(sum.Sum(nil)), nil
}

// check refuses a value that can hardly be a measurement, and an action beyond its bounds by more than rounding.
func (c column) check(values []float64, lines []int32) error {
	sorted := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	slices.Sort(sorted)
	low, high, slack := sorted[len(sorted)/20], sorted[len(sorted)-1-len(sorted)/20], (c.high-c.low)/100
	reach := float64(wild * max(high-low, math.Abs(low), math.Abs(high)))
	for row, x := range values {
		switch {
		case x < c.low-slack || x > c.high+slack:
			return fmt.Errorf("line %d: %s is %g, and the action runs from %g to %g", lines[row], c.name, x, c.low, c.high)
		case math.IsInf(slack, 0) && low < high && (x < low-reach || x > high+reach):
			return fmt.Errorf("line %d: %s is %g, and mostly from %g to %g: if that is no measurement, list it under missing", lines[row], c.name, x, low, high)
		}
	}
	return nil
}

// usualInterval returns the median time between a table's rows.
func usualInterval(t *historian.Table) (float64, error) {
	var intervals []float64
	repeats := 0
	for row := 1; row < len(t.Times); row++ {
		if passed := t.Times[row] - t.Times[row-1]; passed > 0 {
			intervals = append(intervals, passed)
		} else if passed == 0 && !sameValues(t, row) {
			if repeats++; repeats > len(t.Times)/4 {
				return 0, fmt.Errorf("line %d has the time of line %d, as many rows do: save the times with their seconds", t.Lines[row], t.Lines[row-1])
			}
		}
	}
	if intervals == nil {
		return 0, fmt.Errorf("the time does not advance after line %d", t.Lines[0])
	}
	slices.Sort(intervals)
	return intervals[len(intervals)/2], nil
}

func sameValues(t *historian.Table, row int) bool {
	return !slices.ContainsFunc(t.Columns, func(c []float64) bool { return cmp.Compare(c[row], c[row-1]) != 0 })
}

// add cuts a table into segments. A step takes as many rows as fit into it, and the mean of their actions.
func (r *recording) add(t *historian.Table, observations int) error {
	each, interval := 1, 0.0
	if t.Times != nil {
		var err error
		if interval, err = usualInterval(t); err != nil {
			return err
		}
		r.seconds = cmp.Or(r.seconds, interval)
		if each = int(math.Round(min(r.seconds/interval, math.MaxInt32))); math.Abs(float64(float64(each)*interval)-r.seconds) > r.seconds/20 {
			return fmt.Errorf("its rows are %g s apart, and a step of %g s is no multiple of that", interval, r.seconds)
		}
	}
	var run []int
	used, firstBreak := 0, 0
	end := func(row int) {
		if steps := (len(run) - 1) / each; steps >= shortest {
			r.segments, used = append(r.segments, segmentOf(t, run[:steps*each+1], each, observations)), used+len(run)
		} else if firstBreak == 0 && row < len(t.Lines) {
			firstBreak = int(t.Lines[row])
		}
		run = run[:0]
	}
	for row := range t.Lines {
		if t.Times != nil && row > 0 {
			passed := t.Times[row] - t.Times[row-1]
			if passed == 0 && sameValues(t, row) {
				continue
			} else if math.Abs(passed-interval) >= interval/2 {
				end(row)
			}
		}
		if slices.ContainsFunc(t.Columns, func(c []float64) bool { return math.IsNaN(c[row]) }) {
			end(row)
		} else {
			run = append(run, row)
		}
	}
	if end(len(t.Lines)); used < len(t.Lines)/4 && firstBreak > 0 {
		return fmt.Errorf("only %d of its %d rows lie in runs of %d steps or more, for gaps and missing values as in line %d: export every column at even times",
			used, len(t.Lines), shortest, firstBreak)
	}
	return nil
}

func segmentOf(t *historian.Table, rows []int, each, observations int) (s segment) {
	for some := range slices.Chunk(rows, each) {
		values := make([]float64, len(t.Columns))
		for i, c := range t.Columns {
			if values[i] = c[some[0]]; i >= observations {
				for _, row := range some[1:] {
					values[i] += (c[row] - c[some[0]]) / float64(len(some))
				}
			}
		}
		s = append(s, values)
	}
	return s
}

// games cuts each segment into a number of parts that depends on its steps, and takes an even
// sample of those with about so many steps in all, if there are more.
func (r *recording) games(partsOf func(steps int) int, most int) (games []segment) {
	var all []segment
	for _, s := range r.segments {
		total := len(s) - 1
		for parts, i := partsOf(total), 0; i < parts; i++ {
			all = append(all, s[i*total/parts:(i+1)*total/parts+1])
		}
	}
	kept := len(all)
	if total := steps(all); total > most {
		kept = max(kept*most/total, 1)
	}
	for i := range kept {
		games = append(games, all[(i+1)*len(all)/kept-1])
	}
	return games
}

func steps(games []segment) (sum int) {
	for _, g := range games {
		sum += len(g) - 1
	}
	return sum
}
