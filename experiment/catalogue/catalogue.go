// Package catalogue finds a task by its name, with its defaults. It knows no task itself.
package catalogue

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/internal/text/spelling"
)

// Access is what this machine's user lets a task do. It is never stored.
type Access struct {
	// AllowCommand lets a task start the program that its options name.
	AllowCommand bool
	// Python names the interpreter for tasks that run in Python.
	Python string
}

// Kind is an entry of the task catalogue.
type Kind struct {
	// Name is the task's name. A kind with many tasks is named like "gym:ID", and
	// has every name that starts with the same part before the colon.
	Name    string
	Summary string
	// BuiltIn says that the task's results depend on nothing but this build and its options.
	BuiltIn bool
	// StartsProgram says that opening the task starts another program, which a report never does.
	StartsProgram bool
	// Code, if set, says what the task would run of its user's choosing, such as
	// `runs the command ["sim"]`, or "" if nothing. The task then opens only with consent.
	Code func(name string, options any) string
	// Vouches says that the software which such a task states stands for its files,
	// so that a cluster's workers may have builds for different systems.
	Vouches bool
	// Needs tells the reader of an archive what a replay needs besides the recorded files.
	Needs string
	// Options, if set, returns a pointer to a struct of defaults, whose fields
	// have json and help tags. They are the keys under "options" in an
	// experiment file. A json.RawMessage gets its value exactly as written.
	Options func() any
	// Draft, if set, returns an experiment file for a user's file whose name has the Ending, such as ".fmu".
	Draft  func(path string) ([]byte, error)
	Ending string
	// Open makes the task. Its options are of the type that Options returns.
	Open func(ctx context.Context, name string, options any, access Access) (envs.Task, error)
}

// Fixed returns the kind of a task that has no options.
func Fixed(name, summary string, open func() envs.Task) Kind {
	return Kind{Name: name, Summary: summary, Open: func(context.Context, string, any, Access) (envs.Task, error) {
		return open(), nil
	}}
}

// BuiltIn reports whether the named task is [Kind.BuiltIn].
func BuiltIn(name string) bool {
	kind, err := Find(name)
	return err == nil && kind.BuiltIn
}

// StartsProgram says whether an experiment's task runs in other processes, by its kind or by its options.
func StartsProgram(e experiment.Experiment) bool {
	kind, _ := Find(e.Task.Name)
	return kind.StartsProgram || len(e.Spec.Software) > 0
}

var catalogue struct {
	sync.Mutex
	kinds []Kind
}

// Register adds a kind of task to the catalogue. Like database/sql's, it is
// meant for a program's start and panics if the name is taken.
func Register(kind Kind) {
	catalogue.Lock()
	defer catalogue.Unlock()
	if slices.ContainsFunc(catalogue.kinds, func(k Kind) bool { return k.has(kind.Name) }) {
		panic(fmt.Sprintf("catalogue: task %q is registered twice", kind.Name))
	}
	catalogue.kinds = append(catalogue.kinds, kind)
}

// Replace is [Register] for a user's own task, which takes the place of a built-in
// one of its name. So a program keeps working when a release adds that name.
func Replace(kind Kind) {
	catalogue.Lock()
	catalogue.kinds = slices.DeleteFunc(catalogue.kinds, func(k Kind) bool { return k.BuiltIn && k.Name == kind.Name })
	catalogue.Unlock()
	Register(kind)
}

// Tasks returns the catalogue in order of name.
func Tasks() []Kind {
	catalogue.Lock()
	defer catalogue.Unlock()
	return slices.SortedFunc(slices.Values(catalogue.kinds), func(a, b Kind) int { return strings.Compare(a.Name, b.Name) })
}

// Find returns the kind of the named task.
func Find(name string) (Kind, error) {
	var names []string
	for _, kind := range Tasks() {
		if kind.has(name) {
			return kind, nil
		}
		names = append(names, kind.Name)
	}
	return Kind{}, fmt.Errorf("unknown task %.80q%s (the tasks are %s)", name, spelling.Hint(name, names), strings.Join(names, ", "))
}

// Drafter returns the kind that has a [Kind.Draft] for a file.
func Drafter(path string) (Kind, bool) {
	for _, kind := range Tasks() {
		if kind.Draft != nil && strings.HasSuffix(strings.ToLower(path), kind.Ending) {
			return kind, true
		}
	}
	return Kind{}, false
}

func (k Kind) has(name string) bool {
	if prefix, _, ok := strings.Cut(k.Name, ":"); ok {
		return strings.HasPrefix(name, prefix+":")
	}
	return name == k.Name
}

// DecodeOptions returns the task's options laid over their defaults, or nil if it has none.
func (k Kind) DecodeOptions(task experiment.TaskDefinition) (any, error) {
	if k.Options == nil {
		return nil, nil
	}
	options := k.Options()
	if err := overlay(options, task.Options); err != nil {
		return nil, fmt.Errorf("options of task %q: %w", task.Name, err)
	}
	return options, nil
}

// OpenTask makes the task that a definition names.
func OpenTask(ctx context.Context, task experiment.TaskDefinition, access Access) (envs.Task, error) {
	kind, err := Find(task.Name)
	if err != nil {
		return nil, err
	}
	options, err := kind.DecodeOptions(task)
	if err != nil {
		return nil, err
	}
	if keys := task.WithheldKeys(); keys != nil {
		return nil, fmt.Errorf("its author withheld %q: to run it anew, give the experiment file your own values with --set", keys)
	}
	if code := kind.code(task.Name, options); code != "" && !access.AllowCommand {
		return nil, fmt.Errorf("the task %s: %w", code, ErrNoConsent)
	}
	opened, err := kind.Open(ctx, task.Name, options, access)
	if err != nil {
		return opened, err
	}
	return Limit(ctx, opened, task.Limits)
}

// overlay sets the fields of target that a JSON object names.
func overlay(target any, object json.RawMessage) error {
	if len(object) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(object))
	decoder.DisallowUnknownFields()
	return decoder.Decode(target)
}
