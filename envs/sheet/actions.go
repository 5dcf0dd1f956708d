package sheet

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/evolane/evolane/envs/expression"
)

// Action is a variable that the controller sets.
type Action struct {
	Name string
	// Bounded says that the user gave Low and High.
	Bounded   bool
	Low, High float64
}

// ParseActions reads the key "action" in the order written: a name, names with bounds, or a list of those.
func ParseActions(written json.RawMessage) (actions []Action, err error) {
	var items []json.RawMessage
	if json.Unmarshal(written, &items) != nil {
		items = append(items, written)
	}
	for _, item := range items {
		if err == nil {
			actions, err = appendActions(actions, item)
		}
	}
	if err == nil && len(actions) == 0 {
		err = errNoActions
	}
	for i, a := range actions {
		if slices.ContainsFunc(actions[:i], func(earlier Action) bool { return earlier.Name == a.Name }) {
			err = fmt.Errorf("%.60q is named twice", a.Name)
		}
	}
	if err != nil {
		return nil, &expression.Error{Key: "action", Problem: err}
	}
	return actions, nil
}

var errNoActions = errors.New("name what the controller sets, as in [power], or {power: [0, 100]} with its bounds")

func appendActions(actions []Action, item json.RawMessage) ([]Action, error) {
	decoder := json.NewDecoder(bytes.NewReader(item))
	first, _ := decoder.Token() // An empty item has none.
	if name, ok := first.(string); ok {
		return append(actions, Action{Name: name}), nil
	} else if first != json.Delim('{') {
		return nil, errNoActions
	}
	for decoder.More() {
		name, _ := decoder.Token() // The settings have checked the syntax.
		action := Action{Name: fmt.Sprint(name)}
		var bounds []*float64
		if err := decoder.Decode(&bounds); err != nil || bounds != nil && (len(bounds) != 2 || slices.Contains(bounds, nil) || *bounds[0] >= *bounds[1]) {
			return nil, fmt.Errorf("the bounds of %.60q must be two rising numbers, as in [0, 100]", action.Name)
		} else if bounds != nil {
			action.Bounded, action.Low, action.High = true, *bounds[0], *bounds[1]
		}
		actions = append(actions, action)
	}
	return actions, nil
}
