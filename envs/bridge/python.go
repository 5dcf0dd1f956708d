package bridge

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
)

// loadScript runs the script that comes first on the standard input, and reads no further. On a command line,
// a script would meet the locale's encoding and Windows' limit on length. Any Python must understand this one.
const loadScript = `import os, sys
if sys.version_info < (3, 9):
    sys.exit("this is Python %d.%d, and evolane needs 3.9 or later: set EVOLANE_PYTHON to a newer one" % sys.version_info[:2])
size, script = int(sys.argv.pop()), b""
while len(script) < size:
    script += os.read(0, size - len(script)) or sys.exit()
exec(compile(script, "<evolane>", "exec"))`

func startPython(ctx context.Context, python, script, directory string) (*process, error) {
	p, err := start([]string{python, "-c", loadScript, strconv.Itoa(len(script))}, directory)
	if err == nil {
		defer p.killWith(ctx)()
		_, _ = p.input.WriteString(script) // If Python is gone, its last words say why.
	}
	return p, err
}

// findPython returns an absolute path, since the process may run in another folder.
func findPython(python, library string) (string, error) {
	usual := "python3"
	if runtime.GOOS == "windows" {
		usual = "python"
	}
	path, err := exec.LookPath(cmp.Or(python, usual))
	if err != nil {
		return "", fmt.Errorf("%w: set EVOLANE_PYTHON to a Python that has %s", err, library)
	}
	return filepath.Abs(path)
}
