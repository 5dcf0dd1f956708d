package settings

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/evolane/evolane/experiment"
)

// besideFile returns a reader of the files in and around another's folder.
func besideFile(file string) experiment.PartReader {
	return func(path string, most int) ([]byte, error) {
		if path = filepath.FromSlash(path); !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(file), path)
		}
		// Opening a pipe or a device could wait for ever.
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
		}
		opened, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer opened.Close()
		return io.ReadAll(io.LimitReader(opened, int64(most)))
	}
}

// gatherParts completes a task's options with the further files that its files name.
func gatherParts(options any) error {
	if gatherer, ok := options.(experiment.Gatherer); ok {
		return gatherer.GatherParts()
	}
	return nil
}
