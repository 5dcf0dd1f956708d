package expression

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// longestLabel fits a figure's axis.
const longestLabel = 60

// Labels names each of an expression's values for people, given how many it has. Known returns the labels
// of a name such as "qpos", or nil. Constant factors, noise and clipping are left out, and labels may repeat.
func (s *Scope) Labels(e *Expression, size int, known func(name string) []string) []string {
	labels := labeller{evaluation{s, e}, known}.labels(e.tree)
	if len(labels) != size || slices.ContainsFunc(labels, func(label string) bool { return len(label) > longestLabel }) {
		return Indexed(fmt.Sprintf("%.*s", longestLabel, strings.Join(strings.Fields(e.text), " ")), size)
	}
	return labels
}

// Indexed returns the labels of a list's values, such as "gyro[2]". A single value has the list's own.
func Indexed(name string, size int) []string {
	if size == 1 {
		return []string{name}
	}
	labels := make([]string, size)
	for i := range labels {
		labels[i] = fmt.Sprintf("%s[%d]", name, i)
	}
	return labels
}

type labeller struct {
	evaluation
	known func(name string) []string
}

// labels is nil for a part that names nothing. It evaluates only names and indices, so it draws no random number.
func (l labeller) labels(node ast.Expr) []string {
	switch n := node.(type) {
	case *ast.ParenExpr:
		return l.labels(n.X)
	case *ast.UnaryExpr:
		return around(n.Op.String(), l.labels(n.X), "")
	case *ast.Ident, *ast.SelectorExpr:
		return l.named(n)
	case *ast.IndexExpr:
		if literal, ok := n.Index.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			return l.named(n)
		}
		all := l.labels(n.X)
		if i, err := l.position(n.Index, len(all), len(all)-1); err == nil {
			return all[i : i+1]
		}
	case *ast.SliceExpr:
		all := l.labels(n.X)
		from := l.bound(n.Low, len(all), 0)
		return all[from:max(from, l.bound(n.High, len(all), len(all)))]
	case *ast.BinaryExpr:
		return joined(l.labels(n.X), n.Op, l.labels(n.Y))
	case *ast.CallExpr:
		return l.called(n)
	}
	return nil
}

func (l labeller) spelt(node ast.Expr) string { return l.text[node.Pos()-1 : node.End()-1] }

func (l labeller) named(node ast.Expr) []string {
	list, err := l.list(node)
	if err != nil {
		return nil
	}
	if labels := l.known(l.spelt(node)); len(labels) == len(list) {
		return labels
	}
	if !slices.ContainsFunc(list, func(x value) bool { _, constant := x.Constant(); return !constant }) {
		return nil
	}
	return Indexed(l.spelt(node), len(list))
}

func (l labeller) bound(node ast.Expr, length, otherwise int) int {
	if node != nil {
		if i, err := l.position(node, length, length); err == nil {
			return i
		}
	}
	return otherwise
}

func (l labeller) called(n *ast.CallExpr) (labels []string) {
	switch function := l.spelt(n.Fun); {
	case len(n.Args) == 0 || Dice(nil)[function].Call != nil:
		return nil
	case function == "clip":
		return l.labels(n.Args[0])
	case function == "concat":
		for _, arg := range n.Args {
			labels = append(labels, l.labels(arg)...)
		}
		return labels
	default:
		return around(function+"(", l.labels(n.Args[0]), ")")
	}
}

func around(before string, labels []string, after string) (wrapped []string) {
	for _, label := range labels {
		wrapped = append(wrapped, before+label+after)
	}
	return wrapped
}

func joined(left []string, op token.Token, right []string) []string {
	if len(left) == 0 || len(right) == 0 {
		return slices.Concat(left, right)
	}
	labels := make([]string, max(len(left), len(right)))
	for i := range labels {
		labels[i] = fmt.Sprint(left[i%len(left)], " ", op, " ", right[i%len(right)])
	}
	return labels
}
