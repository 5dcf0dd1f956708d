package artifacts_test

import (
	"testing"

	"github.com/evolane/evolane/artifacts"
)

func TestOnlyCodeAndModelsAreCopied(t *testing.T) {
	for _, c := range []struct {
		name, content string
		copied        bool
	}{
		{"parts/plant.py", "import os", true},
		{"arm.xml", `<?xml version="1.0" encoding="ISO-8859-1"?><!-- An arm. --><mujoco/>`, true},
		{"meshes/link.STL", "solid", true},
		{"sim", "\x7fELF", true},
		{"config.yaml", "password: made-up", false},
		{"id_rsa", "made-up", false},
		{"settings.xml", "<servers><robot/></servers>", false},
		{"model.pkl", "\x80", false},
		{"credentials.py", "KEY = 1", false},
		{"evolane_tasks/task_0.py", `registration, baseline = pickle.loads(base64.b64decode("""`, false},
	} {
		if why := artifacts.WhyPrivate(c.name, []byte(c.content)); (why == "") != c.copied {
			t.Errorf("%s: got %q", c.name, why)
		}
	}
}
