// Package expression records arithmetic that users write as text, such as
// "-abs(level - 2) - 0.1*sum(square(flows))", into a kernel. The syntax is Go's, and
// the caller says what the names mean.
//
// Every value is a [List] of numbers, and a truth is 1 or 0. Operators work on
// each element, and a list of one goes with every element of another.
package expression

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"
)

// MaxBytes is the length of the longest expression.
const MaxBytes = 10_000

// Expression is a parsed expression.
type Expression struct {
	// key says where the user wrote it.
	key, text string
	tree      ast.Expr
}

// Error is a fault in an expression.
type Error struct {
	// Key is the one that the expression was parsed with.
	Key     string
	Problem error
}

func (e *Error) Error() string { return e.Key + ": " + e.Problem.Error() }
func (e *Error) Unwrap() error { return e.Problem }

// habits holds what other languages would take, and Go would misread or refuse in its own terms.
var habits = []struct{ text, advice string }{
	{"//", "there are no comments and no whole division"},
	{"/*", "there are no comments"},
	{"**", "write a power as square(x) or pow(x, y)"},
	{"^", "write a power as square(x) or pow(x, y)"},
	{" and ", "write && for and"},
	{" or ", "write || for or"},
	{"<-", "put a space between < and a minus sign"},
	{"'", `put a name in double quotes, as in group["two words"]`},
}

// Parse reads an expression. Its errors, and those of its evaluation, carry the key.
func Parse(key, text string) (*Expression, error) {
	if len(text) > MaxBytes {
		return nil, &Error{key, fmt.Errorf("an expression has at most %d bytes", MaxBytes)}
	}
	// Go would end an expression at the end of a line.
	e := &Expression{key: key, text: strings.NewReplacer("\n", " ", "\r", " ").Replace(text)}
	quoted := false
	for at := range e.text {
		quoted = quoted != (e.text[at] == '"')
		for _, habit := range habits {
			if !quoted && strings.HasPrefix(e.text[at:], habit.text) {
				return nil, e.syntaxError(at, habit.advice)
			}
		}
	}
	var err error
	if e.tree, err = parser.ParseExprFrom(token.NewFileSet(), "", e.text, parser.SkipObjectResolution); err != nil {
		first := err.(scanner.ErrorList)[0] //nolint:errorlint // the parser documents this type
		return nil, e.syntaxError(first.Pos.Offset, first.Msg)
	}
	return e, nil
}

func (e *Expression) syntaxError(offset int, problem string) error {
	place := "at the end"
	if rest := strings.TrimSpace(e.text[min(offset, len(e.text)):]); rest != "" {
		place = fmt.Sprintf("at %.30q", rest)
	}
	problem = strings.NewReplacer("'EOF'", "the end", "newline", "the end").Replace(problem)
	return &Error{e.key, fmt.Errorf("syntax error %s: %s", place, problem)}
}

// blame returns an error that shows a part of the expression, unless it shows one already.
func (e *Expression) blame(part ast.Expr, err error) error {
	if _, placed := errors.AsType[*Error](err); placed || err == nil {
		return err
	}
	// Positions count from 1.
	return &Error{e.key, fmt.Errorf("in %#.60q: %w", e.text[part.Pos()-1:part.End()-1], err)}
}
