package experiment

import (
	"encoding/json"

	"github.com/fxamacker/cbor/v2"

	"github.com/evolane/evolane/algorithms/evolve"
)

// Experience is what trials know of their task before their first episode.
type Experience struct {
	// Settings is the JSON of the section that named its sources.
	Settings json.RawMessage `json:"settings"`
	// Hashes has the SHA-256 of each of those that is a file.
	Hashes   map[string]string `json:"hashes,omitempty"`
	Episodes Episodes          `json:"episodes"`
}

// Episodes are in JSON as their CBOR, in Base64.
type Episodes []*evolve.Transitions

// MarshalJSON implements [json.Marshaler].
func (e Episodes) MarshalJSON() ([]byte, error) {
	data, err := cbor.Marshal([]*evolve.Transitions(e))
	if err != nil {
		return nil, err
	}
	return json.Marshal(data)
}

// UnmarshalJSON implements [json.Unmarshaler].
func (e *Episodes) UnmarshalJSON(text []byte) error {
	var data []byte
	if err := json.Unmarshal(text, &data); err != nil {
		return err
	}
	return cbor.Unmarshal(data, (*[]*evolve.Transitions)(e))
}
