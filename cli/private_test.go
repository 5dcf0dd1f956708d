//go:build integration && linux

package cli

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const plantWithSecrets = `import os, cart, gymnasium
class Plant(cart.Cart):
    def __init__(self, **arguments):
        open("config.yaml").read()
    def step(self, action):
        if "DB_URL" in os.environ and os.path.exists("evolane-data/names/b"):
            raise ConnectionError(os.environ["DB_URL"])
        return super().step(action)
gymnasium.register("Plant-v0", Plant, max_episode_steps=5, kwargs={"user": "made-" + "up-keyword"})`

// holders returns the files that hold a text.
func holders(t *testing.T, files fs.FS, text string) (paths []string) {
	check(t, fs.WalkDir(files, ".", func(path string, _ fs.DirEntry, err error) error {
		if content, _ := fs.ReadFile(files, path); strings.Contains(string(content), text) { // A folder has none.
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func (u *user) archived(name string, flags ...string) fs.FS {
	u.ok(append([]string{"archive", "b", "--out", name}, flags...)...)
	packed, err := zip.OpenReader(filepath.Join(u.dir, name))
	check(u.t, err)
	u.t.Cleanup(func() { _ = packed.Close() })
	return packed
}

func TestIntegrationSecretsAreNotPublished(t *testing.T) {
	t.Parallel()
	u := withCart(newUser(t), plant)
	u.writeAll(map[string]string{
		"own.py": plantWithSecrets, "config.yaml": "made-up-file",
		"own.yaml": "task: gym:own:Plant-v0\nalgorithm: mbeann\npopulation: 6\nevaluations: 12\noptions.arguments: {key: made-up-argument}",
	})
	u.with("DB_URL=made-up-error").fails(1, "made-up-error", "run", "own.yaml", "--name", "b", "--allow-command")
	u.ok("report", "b", "--out", "report")
	u.ok("resume", "b", "--allow-command")
	leaks := append(holders(t, os.DirFS(filepath.Join(u.dir, "report")), "made-up"), holders(t, u.archived("b.zip"), "made-up")...)
	if leaks = append(leaks, holders(t, os.DirFS(filepath.Join(u.dir, "evolane-data")), "made-up-file")...); leaks != nil {
		t.Errorf("secrets are in %q", leaks)
	}
	u.ok("import", "b.zip", "--name", "copy")
	u.ok("audit", "copy", "--expect", u.digest("b"))
	u.fails(1, "options.arguments.key", "audit", "copy", "--replay", "all", "--allow-command")
	u.fails(2, "config.yaml", "archive", "b", "--out", "mistyped.zip", "--include", "conf.yaml")

	reader := newUser(t)
	check(t, os.CopyFS(reader.dir, u.archived("whole.zip", "--include", "config.yaml", "--include", "options.arguments.key")))
	readme, err := os.ReadFile(filepath.Join(reader.dir, "README.md"))
	check(t, err)
	reader.follow(string(readme), 2)

	u.ok("run", filepath.Join(u.dir, "own.yaml"), "--name", "far", "--allow-command")
	if u.digest("far") != u.digest("b") {
		t.Error("the file's path changed the digest")
	}
}
