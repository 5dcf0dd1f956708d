package settings

import (
	"strconv"
	"strings"

	"github.com/evolane/evolane/envs"
)

// consult adds a task's own notes to the warnings, and returns its objection to a new experiment.
func (r *request) consult(task envs.Task) error {
	adviser, ok := envs.As[interface{ Advise() ([]string, error) }](task)
	if !ok {
		return nil
	}
	notes, err := adviser.Advise()
	r.warnings = append(r.warnings, notes...)
	return err
}

// originOf says where a setting was written, or one item of it such as "list[2]" or "map.name".
func (l layer) originOf(key string) (origin, bool) {
	if a := l.get(key); a != nil {
		return a.written.from, true
	}
	for _, a := range l {
		rest, within := strings.CutPrefix(key, a.field.key)
		if !within {
			continue
		}
		if name, named := strings.CutPrefix(rest, "."); named && a.written.child(name) != nil {
			return a.written.child(name).from, true
		}
		for i, item := range a.written.items() {
			if rest == "["+strconv.Itoa(i)+"]" {
				return item.from, true
			}
		}
	}
	return origin{}, false
}
