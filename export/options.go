package export

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Options fit an export to its target. The zero value gives float64 and the usual names.
type Options struct {
	// Float32 makes the formats c and onnx compute in float32. Their observations may stay wider: see [Float32Policy.WideInputs].
	Float32 bool
	// Prefix starts every name that the format c defines. It is "policy" if empty.
	Prefix string
}

var (
	prefixPattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]{0,39}$`)
	// reservedInC holds the keywords up to C23, and the functions that every build has.
	reservedInC = strings.Fields(`alignas alignof asm auto bool break case char const constexpr continue default do double
		else enum extern false float for goto if inline int long nullptr register restrict return short signed sizeof static
		static_assert struct switch thread_local true typedef typeof typeof_unqual union unsigned void volatile while exp main`)
)

// Check says why a format cannot be written with these options, if it cannot.
func (o Options) Check(format string) error {
	switch {
	case writers[format] == nil:
		return fmt.Errorf("unknown format %q: choose from %s", format, strings.Join(Formats(), ", "))
	case o.Float32 && format != "c" && format != "onnx":
		return fmt.Errorf("the precision float32 is for the formats c and onnx, not %s", format)
	case o.Prefix == "":
		return nil
	case format != "c":
		return fmt.Errorf("a prefix is for the format c, not %s", format)
	case !prefixPattern.MatchString(o.Prefix):
		return fmt.Errorf("the prefix %q must be a letter, then at most 39 letters, digits or underscores", o.Prefix)
	case slices.Contains(reservedInC, o.Prefix):
		return fmt.Errorf("the prefix %q already has a meaning in C", o.Prefix)
	}
	return nil
}
