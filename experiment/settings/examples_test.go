package settings

import (
	"path/filepath"
	"testing"
)

func TestEveryExampleLoadsWithoutAWarning(t *testing.T) {
	paths, err := filepath.Glob("../../examples/*.yaml")
	if err != nil || len(paths) < 4 {
		t.Fatal(paths, err)
	}
	for _, path := range paths {
		if _, warnings, err := Load(t.Context(), Input{TaskOrFile: path}); err != nil || len(warnings) > 0 {
			t.Errorf("%s: %q, %v", path, warnings, err)
		}
	}
}
