package settings

import (
	"strings"
	"testing"
)

func TestArgumentsArriveAsWrittenOrAreRefused(t *testing.T) {
	with := func(arguments string, set ...string) Input {
		return Input{TaskOrFile: save(t, t.TempDir(), "study.yaml", "task: toy:a\noptions.arguments: "+arguments), Set: set}
	}
	for written, want := range map[string]string{
		"{wind: no}":           `study.yaml:2: no could be a truth value or text: write false, or "no" in quotes`,
		"{a: [{b: On}]}":       `write true, or "On"`,
		"{gains: {1: 0.5}}":    "the key 1 would reach the simulator as text",
		"{gains: {0.5: 1}}":    "the key 0.5",
		"{gains: {true: 1}}":   "the key true",
		"{a: {<<: {null: 1}}}": "the key null",
	} {
		refused(t, with(written), want)
	}
	refused(t, with("{}", "options.arguments.wind=off"), "write false")

	e := mustLoad(t, with(`{wind: false, country: "NO", mode: !!str off, gains: {"1": 0.5}, no: none, most: -1e999, word: "1e999"}`))
	if want := `{"wind":false,"country":"NO","mode":"off","gains":{"1":0.5},"no":"none","most":-1e999,"word":"1e999"}`; !strings.Contains(string(e.Task.Options), want) {
		t.Errorf("got %s", e.Task.Options)
	}
	roundTrip(t, e)
}
