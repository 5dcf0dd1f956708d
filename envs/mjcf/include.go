package mjcf

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// ReadFunc returns the text of an included file, or an [fs.ErrNotExist]. The path is clean
// and has slashes. It is absolute or starts in the main file's folder, which it may leave.
type ReadFunc func(path string) (string, error)

// includer joins a model's files. As in MuJoCo none may come twice, so they
// cannot loop, and the model is no larger than its files.
type includer struct {
	read  ReadFunc
	seen  map[string]bool
	bytes int
}

// assemble returns a model's root, with the contents of each included file in its place.
func assemble(text string, read ReadFunc) (*element, error) {
	return (&includer{read: read, seen: map[string]bool{}}).open("", text, 0)
}

func (in *includer) open(file, text string, depth int) (*element, error) {
	if in.bytes += len(text); in.bytes > MaxBytes {
		return nil, fmt.Errorf("the model has %d bytes, and the limit is %d", in.bytes, MaxBytes)
	}
	root, err := parse(file, text, depth)
	if err != nil {
		return nil, err
	}
	return root, in.expand(root, depth)
}

// expand replaces the includes inside an element, which is itself inside depth others.
func (in *includer) expand(e *element, depth int) error {
	var children []*element
	for _, child := range e.children {
		if child.tag != "include" {
			if err := in.expand(child, depth+1); err != nil {
				return err
			}
			children = append(children, child)
			continue
		}
		root, err := in.include(child, depth)
		if _, placed := errors.AsType[*Error](err); placed {
			return err
		} else if errors.Is(err, fs.ErrNotExist) && slices.Contains(inert, e.tag) {
			// Like a missing mesh, this file is not needed to move.
			continue
		} else if err != nil {
			name, _ := child.own("file")
			return child.fault("%.200s: %v", name, err)
		}
		children = append(children, root.children...)
	}
	e.children = children
	return nil
}

// include looks for a file from the main file's folder, and then from that of the file that names it.
func (in *includer) include(e *element, depth int) (*element, error) {
	name, _ := e.own("file")
	if name == "" || len(e.attributes) > 1 || len(e.children) > 0 {
		return nil, e.fault("needs the attribute file, and nothing else")
	}
	if len(in.seen)+1 >= MaxFiles {
		return nil, fmt.Errorf("the limit is %d files", MaxFiles)
	}
	file := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	text, err := in.read(file)
	if folder := path.Dir(e.file); errors.Is(err, fs.ErrNotExist) && folder != "." && !path.IsAbs(file) {
		file = path.Join(folder, file)
		text, err = in.read(file)
	}
	if err != nil {
		return nil, err
	}
	if in.seen[file] {
		return nil, errors.New("this file is included twice")
	}
	in.seen[file] = true
	return in.open(file, text, depth)
}
