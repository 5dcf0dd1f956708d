package catalogue

import (
	"errors"

	"github.com/evolane/evolane/experiment"
)

// ErrNoConsent refuses a task that would run code.
var ErrNoConsent = errors.New("pass --allow-command if you trust it")

// RunsCode says whether a task runs code of the batch's choosing, and so needs consent.
// Without options, it says whether the name alone decides that.
func RunsCode(task experiment.TaskDefinition) bool {
	kind, err := Find(task.Name)
	if err != nil {
		return false
	}
	options, err := kind.DecodeOptions(task)
	return err == nil && kind.code(task.Name, options) != ""
}

func (k Kind) code(name string, options any) string {
	if k.Code == nil {
		return ""
	}
	return k.Code(name, options)
}
