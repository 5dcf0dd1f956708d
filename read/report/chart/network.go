package chart

import (
	"cmp"
	"image/color"
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/network"
)

// MostLinks is how many of a network's links are drawn, the strongest first.
const MostLinks = 600

// Network draws inputs on the left, outputs on the right, and the hidden nodes
// between them, those of each operon in a band, or of each rectified layer in a column.
func Network(g *genome.Genome) Figure {
	stroke := func(style draw.LineStyle) func(draw.Canvas, vg.Point, vg.Point) {
		return func(c draw.Canvas, left, right vg.Point) { c.StrokeLines(style, []vg.Point{left, right}) }
	}
	keys := []key{{"positive weight", stroke(solid(Blue, 1))}, {"negative weight", stroke(solid(Vermilion, 1))}}
	return withLegend(keys, Figure{190, func(c draw.Canvas) {
		caption := textStyle(7.5)
		c.FillText(caption, c.Min, "inputs")
		caption.XAlign = draw.XRight
		c.FillText(caption, vg.Point{X: c.Max.X, Y: c.Min.Y}, "outputs")
		n := layout{Canvas: draw.Crop(c, 14, -14, 11, 0), shape: g.Shape, places: map[int32]vg.Point{}, radii: map[int32]vg.Length{}}
		n.column(0, g.Shape.Inputs, n.Min.X)
		n.column(g.Shape.Inputs, g.Shape.Outputs, n.Max.X)
		if g.Shape.Wiring == genome.Rectified {
			stages := network.Compile(g.Shape).Stages
			n.layers(stages[:len(stages)-1])
			weights := levelled(g, stages)
			n.links(weights, false)
			n.links(weights, true)
		} else {
			// Bands cover the links that only pass behind them.
			n.links(g.Weights(), false)
			n.bands()
			n.links(g.Weights(), true)
		}
		n.nodes()
	}})
}

type layout struct {
	draw.Canvas
	shape  *genome.Shape
	places map[int32]vg.Point
	radii  map[int32]vg.Length
}

func (n layout) height() vg.Length { return n.Max.Y - n.Min.Y }

// place sizes a node by its distance from its neighbours.
func (n layout) place(id int32, at vg.Point, pitch vg.Length) {
	n.places[id], n.radii[id] = at, max(0.3, min(2.4, 0.42*pitch))
}

func (n layout) column(first, count int, x vg.Length) {
	label, aside := textStyle(6), vg.Length(5)
	label.YAlign = draw.YCenter
	if first == 0 {
		label.XAlign, aside = draw.XRight, -aside
	}
	pitch := n.height() / vg.Length(count)
	for i := range count {
		at := vg.Point{X: x, Y: n.Max.Y - pitch*(vg.Length(i)+0.5)}
		n.place(int32(first+i), at, pitch)
		if i%int(math.Ceil(float64(6/pitch))) == 0 {
			n.FillText(label, at.Add(vg.Point{X: aside, Y: 0.5}), strconv.Itoa(i))
		}
	}
}

// layers gives each stage of hidden nodes a column.
func (n layout) layers(stages [][]network.Node) {
	for column, stage := range stages {
		x, pitch := n.Min.X+(n.Max.X-n.Min.X)*vg.Length(column+1)/vg.Length(len(stages)+1), n.height()/vg.Length(len(stage))
		for i, node := range stage {
			n.place(n.shape.Nodes[node.Bias].ID, vg.Point{X: x, Y: n.Max.Y - pitch*(vg.Length(i)+0.5)}, pitch)
		}
	}
}

// levelled returns each weight over the mean size of those into its stage. A wide
// layer feeds the next with small weights, none of which would otherwise be drawn.
func levelled(g *genome.Genome, stages [][]network.Node) []float64 {
	values := slices.Clone(g.Values)
	for _, stage := range stages {
		var links []network.Link
		for _, node := range stage {
			links = append(links, node.Links...)
		}
		total := math.SmallestNonzeroFloat64
		for _, link := range links {
			total += math.Abs(values[link.Weight])
		}
		for _, link := range links {
			values[link.Weight] = values[link.Weight] / total * float64(len(links))
		}
	}
	return values[len(g.Shape.Nodes):]
}

// depths counts the links from the nearest input to each node that one reaches.
func (n layout) depths() map[int32]int {
	targets, depth := map[int32][]int32{}, map[int32]int{}
	for _, link := range n.shape.Links {
		if !link.Disabled {
			targets[link.From] = append(targets[link.From], link.To)
		}
	}
	var queue []int32
	for i := range int32(n.shape.Inputs) {
		queue = append(queue, i)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, to := range targets[queue[0]] {
			if depth[to] == 0 {
				depth[to] = depth[queue[0]] + 1
				queue = append(queue, to)
			}
		}
	}
	return depth
}

func (n layout) bands() {
	operons, depth := map[int32][]int32{}, n.depths()
	hidden := n.shape.Nodes[n.shape.Outputs:]
	for _, node := range hidden {
		operons[node.Operon] = append(operons[node.Operon], node.ID)
	}
	total := 0.0
	for _, operon := range slices.Sorted(maps.Keys(operons)) {
		total += math.Sqrt(float64(len(operons[operon])))
	}
	left, right, top := n.Min.X+50, n.Max.X-50, n.Max.Y
	pitch := 3 * n.height() / vg.Length(len(n.shape.Nodes))
	for _, operon := range slices.Sorted(maps.Keys(operons)) {
		ids := operons[operon]
		slices.SortStableFunc(ids, func(a, b int32) int { return depth[a] - depth[b] })
		share := n.height() * vg.Length(math.Sqrt(float64(len(ids)))/total)
		middle, half := top-share/2, 0.46*share
		if n.shape.Wiring == genome.Operons {
			half = min(half, 8+3*vg.Length(len(ids)))
			n.band(operon, box(left, middle-half, right, middle+half), vg.Point{X: left + 2, Y: middle + half}, half)
		}
		for i, id := range ids {
			along := (vg.Length(i) + 0.5) / vg.Length(len(ids))
			n.place(id, vg.Point{X: left + 26 + (right-left-30)*along, Y: middle + 1.5*half*vg.Length(scatter(i)-0.5)}, pitch)
		}
		top -= share
	}
}

func (n layout) band(operon int32, outline vg.Path, corner vg.Point, half vg.Length) {
	n.SetColor(bandColour)
	n.Fill(outline)
	n.SetLineStyle(solid(Orange, 0.5))
	n.Stroke(outline)
	if half >= 3 {
		label := textStyle(6)
		label.YAlign = draw.YTop
		n.FillText(label, corner, "operon "+strconv.Itoa(int(operon)))
	}
}

// links draws either those that touch a hidden node, or the others.
func (n layout) links(weights []float64, hidden bool) {
	var shown []int
	for i, link := range n.shape.Links {
		if !link.Disabled {
			shown = append(shown, i)
		}
	}
	slices.SortStableFunc(shown, func(a, b int) int { return cmp.Compare(math.Abs(weights[a]), math.Abs(weights[b])) })
	shown = shown[max(0, len(shown)-MostLinks):]
	for _, i := range shown {
		link := n.shape.Links[i]
		if hidden != (int(max(link.From, link.To)) >= n.shape.Inputs+n.shape.Outputs) {
			continue
		}
		// A new node's link has the weight 1, beside which all others may be tiny.
		strong := max(math.Abs(weights[shown[len(shown)*9/10]]), math.SmallestNonzeroFloat64)
		strength := math.Pow(min(1, math.Abs(weights[i])/strong), 2)
		colour := Blue
		if weights[i] < 0 {
			colour = Vermilion
		}
		n.SetLineStyle(solid(faint(colour, 0.25+0.5*strength), vg.Length(0.3+0.55*strength)))
		from, to := n.places[link.From], n.places[link.To]
		if from == to {
			n.Stroke(circle(from.Add(vg.Point{Y: 4}), 2.8))
			continue
		}
		var path vg.Path
		path.Move(from)
		if to.X > from.X {
			path.Line(to)
		} else {
			// A link that runs backward arches, so that it does not hide its opposite.
			path.CubeTo(from.Add(vg.Point{X: -8, Y: 10}), to.Add(vg.Point{X: 8, Y: 10}), to)
		}
		n.Stroke(path)
	}
}

func (n layout) nodes() {
	for _, id := range slices.Sorted(maps.Keys(n.places)) {
		var fill color.Color = color.White
		if int(id) >= n.shape.Inputs+n.shape.Outputs {
			fill = Ink
		}
		outline := circle(n.places[id], n.radii[id])
		n.SetColor(fill)
		n.Fill(outline)
		n.SetLineStyle(solid(Ink, min(0.5, n.radii[id]/2)))
		n.Stroke(outline)
	}
}
