package settings

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// parserFor returns the parser that a file's extension asks for, or nil.
func parserFor(path string) func(source string, content []byte) (*node, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".yaml", ".yml":
		return parseYAML
	case ".toml":
		return parseTOML
	case ".json":
		return parseJSON
	}
	return nil
}

// readExperiment returns the top level of an experiment file.
func readExperiment(path string) (*node, error) {
	content, err := readFile(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	root, err := parserFor(path)(path, content)
	if err != nil {
		return nil, fmt.Errorf("%w%s", err, pastingHint(string(content), filepath.Ext(path)))
	}
	if root.kind != mapping {
		err = root.from.errorf("an experiment file holds keys with values, such as \"task\", and this one holds %s", root.describe())
	}
	return root, err
}

// pastingHint names what an editor does not show, or a web page added, since parsers blame only what follows it.
func pastingHint(content, extension string) string {
	for i, line := range strings.Split(content, "\n") {
		switch syntax := line[:strings.IndexAny(line+"#", `#"'`)]; {
		case strings.HasPrefix(line, "```"):
			return fmt.Sprintf("; line %d is a Markdown fence: remove it", i+1)
		case strings.Contains(syntax, "\u00a0"):
			return fmt.Sprintf("; line %d has a no-break space: type a plain one", i+1)
		case strings.HasPrefix(strings.TrimLeft(line, " "), "\t") && strings.HasPrefix(strings.ToLower(extension), ".y"):
			return fmt.Sprintf("; line %d is indented with a tab: use spaces", i+1)
		}
	}
	return ""
}

// readFile returns a text file in UTF-8, without a byte-order mark.
func readFile(path string, most int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), int64(most)+1))
	switch {
	case err != nil:
		return nil, err
	case len(content) > most:
		return nil, fmt.Errorf("%s is larger than %d MiB", path, most>>20)
	case !utf8.Valid(content):
		return nil, fmt.Errorf("%s is not UTF-8 text: save it as UTF-8", path)
	}
	return content, nil
}

// resolvePath reads a path from the folder of the file that names it, and
// otherwise from the working folder.
func resolvePath(path string, from origin) string {
	if from.line == 0 || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(from.source), filepath.FromSlash(path))
}

// placeDirectory makes a simulator's folder follow the experiment file, as other
// paths do. A file that names its user's code or logs and no folder finds them beside it.
func (r *request) placeDirectory(options any, given layer) {
	f, ok := optionsSchema(r.kind).find("options.directory")
	if !ok {
		return
	}
	folder := f.in(options).String()
	_, namesFiles := optionsSchema(r.kind).find("options.files")
	if a := given.get(f.key); a != nil && folder != "" {
		folder = resolvePath(folder, a.written.from)
	} else if a == nil && (namesFiles || r.kind.Code != nil && r.kind.Code(r.task, options) != "") {
		folder = filepath.Dir(r.path)
	}
	if folder == "." {
		folder = ""
	}
	f.in(options).SetString(filepath.ToSlash(folder))
}
