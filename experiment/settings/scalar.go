package settings

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// mostDigits keeps exact arithmetic on a number quick.
const mostDigits = 800

var (
	decimal     = regexp.MustCompile(`^-?\d+(\.\d+)?([eE][-+]?\d{1,3})?$`)
	leadingZero = regexp.MustCompile(`^-?0\d`)
	// groupedByDots matches 20.000, which many countries write for 20,000.
	groupedByDots = regexp.MustCompile(`\.\d{3}$`)
)

// ParseCount reads a whole number from 0, such as 10000, 10_000 or 1e4. It
// refuses fractions, leading zeros and overflow.
func ParseCount(s string) (int, error) {
	n, err := parseWhole(s, math.MaxInt)
	return int(n), err
}

func parseWhole(s string, most uint64) (uint64, error) {
	plain, err := decimalText(s, "a whole number, such as 200 or 1e4")
	if err != nil {
		return 0, err
	}
	n, _ := new(big.Rat).SetString(plain)
	switch {
	case n.Sign() < 0:
		return 0, fmt.Errorf("%s is negative", quote(s))
	case !n.IsInt():
		return 0, fmt.Errorf("%s is not a whole number", quote(s))
	case groupedByDots.MatchString(plain):
		return 0, fmt.Errorf("%s is ambiguous: write the number without a dot", quote(s))
	case !n.Num().IsUint64() || n.Num().Uint64() > most:
		return 0, fmt.Errorf("%s is too large", quote(s))
	}
	return n.Num().Uint64(), nil
}

// ParseNumber reads a finite decimal number.
func ParseNumber(s string) (float64, error) {
	plain, err := decimalText(s, "a finite number, such as 0.5 or 1e-3")
	if err != nil {
		return 0, err
	}
	x, err := strconv.ParseFloat(plain, 64)
	if err != nil {
		return 0, fmt.Errorf("%s is too large", quote(s))
	}
	return x, nil
}

func decimalText(s, wanted string) (string, error) {
	plain := plainNumber(strings.TrimSpace(s))
	if len(plain) > mostDigits || !decimal.MatchString(plain) {
		return "", fmt.Errorf("%s is not %s", quote(s), wanted)
	}
	if leadingZero.MatchString(plain) {
		return "", fmt.Errorf("%s has a leading zero, which some programs read as octal: leave it out", quote(s))
	}
	return plain, nil
}

func parseDuration(s string) (time.Duration, error) {
	d, err := time.ParseDuration(strings.ReplaceAll(s, " ", ""))
	if err != nil || d < 0 {
		return 0, fmt.Errorf("%s is not a duration with a unit, such as 30s, 5m or 1h30m", quote(s))
	}
	return d, nil
}

// isTruthWord says whether YAML 1.1, and so PyYAML, reads a word as true or false where YAML 1.2 reads text.
func isTruthWord(s string) bool {
	return slices.Contains([]string{"yes", "Yes", "YES", "no", "No", "NO", "on", "On", "ON", "off", "Off", "OFF"}, s)
}

func parseTruth(s string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(s)) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, fmt.Errorf("%s is neither true nor false", quote(s))
}
