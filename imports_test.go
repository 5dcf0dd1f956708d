package evolane_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers lists the top-level folders from the bottom up, with "." for the root package.
// A folder may import only itself and the layers below its own.
var layers = [][]string{
	{"exact", "cores"}, {"internal"}, {"envs"}, {"algorithms"}, {"rollout", "export"}, {"experiment"}, {"."}, {"artifacts"},
	{"replay"}, {"activities"}, {"workflows"}, {"read"}, {"run"}, {"cli"}, {"cmd", "examples"},
}

// Tests may import any layer, and so may the packages that only they use, whose names end in "test".
func TestImportsRunOneWay(t *testing.T) {
	for file, imports := range ownImports(t) {
		if strings.HasSuffix(file, "_test.go") || strings.HasSuffix(path.Dir(file), "test") {
			continue
		}
		from, above := layerOf(t, path.Dir(file))
		for _, imported := range imports {
			if to, below := layerOf(t, imported); strings.HasSuffix(imported, "test") {
				t.Errorf("%s imports %s, which is for tests", file, imported)
			} else if to != from && below >= above {
				t.Errorf("%s imports %s, which does not lie below %s", file, imported, from)
			}
		}
	}
}

func layerOf(t *testing.T, folder string) (top string, layer int) {
	top, _, _ = strings.Cut(folder, "/")
	if layer = slices.IndexFunc(layers, func(tops []string) bool { return slices.Contains(tops, top) }); layer < 0 {
		t.Fatalf("the folder %s is in no layer", top)
	}
	return top, layer
}

// ownImports returns the folders of this module that each Go file imports, whatever its build tags.
func ownImports(t *testing.T) map[string][]string {
	imports := map[string][]string{}
	err := filepath.WalkDir(".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != "." && (entry.Name() == "testdata" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case filepath.Ext(file) != ".go":
			return nil
		}
		source, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		file = filepath.ToSlash(file)
		for _, spec := range source.Imports {
			if folder, own := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "github.com/evolane/evolane"); own {
				imports[file] = append(imports[file], path.Clean("."+folder))
			}
		}
		return nil
	})
	if err != nil || len(imports) == 0 {
		t.Fatalf("%d files import a package of this module: %v", len(imports), err)
	}
	return imports
}
