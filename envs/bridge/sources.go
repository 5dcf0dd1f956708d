package bridge

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	maxSources = 1000
	// longestScan bounds the files that are searched for the names of others.
	longestScan = 4 << 20
)

var (
	// installed matches commands that are not the user's own work.
	installed     = regexp.MustCompile(`^/(usr|bin|nix)/|(^|/)(python[\d.]*|pypy3?|uv|conda|node|ruby|perl|julia|java|Rscript|lua|octave|matlab|dotnet|go|cargo|docker|(ba|z)?sh)(\.exe)?$`)
	xmlReference  = regexp.MustCompile(`\b(?:file|filename)\s*=\s*["']([^"']+)["']`)
	xmlFolder     = regexp.MustCompile(`\b(?:mesh|texture|asset)dir\s*=\s*["']([^"']+)["']`)
	pythonImports = regexp.MustCompile(`(?m)^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+([\w., \t]+)`)
)

// sources gathers the user's own files that a task's simulators load. It is safe for concurrent use.
type sources struct {
	directory string

	mutex sync.Mutex
	// seen has each file as it was when it was first named.
	seen map[string]fs.FileInfo
}

// Folder is part of [envs.Sourced].
func (s *sources) Folder() string { return s.directory }

// Files leaves out those that have changed since they were named, as a log does.
func (s *sources) Files() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.seen)), func(name string) bool {
		now, err := os.Stat(s.locate(name))
		return err != nil || now.Size() != s.seen[name].Size() || !now.ModTime().Equal(s.seen[name].ModTime())
	})
}

func (s *sources) locate(name string) string {
	if name = filepath.FromSlash(name); filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.directory, name)
}

// add takes those of the names that are files, and the files that they name in turn.
func (s *sources) add(names ...string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.seen == nil {
		s.seen = map[string]fs.FileInfo{}
	}
	for queue := slices.Clone(names); len(queue) > 0 && len(s.seen) < maxSources; queue = queue[1:] {
		name := path.Clean(filepath.ToSlash(queue[0]))
		if info, err := os.Stat(s.locate(name)); err == nil && info.Mode().IsRegular() && s.seen[name] == nil {
			if s.seen[name] = info; info.Size() <= longestScan {
				queue = append(queue, s.namedIn(name)...)
			}
		}
	}
}

// addCommand takes the files that a command line names.
func (s *sources) addCommand(command []string) {
	program := command[0]
	if found, err := exec.LookPath(program); err == nil && filepath.Base(program) == program {
		program = found
	}
	if !installed.MatchString(filepath.ToSlash(program)) {
		s.add(program)
	}
	for i, word := range command[1:] {
		_, value, _ := strings.Cut(word, "=")
		if s.add(word, value); command[i] == "-m" {
			s.add(append(moduleFiles(".", word), moduleFiles(".", word+".__main__")...)...)
		}
	}
}

// addArguments takes the files that any text among the arguments names.
func (s *sources) addArguments(arguments json.RawMessage) {
	decoder := json.NewDecoder(strings.NewReader(string(arguments)))
	decoder.UseNumber() // 1e999 stands for infinity.
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if text, ok := token.(string); ok {
			s.add(text)
		}
	}
}

// namedIn returns what a model includes or a script imports, some of which may not exist.
func (s *sources) namedIn(name string) (names []string) {
	read := func() string {
		content, _ := os.ReadFile(s.locate(name)) // The simulator reports a file that it cannot read.
		return string(content)
	}
	switch folder := path.Dir(name); strings.ToLower(path.Ext(name)) {
	case ".xml", ".urdf":
		text := read()
		folders := append(xmlFolder.FindAllStringSubmatch(text, -1), []string{"", "."})
		for _, reference := range xmlReference.FindAllStringSubmatch(text, -1) {
			for _, below := range folders {
				names = append(names, path.Join(folder, below[1], reference[1]))
			}
		}
	case ".py":
		for _, statement := range pythonImports.FindAllStringSubmatch(read(), -1) {
			for _, module := range strings.Split(statement[2], ",") {
				module, _, _ = strings.Cut(strings.TrimSpace(module), " ")
				names = slices.Concat(names, moduleFiles(folder, statement[1]+"."+module), moduleFiles(".", statement[1]+"."+module))
			}
		}
	}
	return names
}

// moduleFiles returns the files that importing a dotted name from a folder may run.
func moduleFiles(folder, module string) (names []string) {
	for part := range strings.SplitSeq(strings.Trim(module, "."), ".") {
		folder = path.Join(folder, part)
		names = append(names, folder+".py", folder+"/__init__.py")
	}
	return names
}
