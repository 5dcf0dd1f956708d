package fmu

import (
	"errors"
	"fmt"
	"math"
	"os"
	"sort"

	"github.com/evolane/evolane/envs/historian"
)

// curve is a column of a series, without its missing values. Times count from the file's first row.
type curve struct{ times, values []float64 }

// read returns the columns, and the seconds that the file spans. Rows without times are a step apart.
func (s Series) read(path string, step float64) (curves []curve, span float64, err error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, 0, errors.New("it is no file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	table, err := historian.Read(file, s.Columns, s.Format)
	if err != nil {
		return nil, 0, err
	}
	curves = make([]curve, len(table.Columns))
	for row, line := range table.Lines {
		time := float64(row) * step
		if table.Times != nil {
			time = table.Times[row] - table.Times[0]
		}
		if time < span {
			return nil, 0, fmt.Errorf("line %d: the time goes back", line)
		}
		span = time
		for i, column := range table.Columns {
			if c := &curves[i]; !math.IsNaN(column[row]) {
				c.times, c.values = append(c.times, time), append(c.values, column[row])
			}
		}
	}
	return curves, span, nil
}

// at returns the value at a time. Of two rows with one time, the second counts from then on.
func (c curve) at(time float64, hold bool) float64 {
	next := sort.Search(len(c.times), func(i int) bool { return c.times[i] > time })
	if next == 0 || next == len(c.times) || hold {
		return c.values[max(0, next-1)]
	}
	share := (time - c.times[next-1]) / (c.times[next] - c.times[next-1])
	return math.FMA(share, c.values[next]-c.values[next-1], c.values[next-1])
}
