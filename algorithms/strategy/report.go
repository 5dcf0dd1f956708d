package strategy

import "github.com/evolane/evolane/algorithms/evolve"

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
