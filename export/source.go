package export

import (
	"cmp"
	"embed"
	"encoding/json"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/template"
)

//go:embed templates
var templates embed.FS

// writeSource returns the writer for a template.
func writeSource(name string) writer {
	return func(w io.Writer, c Controller, o Options) error {
		t, err := tabulate(c, o)
		if err != nil {
			return err
		}
		prefix := cmp.Or(o.Prefix, "policy")
		source, err := template.New(name).Funcs(template.FuncMap{
			"real":     o.literal,
			"reals":    func(indent string, numbers []float64) string { return list(indent, numbers, o.literal) },
			"doubles":  func(indent string, numbers []float64) string { return list(indent, numbers, Options{}.literal) },
			"integers": func(indent string, numbers []int) string { return list(indent, numbers, strconv.Itoa) },
			"json":     asJSON,
			"symbols":  symbols,
			"quoted":   quoted,
			"unit":     func(name string) string { return unitComment(c.Spec.Names.Units[name]) },
			"cInteger": cInteger,
			"prefix":   func() string { return prefix },
			"PREFIX":   func() string { return strings.ToUpper(prefix) },
			"levels":   func() []float64 { return []float64{lowestLevel, highestLevel} },
		}).ParseFS(templates, "templates/"+name)
		if err != nil {
			return err
		}
		return source.Execute(w, t)
	}
}

// literal writes a number that no language takes for a whole one.
func (o Options) literal(x float64) string {
	bits, suffix := 64, ""
	if o.Float32 {
		bits, suffix = 32, "f"
	}
	text := strconv.FormatFloat(x, 'g', -1, bits)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text + suffix
}

// list returns numbers as indented lines, with a comma after each.
func list[T any](indent string, numbers []T, format func(T) string) string {
	const width = 84
	var text strings.Builder
	length := width
	for _, number := range numbers {
		item := format(number)
		if length += len(item) + 2; length > width {
			text.WriteString("\n" + indent)
			length = len(item) + 2
		} else {
			text.WriteString(" ")
		}
		text.WriteString(item + ",")
	}
	if text.Len() == 0 {
		return ""
	}
	return text.String() + "\n"
}

// cInteger returns the smallest type of C that holds the numbers.
func cInteger(numbers []int) string {
	within := func(most int) bool {
		return !slices.ContainsFunc(numbers, func(n int) bool { return n < 0 || n > most })
	}
	switch {
	case within(math.MaxUint8):
		return "uint8_t"
	case within(math.MaxUint16):
		return "uint16_t"
	}
	return "int32_t"
}

// asJSON also gives a Python literal, for a value without booleans or nulls.
func asJSON(value any) (string, error) {
	text, err := json.Marshal(value)
	return string(text), err
}
