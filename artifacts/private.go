package artifacts

import (
	"bytes"
	"encoding/xml"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/evolane/evolane/experiment"
)

var (
	codeOrModel = regexp.MustCompile(`(?i)\.(py|pyx|c|cc|cpp|cxx|h|hpp|cs|f|f90|go|java|jar|jl|js|mjs|ts|lua|m|pl|r|rb|rs|sh|` +
		`mjcf|urdf|sdf|stl|obj|msh|dae|skn|png|fmu|mo|slx|onnx)$`)
	// programStarts are those of a script, and of a binary for Linux, Windows and macOS.
	programStarts = []string{"#!", "\x7fELF", "MZ\x90", "MZx", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}
	// secretLike is for code that exists to hold secrets, such as credentials.py.
	secretLike = regexp.MustCompile(`(?i)(^|/)\.|secret|credential|passw|token|api.?key`)
	// optionName is a command's word that has no value in it.
	optionName = regexp.MustCompile(`^(-[A-Za-z]|--[a-z-]+)$`)
)

// WhyPrivate says why a simulator's file is copied only if its user names it, or "" if it is code or a model.
func WhyPrivate(name string, content []byte) string {
	isProgram := slices.ContainsFunc(programStarts, func(start string) bool { return bytes.HasPrefix(content, []byte(start)) })
	switch {
	case !codeOrModel.MatchString(name) && !isProgram && !isRobot(content):
		return "it is neither code nor a model"
	case bytes.Contains(content, []byte("pickle.loads(base64.")): // The Python package writes such modules.
		return "it holds pickled values"
	case secretLike.MatchString(name):
		return "its name suggests a secret"
	}
	return ""
}

// isRobot tells a model from the many other things that are written in XML.
func isRobot(content []byte) bool {
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // Only a tag is read.
	for token, err := decoder.RawToken(); err == nil; token, err = decoder.RawToken() {
		if root, ok := token.(xml.StartElement); ok {
			return slices.Contains([]string{"mujoco", "mujocoinclude", "robot"}, root.Name.Local)
		}
	}
	return false
}

// Covers says whether a name that a user gave is a setting's key, or that of a section above it.
func Covers(name, key string) bool { return strings.HasPrefix(key+".", name+".") }

// PublicManifest returns the manifest with [experiment.Withheld] for its host, and for each
// free text that no included name covers. It also returns the keys of those texts.
func (b *Batch) PublicManifest(include []string) (m Manifest, withheld []string, err error) {
	isFile := func(text string) bool {
		return slices.ContainsFunc(b.Note().Files, func(f File) bool { return f.Path == path.Clean(strings.Trim(text, "'")) })
	}
	m = b.Manifest
	m.Experiment, err = experiment.ReplaceFreeText(m.Experiment, func(key, text string) string {
		if text == "" || key == experiment.DirectoryKey || isFile(text) || key == "options.command" && optionName.MatchString(text) ||
			slices.ContainsFunc(include, func(name string) bool { return Covers(name, key) }) {
			return text
		}
		if !slices.Contains(withheld, key) {
			withheld = append(withheld, key)
		}
		return experiment.Withheld
	})
	if err != nil {
		return m, nil, err
	}
	public, err := Attach(b.Store, m)
	if err != nil {
		return m, nil, err
	}
	m.Origin.Host, m.Behaviour = experiment.Withheld, maps.Clone(m.Behaviour)
	for name, version := range public.Experiment.Spec.Software {
		if version == experiment.Withheld {
			m.Behaviour["software "+name] = version
		}
	}
	if withheld != nil {
		m.DigestVersion = digestVersion // An earlier digest cannot be computed without those texts.
	}
	return m, withheld, nil
}
