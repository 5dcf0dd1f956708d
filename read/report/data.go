package report

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/report/chart"
	"github.com/evolane/evolane/read/report/motion"
)

func csvFile(name string, data table.Table) File {
	return File{name + ".csv", func() ([]byte, error) {
		var out bytes.Buffer
		err := data.Write(&out, table.CSV)
		return out.Bytes(), err
	}}
}

func columnOf(axis string) string { return strings.ReplaceAll(slug(axis), "-", "_") }

// seriesData has a row for each point. The thin lines of a series are numbered from 1.
func seriesData(axes chart.Axes, all []chart.Series) table.Table {
	data := table.Table{Columns: []string{"series", columnOf(axes.X), columnOf(axes.Y), "low", "high", "unfinished_line"}}
	for _, s := range all {
		for n, line := range append([]chart.Line{s.Line}, s.Unfinished...) {
			for i, x := range line.X {
				var low, high, number any
				if line.Low != nil {
					low, high = line.Low[i], line.High[i]
				}
				if n > 0 {
					number = n
				}
				data.Add(s.Label, exact(x), exact(line.Y[i]), low, high, number)
			}
		}
	}
	return data
}

func boxData(measure string, boxes []chart.Box) table.Table {
	data := table.Table{Columns: []string{"series", measure, "finished"}}
	for _, box := range boxes {
		for i, scores := range [][]float64{box.Scores, box.Unfinished} {
			for _, score := range scores {
				data.Add(box.Label, exact(score), i == 0)
			}
		}
	}
	return data
}

func timelineData(axis string, kinds []chart.Kind, tracks []chart.Track) table.Table {
	data := table.Table{Columns: []string{"trial", "phase", "from_" + columnOf(axis), "to_" + columnOf(axis)}}
	for _, track := range tracks {
		for _, span := range track.Spans {
			data.Add(track.Number, kinds[span.Kind].Label, exact(span.From), exact(span.To))
		}
	}
	return data
}

func networkData(g *genome.Genome) table.Table {
	data := table.Table{Columns: []string{"from", "to", "weight", "operon"}}
	for i, link := range g.Shape.Links {
		if !link.Disabled {
			data.Add(link.From, link.To, g.Weights()[i], link.Operon)
		}
	}
	return data
}

func gamesData(games []envs.Game) table.Table {
	data := table.Table{Columns: []string{"opponent", "moved_first", "moves", "outcome"}}
	for _, game := range games {
		data.Add(game.Opponent, game.First, strings.Trim(fmt.Sprint(game.Moves), "[]"), game.Outcome)
	}
	return data
}

func filmData(film *motion.Film) table.Table {
	data := table.Table{Columns: []string{"step", "reward"}}
	for i, reward := range film.Rewards {
		data.Add(i+1, reward)
	}
	return data
}
