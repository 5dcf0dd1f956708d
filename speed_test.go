package evolane

import (
	"fmt"
	"testing"
	"time"

	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
	_ "github.com/evolane/evolane/experiment/tasks" // Fills the catalogue.
	"github.com/evolane/evolane/internal/cputime"
)

// BenchmarkTrial runs whole trials at the presets. It reports the CPU time of a
// task step, and the speed of the last tenth of the evaluations against the first.
func BenchmarkTrial(b *testing.B) {
	for _, name := range []string{"cartpole-swingup", "halfcheetah-v4", "ant-v4"} {
		task, err := catalogue.OpenTask(b.Context(), experiment.TaskDefinition{Name: name}, catalogue.Access{})
		if err != nil {
			b.Fatal(err)
		}
		for _, algorithm := range []string{"mbeann", "neat"} {
			for _, population := range []int{0, 20, 5000} {
				b.Run(fmt.Sprintf("%s/%s/population=%d", name, algorithm, population), func(b *testing.B) {
					rows, times := []logbook.Row{{}}, []time.Duration{cputime.Used()}
					options := Options{Algorithm: algorithm, Population: population, Workers: 1, Seed: 11, Progress: func(row logbook.Row) {
						rows, times = append(rows, row), append(times, cputime.Used())
					}}
					if _, err := Evolve(b.Context(), task, options); err != nil {
						b.Fatal(err)
					}
					cost := func(from, to int) float64 {
						return float64(times[to]-times[from]) / float64(rows[to].Steps-rows[from].Steps)
					}
					last := len(rows) - 1
					tenth := max(1, last/10)
					b.ReportMetric(float64(times[last]-times[0]), "ns/op")
					b.ReportMetric(cost(0, last), "ns/step")
					b.ReportMetric(cost(0, tenth)/cost(last-tenth, last), "last/first")
					b.ReportMetric(rows[last].MeanLinks, "links")
				})
			}
		}
	}
}
