package experiment

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"
)

// TaskDefinition is all that another machine needs to open a task.
type TaskDefinition struct {
	Name string `json:"name"`
	// Options is the JSON of the task's options.
	Options json.RawMessage `json:"options,omitempty"`
	// Limits holds, by name, the conditions that must never hold.
	Limits map[string]string `json:"limits,omitempty"`
}

// File is an option that users give as a path, and that a batch stores whole.
type File struct {
	// Name is the file's name without its folder, for messages.
	Name string `json:"name"`
	Text string `json:"text"`
	// Parts holds the further files that it names, such as a model's includes.
	Parts []Part `json:"parts,omitempty"`
	// ReadPart is set while the file has just been read from a folder.
	ReadPart PartReader `json:"-"`
}

// Part is a file that belongs to another. It has Text, or else its bytes in Base64.
type Part struct {
	// Path has slashes, and starts from the other file's folder.
	Path   string `json:"path"`
	Text   string `json:"text,omitempty"`
	Base64 string `json:"base64,omitempty"`
}

// PartReader returns at most some bytes of the file at a [Part]'s path.
type PartReader func(path string, most int) ([]byte, error)

// Gatherer is a task's options whose files have parts. Settings calls it before they are stored.
type Gatherer interface {
	GatherParts() error
}

// SetParts stores some contents by their paths.
func (f *File) SetParts(contents map[string][]byte) {
	f.Parts = nil
	for _, path := range slices.Sorted(maps.Keys(contents)) {
		part, content := Part{Path: path}, contents[path]
		if utf8.Valid(content) && !slices.Contains(content, 0) {
			part.Text = string(content)
		} else {
			part.Base64 = base64.StdEncoding.EncodeToString(content)
		}
		f.Parts = append(f.Parts, part)
	}
}

// PartContents is the inverse of SetParts.
func (f *File) PartContents() (map[string][]byte, error) {
	contents := map[string][]byte{}
	for _, part := range f.Parts {
		binary, err := base64.StdEncoding.DecodeString(part.Base64)
		if err != nil {
			return nil, fmt.Errorf("the part %q: %w", part.Path, err)
		}
		contents[part.Path] = append(binary, part.Text...)
	}
	return contents, nil
}
