package tasks

import (
	"strings"
	"testing"

	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
)

func TestStoredCodeNeedsConsent(t *testing.T) {
	for culprit, task := range map[string]experiment.TaskDefinition{
		`"no-such-simulator"`: {Name: "program", Options: []byte(`{"command": ["no-such-simulator"]}`)},
		`"my_module"`:         {Name: "gym:my_module:Mine-v0"},
	} {
		access := catalogue.Access{Python: "no-such-python"}
		if _, err := catalogue.OpenTask(t.Context(), task, access); err == nil || !strings.Contains(err.Error(), "--allow-command") || !strings.Contains(err.Error(), culprit) {
			t.Errorf("%s without consent: %v", task.Name, err)
		}
		access.AllowCommand = true
		if _, err := catalogue.OpenTask(t.Context(), task, access); err == nil || !strings.Contains(err.Error(), `"no-such-`) {
			t.Errorf("%s with consent did not get as far as starting: %v", task.Name, err)
		}
	}
}
