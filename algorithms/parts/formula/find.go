package formula

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/internal/numeric/linalg"
)

const (
	// With more than mostAlike terms of one argument a formula would be a spline, which is wild beyond its examples.
	mostTerms, mostAlike = 12, 2
	// A term must explain leastShare of what the others leave, and an offset offsetShare more than none.
	leastShare, offsetShare = 0.05, 0.02
	// A term counts as if at least this share of it were its own. Near copies would otherwise enter with huge weights that cancel.
	leastOwn = 0.02
	// What is left below this share of the variance comes of rounding, and of offsets that are a little off.
	rounding = 1e-6
)

// plain returns the term of a value, or of the difference of two, in their own units.
func plain(values []Value, first, second int) Term {
	a, b := values[first], values[second]
	if first == second {
		b = Value{}
	}
	return Term{First: first, Second: second, Ratio: float32(b.Scale / a.Scale), Offset: float32((b.Shift - a.Shift) / a.Scale), Weight: 1}
}

// search holds the examples, and the terms that may enter.
type search struct {
	values     []Value
	examples   [][]float32
	y          []float32
	candidates []Term
	// columns has a row for each candidate: its values, with a mean of 0 and a length of 1.
	columns dense.Matrix
}

// Find fits a formula to y. Examples has a row for each value. A difference is tried for each pair.
func Find(values []Value, pairs [][2]int, examples [][]float32, y []float32) Formula {
	s := &search{values: values, examples: examples, y: y}
	for i := range values {
		s.propose(i, i)
	}
	for _, pair := range pairs {
		s.propose(pair[0], pair[1])
	}
	s.columns = dense.NewMatrix(len(s.candidates), len(y))
	for i, t := range s.candidates {
		for j, x := range normalised(s.column(t)) {
			s.columns.Row(i)[j] = float32(x)
		}
	}

	terms := s.grow(nil)
	// An early choice may have stood in for several later ones.
	for range 2 * len(terms) {
		if len(terms) > 0 {
			first, others := terms[0], slices.Clone(terms[1:])
			if left := s.leave(others); left.share(s.column(first)) >= leastShare && left.squares > rounding {
				others = append(others, s.best(left, first))
			}
			terms = others
		}
	}
	return s.fit(s.grow(terms))
}

// propose adds the candidates of a value or a difference: without an offset, and with some that it passes.
func (s *search) propose(first, second int) {
	t := plain(s.values, first, second)
	if s.values[first].Scale == 0 || !(t.Ratio < 1e3) {
		return
	}
	centred := t
	centred.Offset = 0
	sorted := slices.Sorted(slices.Values(s.column(centred)))
	var offsets []float32
	if float32(sorted[0]) <= t.Offset && t.Offset <= float32(sorted[len(sorted)-1]) {
		offsets = append(offsets, t.Offset)
	}
	for _, tenths := range []int{1, 3, 5, 7, 9} {
		offsets = append(offsets, float32(sorted[len(sorted)*tenths/10]))
	}
	if first == second {
		s.candidates = append(s.candidates, centred)
	}
	for _, t.Kind = range []Kind{Absolute, Square} {
		for _, t.Offset = range slices.Compact(slices.Clone(offsets)) {
			s.candidates = append(s.candidates, t)
		}
	}
}

func (s *search) column(t Term) []float64 {
	sums := make([]float32, len(s.y))
	t.add(sums, s.examples)
	return widened(sums)
}

func (s *search) grow(terms []Term) []Term {
	for len(terms) < mostTerms && len(s.candidates) > 0 && len(s.y) > 8*len(terms) {
		left := s.leave(terms)
		t := s.best(left, Term{})
		if left.squares <= rounding || left.share(s.column(t)) < max(leastShare, 20/float64(len(s.y))) {
			break
		}
		// An offset that was tuned without the new term is a little off, and further terms would only mend that.
		terms = append(terms, t)
		for i := range terms {
			terms[i], _ = s.tune(s.leave(slices.Delete(slices.Clone(terms), i, i+1)), terms[i])
		}
	}
	return terms
}

// remainder is what some terms leave of y, whose length was 1, with an orthonormal basis of theirs.
type remainder struct {
	terms   []Term
	basis   [][]float64
	errors  []float64
	squares float64
}

func (s *search) leave(terms []Term) (r remainder) {
	r.terms = terms
	for _, t := range terms {
		r.basis = append(r.basis, normalised(r.apart(s.column(t))))
	}
	r.errors = r.apart(widened(s.y))
	r.squares = dot(r.errors, r.errors)
	return r
}

// admits says whether a term may enter, given its product with the errors.
func (r remainder) admits(t Term, along float64) bool {
	alike := 0
	for _, other := range r.terms {
		if other.First == t.First && other.Second == t.Second {
			alike++
		}
	}
	return alike < mostAlike && (t.Kind == Linear || along < 0)
}

// apart returns the part of a column that the terms do not span, if its length were 1.
func (r remainder) apart(column []float64) []float64 {
	column = normalised(column)
	for _, b := range r.basis {
		along := dot(column, b)
		for j, x := range b {
			column[j] = math.FMA(-along, x, column[j])
		}
	}
	return column
}

// share returns how much of the remainder a column would explain.
func (r remainder) share(column []float64) float64 {
	column = r.apart(column)
	along := dot(column, r.errors)
	return along * along / max(dot(column, column), leastOwn) / max(r.squares, rounding)
}

// best returns the term that explains most of a remainder: a given one, or the best candidate with its offset tuned.
func (s *search) best(r remainder, given Term) Term {
	directions := dense.NewMatrix(len(s.y), 1+len(r.basis))
	for i, direction := range append([][]float64{normalised(r.errors)}, r.basis...) {
		for j, x := range direction {
			directions.Row(j)[i] = float32(x)
		}
	}
	along := dense.NewMatrix(len(s.candidates), directions.Columns)
	dense.Multiply(along, s.columns, directions)
	found, most := given, 0.0
	for i, t := range s.candidates {
		row := widened(along.Row(i))
		if share := row[0] * row[0] / max(1-dot(row[1:], row[1:]), leastOwn); share > most && r.admits(t, row[0]) {
			found, most = t, share
		}
	}
	given, before := s.tune(r, given)
	if found, share := s.tune(r, found); share > before {
		return found
	}
	return given
}

// tune moves a term's offset while that helps, and returns the share that it then explains.
func (s *search) tune(r remainder, t Term) (Term, float64) {
	share := r.share(s.column(t))
	if t.Kind == Linear {
		return t, share
	}
	for step := float32(0.5); step > 1e-5; step /= 2 {
		for _, offset := range []float32{t.Offset - step, t.Offset + step} {
			other := t
			other.Offset = offset
			if more := r.share(s.column(other)); more > share {
				t, share = other, more
			}
		}
	}
	bare := t
	bare.Offset = plain(s.values, t.First, t.Second).Offset
	if without := r.share(s.column(bare)); share-without <= offsetShare*(1-without) {
		return bare, without
	}
	return t, share
}

// fit gives some terms their weights.
func (s *search) fit(terms []Term) Formula {
	columns := [][]float64{slices.Repeat([]float64{1}, len(s.y))}
	for _, t := range terms {
		t.Weight = 1
		columns = append(columns, s.column(t))
	}
	columns = append(columns, widened(s.y))
	g := linalg.NewGram(len(columns), len(s.y), func(j int, values []float64) float64 {
		for i, column := range columns {
			values[i] = column[j]
		}
		return 1
	})
	for i := range len(terms) + 1 {
		g.Sweep(i, 1e-12)
	}
	f, weights := Formula{Terms: terms, Unexplained: s.leave(terms).squares}, g[len(terms)+1]
	f.Constant = float32(weights[0])
	for i := range terms {
		terms[i].Weight = float32(weights[1+i])
	}
	if i := slices.IndexFunc(terms, func(t Term) bool { return t.Kind != Linear && t.Weight > 0 }); i >= 0 {
		return s.fit(slices.Delete(terms, i, i+1))
	}
	return f
}

func widened(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, x := range values {
		wide[i] = float64(x)
	}
	return wide
}

func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum = math.FMA(x, b[i], sum)
	}
	return sum
}

// normalised returns a copy with a mean of 0 and a length of 1, or zeros if the values are all the same.
func normalised(values []float64) []float64 {
	mean, centred := 0.0, make([]float64, len(values))
	for _, x := range values {
		mean += x - values[0]
	}
	for i, x := range values {
		centred[i] = x - values[0] - mean/float64(len(values))
	}
	if length := math.Sqrt(dot(centred, centred)); length > 0 {
		for i := range centred {
			centred[i] /= length
		}
	}
	return centred
}
