//go:build unix

package embedded

import (
	"os"
	"testing"
)

// A UNC path reaches SQLite with two slashes in front, which Unix reads as one.
func TestADatabaseMayHaveAUNCPath(t *testing.T) {
	path := t.TempDir() + "/a #1?.db"
	if _, err := createDatabase("/" + path); err != nil {
		t.Fatalf("%.200v", err)
	}
	if _, err := os.Stat(path); err != nil {
		t.Error(err)
	}
}
