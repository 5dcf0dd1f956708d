package experiment_test

import (
	"encoding/json"
	"testing"

	"github.com/evolane/evolane/experiment"
)

const withFreeText = `{"task": {"name": "program", "options": {"command": ["sim", "-p", "a"], "directory": "/b", "baseline": "pid",
"arguments": {"z": 1e999, "db": {"hosts": ["c\"", 1.0, "d"]}}}}, "spec": {"software": {"sim": "'1'", "argument n": "3", "argument e": "'f'"}}}`

func TestOnlyFreeTextIsReplaced(t *testing.T) {
	const want = `{"task": {"name": "program", "options": {"command": ["sim", "options.command", "options.command"], "directory": "options.directory", "baseline": "pid",
"arguments": {"z": 1e999, "db": {"hosts": ["options.arguments.db.hosts", 1.0, "options.arguments.db.hosts"]}}}}, "spec": {"software": {"sim": "'1'", "argument n": "3", "argument e": "options.arguments.e"}}}`
	if got, err := experiment.ReplaceFreeText([]byte(withFreeText), func(key, _ string) string { return key }); string(got) != want || err != nil {
		t.Errorf("got %s and %v", got, err)
	}
}

// An archive keeps its batch's digest only if withholding a text changes nothing of what remains without it.
func FuzzWithholdingKeepsTheRest(f *testing.F) {
	f.Add([]byte(withFreeText))
	f.Fuzz(func(t *testing.T, stored []byte) {
		if !json.Valid(stored) {
			return
		}
		replaceBy := func(stored []byte, text string) []byte {
			out, err := experiment.ReplaceFreeText(stored, func(_, _ string) string { return text })
			if err != nil || !json.Valid(out) {
				t.Fatalf("got %s and %v", out, err)
			}
			return out
		}
		if direct, later := replaceBy(stored, ""), replaceBy(replaceBy(stored, experiment.Withheld), ""); string(direct) != string(later) {
			t.Errorf("got %s and %s", direct, later)
		}
	})
}
