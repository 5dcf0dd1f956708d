package report

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evolane/evolane/artifacts"
)

// PageName is the name of a report's page in its folder.
const PageName = "index.html"

// ErrFolder says that a folder cannot take a report. Nothing in it has changed.
var ErrFolder = errors.New("choose another folder")

func foreign(path string) error {
	return fmt.Errorf("%q is not part of an earlier report, and would be overwritten: %w", path, ErrFolder)
}

// CheckFolder says why a folder could not take a report, as far as that shows without the report.
func CheckFolder(folder string) error {
	_, err := earlierFiles(folder)
	return err
}

// Write puts the page and its files into a folder. It replaces an earlier report
// there whole, so that no stale figure is left, and touches nothing else.
func (r *Report) Write(ctx context.Context, folder string) error {
	earlier, err := earlierFiles(folder)
	if err != nil {
		return err
	}
	for _, f := range r.Files {
		path := filepath.Join(folder, f.Name)
		if _, err := os.Lstat(path); err == nil && !slices.Contains(earlier, f.Name) {
			return foreign(path)
		}
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return fmt.Errorf("%w: %w", err, ErrFolder)
	}
	for _, name := range earlier {
		if err := os.Remove(filepath.Join(folder, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	// The page goes first, since it tells the next report which files are its own.
	if err := (File{PageName, r.Page}).write(folder); err != nil {
		return err
	}
	return artifacts.Each(ctx, len(r.Files), func(_ context.Context, i int) error { return r.Files[i].write(folder) })
}

func (f File) write(folder string) error {
	content, err := f.Content()
	if err != nil {
		return fmt.Errorf("%s: %w", f.Name, err)
	}
	return os.WriteFile(filepath.Join(folder, f.Name), content, 0o666)
}

// fileList admits only plain names, so that a page cannot have files elsewhere removed.
var fileList = regexp.MustCompile(`<meta name="evolane-files" content="((?:[\w.-]+\.(?:svg|pdf|csv|tex|py|c|onnx|json|settings\.yaml) )*)">`)

// earlierFiles returns the files of the report that a folder holds, if any.
func earlierFiles(folder string) ([]string, error) {
	path := filepath.Join(folder, PageName)
	page, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("%w: %w", err, ErrFolder)
	}
	match := fileList.FindSubmatch(page)
	if match == nil {
		return nil, foreign(path)
	}
	return strings.Fields(string(match[1])), nil
}
