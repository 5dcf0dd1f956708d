// Package data holds the built-in robots. Each is a model, NAME.xml, and its
// rules, NAME.json. To add one, add those files and run go generate.
package data

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"

	"github.com/evolane/evolane/envs/locomotion"
)

//go:embed *.xml *.json
var files embed.FS

// Entry is what a robot's JSON file holds.
type Entry struct {
	Name    string `json:"-"`
	Summary string `json:"summary"`
	locomotion.Rules
	XML string `json:"-"`
}

// Entries returns the robots in order of name.
func Entries() ([]Entry, error) {
	paths, err := fs.Glob(files, "*.json")
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, len(paths))
	for i, path := range paths {
		if entries[i], err = read(strings.TrimSuffix(path, ".json")); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return entries, nil
}

func read(name string) (Entry, error) {
	xml, err := files.ReadFile(name + ".xml")
	if err != nil {
		return Entry{}, err
	}
	rules, err := files.ReadFile(name + ".json")
	if err != nil {
		return Entry{}, err
	}
	entry := Entry{Name: name, XML: string(xml)}
	decoder := json.NewDecoder(bytes.NewReader(rules))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&entry)
	return entry, err
}
