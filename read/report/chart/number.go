package chart

import (
	"math"
	"strconv"
	"strings"
)

// Number spells x with the given significant digits, or all of its whole ones.
func Number(x float64, digits int) string {
	s := Alike(digits, x)(x)
	if strings.Contains(s, ".") && !strings.Contains(s, "e") {
		s = strings.TrimSuffix(strings.TrimRight(s, "0"), ".")
	}
	return s
}

// Alike returns a way to spell numbers with equally many decimals: enough to give
// the largest of the values its significant digits.
func Alike(digits int, values ...float64) func(float64) string {
	largest := 0.0
	for _, v := range values {
		largest = max(largest, math.Abs(v))
	}
	if largest == 0 {
		return Fixed(0)
	}
	if largest < 1e-4 || largest >= 1e12 {
		return func(x float64) string { return strings.ReplaceAll(strconv.FormatFloat(x, 'g', digits, 64), "-", "−") }
	}
	return Fixed(max(0, digits-1-int(math.Floor(math.Log10(largest)))))
}

// Fixed returns a way to spell numbers with some decimals, commas and a true minus sign.
func Fixed(decimals int) func(float64) string {
	return func(x float64) string {
		s := strconv.FormatFloat(math.Abs(x), 'f', decimals, 64)
		whole, _, _ := strings.Cut(s, ".")
		for i := len(whole) - 3; i > 0; i -= 3 {
			s = s[:i] + "," + s[i:]
		}
		if x < 0 && strings.ContainsAny(s, "123456789") {
			return "−" + s
		}
		return s
	}
}
