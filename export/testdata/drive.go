// Reads lines of a reset flag, an observation and any legal flags, and prints each action and its count of bad inputs.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"

	"drive/policy"
)

func main() {
	var p policy.Policy
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var numbers, action []float64
		var flags []bool
		for _, field := range strings.Fields(lines.Text()) {
			x, _ := strconv.ParseFloat(field, 64)
			numbers, flags = append(numbers, x), append(flags, x != 0)
		}
		if flags[0] {
			p.Reset()
		}
		switch act := any(p.Act).(type) {
		case func([]float64) []float64:
			action = act(numbers[1:])
		case func([]float64, []bool) []float64:
			action = act(numbers[1:], flags[1+policy.Observations:])
		}
		for _, x := range action {
			fmt.Println(x)
		}
		fmt.Println(p.BadInputs())
	}
}
