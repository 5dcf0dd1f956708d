package historian

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

var names = []string{"temperature", "power"}

func read(text string, format Format) (string, error) {
	t, err := Read(strings.NewReader(text), names, format)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(t.Times, t.Columns), nil
}

func TestFilesAsTheyAreSavedGiveTheSameTable(t *testing.T) {
	const clean = "time,temperature,power\n2026-03-01 23:59:00,20.5,1200\n2026-03-02 00:00:00,-1.25,950\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	for name, text := range map[string]string{
		"clean":           clean,
		"windows":         "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"old mac":         strings.ReplaceAll(clean, "\n", "\r"),
		"unicode text":    wide,
		"title and units": "Boiler 2, \"week 9\n\nsep=;\nZeit;Temperature;POWER\n;\xb0C;1/min\n01.03.2026 23:59;20,5;1.200\n02.03.2026 00:00;-1,25;950\n",
		"american":        "Date,Time,Temperature (°C),Power [W]\n3/1/26,11:59:00 PM,20.5,\"1,200\"\n3/2/26,12:00:00 AM,−1.25,950\n",
		"month names":     "stamp|power|temperature\n01-Mar-26 23:59:00|1 200|2.05E+01\n02-MAR-26 00:00:00|+950|-1.25\n",
		"zones":           "timestamp,temperature,power\n2026-03-02T00:59:00.000+01:00,20.5,1200\n2026-03-02T00:00:00Z,-1.25,950\n",
		"no dates":        "time, temperature, power,\n23:59, 20.5, 1200,\n0:00, -1.25, 950,\n",
		"seconds":         "time (s),temperature,power,note\n0,20.5,1200,\"two\nlines\"\n60,-1.25,950\n",
		"minutes":         "Time [min],temperature,power\n0,20.5,1200\n1,-1.25,950\n",
		"newest first":    "time,temperature,power\n2026-03-02 00:00,-1.25,950\n2026-03-01 23:59,20.5,1200\n",
		"pages":           strings.Replace(clean, "1200\n", "1200\n,,\n# 1,2,3\ntime,temperature,power\n", 1) + "Total,19.25,2150\n2 rows exported\n",
	} {
		if got, err := read(text, Format{}); err != nil || got != "[0 60] [[20.5 -1.25] [1200 950]]" {
			t.Errorf("%s: %s, %v", name, got, err)
		}
	}
}

func TestWordsAndNamedNumbersAreMissing(t *testing.T) {
	got, err := read("temperature,power\n1,Bad\nI/O Timeout,#DIV/0!\n-9999,2\n3,\n", Format{Missing: []float64{-9999}})
	if err != nil || got != "[] [[1 NaN NaN 3] [NaN NaN 2 NaN]]" {
		t.Error(got, err)
	}
}

func TestClocksMayBePutBackOnce(t *testing.T) {
	const text = "time,temperature,power\n2026-10-25 02:00,1,1\n2026-10-25 02:30,1,1\n2026-10-25 02:00,1,1\n2026-10-25 02:30,1,1\n2026-10-25 03:00,1,1\n"
	if got, err := read(text, Format{}); err != nil || !strings.HasPrefix(got, "[0 1800 0 1800 3600]") {
		t.Error(got, err)
	}
	if _, err := read(text+"2026-10-25 02:45,1,1\n", Format{}); err == nil || !strings.Contains(err.Error(), "line 7: its time is earlier") {
		t.Error(err)
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                                     "no rows",
		"PK\x03\x04":                                           "save it as CSV",
		"Week 9\ntemperatur,power\n1,2\n":                      `line 2 has the columns ["temperatur" "power"], and none is called "temperature"; did you mean`,
		"temperature,power,Power (W)\n":                        "no row below the header in line 1",
		"temperature,power,power\n1,2,3\n":                     "line 1: the columns 2 and 3 are both",
		"temperature,power\n1,2\n20,5,3\n":                     "line 3: it has 3 cells",
		"temperature,power\n1,2\n20\n":                         "line 3: it has 1 cells",
		"temperature,power\n1,2\n2O,3\n":                       `line 3: "2O" in the column "temperature" is not a number`,
		"temperature,power\n1,2\n1e999,3\n":                    `line 3: "1e999"`,
		"temperature,power\n1,2\n\"3,4\n5,6\n":                 "line 3: extraneous or missing",
		"temperature;power\n1;2\n3;1,200\n":                    `line 3: "1,200" may have three decimals`,
		"temperature;power\n1,5;2\n2.5;3\n":                    `line 3: "2.5" has another decimal mark than "1,5" in line 2`,
		"temperature,power\n3,4\n５,6\n":                        `line 3: "５"`,
		"time,temperature,power\n46082.25,1,1\n46082.26,1,1\n": "line 2: the time 46082.25 may be a spreadsheet's count of days",
		"temperature,power\n1,On\n2,Off\n":                     `the column "power" has no number`,
		"time,temperature,power\n1,1,1\n2h,1,1":                `line 3: "2h" is not a time`,
		"t,temperature,power\n13/1/26,1,1\n1/14/26,1,1":        `line 3: "1/14/26" has its day and month in another order`,
	} {
		if _, err := read(text, Format{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, and not %s", text, err, want)
		}
	}
}

func TestTheDecimalMarkCanBeGiven(t *testing.T) {
	for decimal, want := range map[string]string{"comma": "[] [[1.2] [3400]]", "point": "[] [[1200] [3.4]]"} {
		if got, err := read("temperature;power\n1,200;3.400\n", Format{Decimal: decimal}); err != nil || got != want {
			t.Error(decimal, got, err)
		}
	}
}

// Packages time and strconv write what is read back.
func TestAnyValuesAndTimesComeBack(t *testing.T) {
	layouts := []string{time.RFC3339, time.DateTime, time.RFC1123, "02.01.2006 15:04:05", "1/2/2006 3:04:05 PM", "2/1/06 15:04:05", "02-Jan-06 15:04:05.000", "January 2, 2006 15:04:05"}
	rapid.Check(t, func(t *rapid.T) {
		layout, mark := rapid.SampledFrom(layouts).Draw(t, "layout"), rapid.SampledFrom([]string{".", ","}).Draw(t, "mark")
		start, step := time.Unix(rapid.Int64Range(1e9, 2e9).Draw(t, "start"), 0).UTC(), rapid.IntRange(1, day/2).Draw(t, "step")
		values, text := rapid.SliceOfN(rapid.Float64(), 1, 30).Draw(t, "values"), "when;temperature;power\n"
		var times []float64
		for i, x := range values {
			times = append(times, float64(i*step))
			text += start.Add(time.Duration(i*step)*time.Second).Format(layout) + strings.ReplaceAll(";0.5;"+strconv.FormatFloat(x, 'g', -1, 64), ".", mark) + "\n"
		}
		table, err := Read(strings.NewReader(text), names, Format{})
		if err != nil || !slices.Equal(table.Columns[1], values) || !slices.Equal(table.Times, times) {
			t.Fatalf("%s gave %v, %v", text, table, err)
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add("Title\ntime;temperature;power\n;K;W\n01.03.2026 23:59;20,5;1.200\n02.03.2026 00:00;Bad;1 950\n")
	f.Add("Date,Time,temperature,power\r\n1-Mar-26,11:59:00 PM +01:00,\"1,200.5\",−2e3\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		table, err := Read(strings.NewReader(text), names, Format{})
		if err != nil {
			return
		}
		rows := len(table.Lines)
		for _, column := range table.Columns {
			if len(column) != rows || slices.ContainsFunc(column, func(x float64) bool { return math.IsInf(x, 0) }) {
				t.Fatal(table)
			}
		}
		if table.Times != nil && len(table.Times) != rows || slices.ContainsFunc(table.Times, math.IsNaN) {
			t.Fatal(table)
		}
	})
}
