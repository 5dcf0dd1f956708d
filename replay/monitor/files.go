package monitor

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment/catalogue"
)

// copyBudget bounds the bytes of a simulator's files that a batch holds.
const copyBudget = 32 << 20

// RecordFiles notes the files that a task has loaded and those on record, as they are now, but for some.
func RecordFiles(ctx context.Context, b *artifacts.Batch, task envs.Task, except ...string) error {
	sourced, ok := envs.As[envs.Sourced](task)
	if !ok {
		return nil
	}
	paths := sourced.Files()
	for _, file := range b.Note().Files {
		// Without consent to run its code, a batch has no say in which files are copied to the store.
		if catalogue.RunsCode(b.Experiment.Task) || hashFile(locate(task, file.Path)) == file.Hash {
			paths = append(paths, file.Path)
		}
	}
	slices.Sort(paths)
	var files []artifacts.File
	budget := int64(copyBudget)
	for _, path := range slices.Compact(paths) {
		if slices.Contains(except, path) {
			continue
		}
		file, content, readable := readFile(locate(task, path), path, budget)
		if !readable {
			continue
		}
		if file.Omitted == "" {
			var err error
			if file.Copy, err = artifacts.Put(ctx, b, content); err != nil {
				return err
			}
		}
		files, budget = append(files, file), budget-int64(len(content))
	}
	if slices.Equal(files, b.Note().Files) {
		return nil
	}
	return b.AddNote(ctx, func(n *artifacts.Note) { n.Files = files })
}

// readFile also returns the content, if the batch is to hold a copy.
func readFile(place, path string, budget int64) (file artifacts.File, content []byte, readable bool) {
	info, err := os.Stat(place)
	if err != nil || !info.Mode().IsRegular() {
		return file, nil, false
	}
	file = artifacts.File{Path: path, Executable: info.Mode()&0o100 != 0}
	switch {
	case !filepath.IsLocal(path):
		file.Omitted = "it is outside the simulator's folder, or named by its full path"
	case strings.ContainsAny(path, `:\`) || !utf8.ValidString(path):
		file.Omitted = "its name does not suit every system"
	case info.Size() > budget:
		file.Omitted = fmt.Sprintf("a batch holds at most %d MiB of files", copyBudget>>20)
	default:
		content, err = os.ReadFile(place)
		if file.Hash, file.Omitted = artifacts.Sum(content), artifacts.WhyPrivate(path, content); file.Omitted != "" {
			content = nil
		}
		return file, content, err == nil
	}
	file.Hash = hashFile(place)
	return file, nil, file.Hash != ""
}

// hashFile is "" for what is no readable file.
func hashFile(place string) artifacts.Hash {
	if info, err := os.Stat(place); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(place)
	if err != nil {
		return ""
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return ""
	}
	return artifacts.Hash(hex.EncodeToString(sum.Sum(nil)))
}

// editedFiles returns the recorded files that differ here. One that is absent does not
// count: a simulator that starts without it has it elsewhere.
func editedFiles(b *artifacts.Batch, task envs.Task) (paths []string) {
	for _, file := range b.Note().Files {
		if hash := hashFile(locate(task, file.Path)); hash != "" && hash != file.Hash {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// newerFiles stands in for [editedFiles] in a batch that recorded none.
func newerFiles(b *artifacts.Batch, task envs.Task) []string {
	sourced, ok := envs.As[envs.Sourced](task)
	if !ok || b.Note().Files != nil {
		return nil
	}
	return slices.DeleteFunc(sourced.Files(), func(path string) bool {
		info, err := os.Stat(locate(task, path))
		return err != nil || info.ModTime().Before(b.Manifest.Created)
	})
}

func locate(task envs.Task, path string) string {
	path = filepath.FromSlash(path)
	if sourced, ok := envs.As[envs.Sourced](task); ok && !filepath.IsAbs(path) {
		return filepath.Join(sourced.Folder(), path)
	}
	return path
}

// stamps tell cheaply whether files were touched. They are keyed by the recorded paths.
type stamps map[string]struct{ size, modified int64 }

func stampsOf(b *artifacts.Batch, task envs.Task) stamps {
	s := stamps{}
	for _, file := range b.Note().Files {
		if info, err := os.Stat(locate(task, file.Path)); err == nil {
			s[file.Path] = struct{ size, modified int64 }{info.Size(), info.ModTime().UnixNano()}
		}
	}
	return s
}

// touchedSince returns the files whose earlier stamps differ.
func (s stamps) touchedSince(earlier stamps) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(s)), func(path string) bool { return s[path] == earlier[path] })
}

// Unpack writes the batch's copies of its simulator's files into a folder. A file
// that it holds no copy of is taken from the simulator's own folder, if it is there.
func Unpack(ctx context.Context, b *artifacts.Batch, folder string) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range b.Note().Files {
		path := filepath.FromSlash(file.Path)
		content, err := file.Copy.Get(ctx, b)
		if file.Copy == "" {
			if content, err = fs.ReadFile(os.DirFS(cmp.Or(b.Experiment.Task.Directory(), ".")), file.Path); err != nil {
				continue
			}
		}
		if err == nil {
			err = root.MkdirAll(filepath.Dir(path), 0o755)
		}
		if err == nil {
			err = root.WriteFile(path, content, file.Mode())
		}
		if err != nil {
			return err
		}
	}
	return nil
}
