package strategy

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/evolane/evolane/algorithms/evolve"
)

// Report is what a strategy says about its own work. No digest covers it, and all its numbers are finite.
type Report struct {
	// Figures become curves, such as a loss. Their names are lower-case words joined by underscores.
	Figures map[string]float64 `cbor:",omitempty"`
	// Notes and Plots are shown from a trial's last row that has any.
	Notes []string `cbor:",omitempty"`
	Plots []Plot   `cbor:",omitempty"`
}

// Plot is some series over the steps of an episode, on one axis.
type Plot struct {
	Title  string
	Series []evolve.Series
}

// Figure returns a figure, or nil if there is no report or it has no such figure.
func (r *Report) Figure(name string) *float64 {
	if r != nil {
		if value, found := r.Figures[name]; found {
			return &value
		}
	}
	return nil
}

var figureName = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)

// Check refuses a report that could not be stored, tabulated or drawn. It accepts nil.
func (r *Report) Check() error {
	if r == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(r.Figures)) {
		if !figureName.MatchString(name) {
			return fmt.Errorf("the figure's name %q is not lower-case words joined by underscores", name)
		}
		if value := r.Figures[name]; notFinite(value) {
			return fmt.Errorf("the figure %q is %v, and must be finite or left out", name, value)
		}
	}
	texts := slices.Clone(r.Notes)
	for _, plot := range r.Plots {
		texts = append(texts, plot.Title)
		for _, series := range plot.Series {
			texts = append(texts, series.Name)
			if i := slices.IndexFunc(series.Values, notFinite); i >= 0 {
				return fmt.Errorf("the series %q of the plot %q is %v at step %d, and must be finite", series.Name, plot.Title, series.Values[i], i+1)
			}
		}
	}
	for _, text := range texts {
		if text == "" || !utf8.ValidString(text) {
			return fmt.Errorf("a note, a plot's title or a series' name is %q, and must be text in UTF-8 that is not empty", text)
		}
	}
	return nil
}

func notFinite(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }
