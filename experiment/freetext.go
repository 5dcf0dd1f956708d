package experiment

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Withheld stands where an archive or report has left out a text.
const Withheld = "(withheld)"

// DirectoryKey is the setting with the folder of a task's simulator.
const DirectoryKey = "options.directory"

// ReplaceFreeText changes the texts in an experiment's JSON that may hold anything, a password too, and keeps
// every other byte. They are those in options.arguments, the words after the program in options.command,
// and options.directory. Replace gets the key of each one's setting. Digests depend on this choice.
func ReplaceFreeText(stored []byte, replace func(key, text string) string) ([]byte, error) {
	decoder := json.NewDecoder(bytes.NewReader(stored))
	decoder.UseNumber()
	var out []byte
	var copied int64
	var walk func(path string, first bool) error
	walk = func(path string, first bool) error {
		before := decoder.InputOffset()
		token, err := decoder.Token()
		if text, ok := token.(string); ok {
			if key := freeKey(path, first, text); key != "" {
				if other := replace(key, text); other != text {
					start := before + int64(bytes.IndexByte(stored[before:], '"'))
					quoted, _ := json.Marshal(other) // Any text can be written.
					out, copied = append(append(out, stored[copied:start]...), quoted...), decoder.InputOffset()
				}
			}
		}
		if _, nested := token.(json.Delim); !nested {
			return err
		}
		for i := 0; err == nil && decoder.More(); i++ {
			if token == json.Delim('[') {
				err = walk(path, i == 0)
				continue
			}
			var name json.Token
			if name, err = decoder.Token(); err == nil {
				err = walk(fmt.Sprint(path, ".", name), false)
			}
		}
		if err == nil {
			_, err = decoder.Token()
		}
		return err
	}
	err := walk("", false)
	return append(out, stored[copied:]...), err
}

// freeKey returns "" for a text that is not free. First says that it opens a list.
func freeKey(path string, first bool, text string) string {
	// Gymnasium's keywords are also recorded among the software, with any text in quotes.
	if name, ok := strings.CutPrefix(path, ".spec.software.argument "); ok && (strings.ContainsAny(text, `'"`) || text == Withheld) {
		return "options.arguments." + name
	}
	if key := strings.TrimPrefix(path, ".task."); strings.HasPrefix(key, "options.arguments.") || key == "options.command" && !first || key == DirectoryKey {
		return key
	}
	return ""
}

// WithheldKeys returns the settings that the task lacks, since it comes from an archive or report.
func (t TaskDefinition) WithheldKeys() (keys []string) {
	// A task without options is no JSON here, and has no keys.
	_, _ = ReplaceFreeText(fmt.Appendf(nil, `{"task": {"options": %s}}`, t.Options), func(key, text string) string {
		if text == Withheld && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
		return text
	})
	return keys
}

// Directory returns the folder of the task's simulator, or "" for the working folder.
func (t TaskDefinition) Directory() string {
	var options struct{ Directory string }
	_ = json.Unmarshal(t.Options, &options) // Not every task has options.
	return options.Directory
}
