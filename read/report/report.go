// Package report turns a study into a page with figures and tables, and the files beside it.
package report

import (
	"context"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/report/chart"
	"github.com/evolane/evolane/read/report/motion"
	"github.com/evolane/evolane/read/report/study"
)

// Report is everything that the page shows.
type Report struct {
	Title string
	// Stopped are the batches that have neither finished nor are running.
	Stopped  []Stopped
	Sections []Section
	Batches  []Batch
	// Files belong beside the page. Each is made when it is asked for.
	Files []File
}

// File is a figure, a table or an experiment.
type File struct {
	Name    string
	Content func() ([]byte, error)
}

// Section is about one task.
type Section struct {
	ID, Title string
	// Answer says who is better on fresh episodes.
	Answer string
	// Findings say what the data shows, and Caveats what it does not.
	Findings, Caveats []string
	Parts             []Part
}

// Part is a topic within a section.
type Part struct {
	ID, Title, Note string
	Remarks         []Remark
	Figures         []Figure
	Tables          []Table
	// Handover is set in the part on the best controller.
	Handover *Handover
}

// Remark is an algorithm's note, with the trial that it is from.
type Remark struct{ Text, Source string }

// Figure is a drawing, or else an animation.
type Figure struct {
	// Name is that of its files, without the extension.
	Name, Title, Caption string
	SVG                  template.HTML
	Animation            template.URL
	// Folded animations do not play, and so use no processor, until they are opened.
	Folded bool
}

// Options are a reader's choices.
type Options struct {
	// Baseline is the label of the group that others are held against. It may be empty.
	Baseline string
	// Live says that batches may be running on this machine.
	Live bool
	// Data is the folder that holds this machine's locks.
	Data string
	// Folder is where the report is written. A live one has none.
	Folder string
	Shell  Shell
	// Include names the settings whose free text a written report may show.
	Include []string
}

// Build makes a study's report. It starts no program that a batch names.
func Build(ctx context.Context, s *study.Study, options Options) (*Report, error) {
	r := &Report{}
	var names []string
	for _, b := range s.Batches {
		names = append(names, b.Name)
	}
	r.Title = strings.Join(names, ", ")
	taken := namer{}
	for _, task := range s.Tasks {
		b := newBuilder(task, options)
		b.report, b.taken = r, taken
		if len(s.Tasks) > 1 {
			b.prefix = taken.unique(task.Name) + "-"
		}
		section, err := b.section(ctx, s)
		if err != nil {
			return nil, err
		}
		r.Sections = append(r.Sections, section)
	}
	for _, b := range s.Batches {
		if err := r.addBatch(b, s, options); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// builder makes the section of one task.
type builder struct {
	*study.Task
	options  Options
	baseline *study.Group
	// comparisons has each measure, and main is the one that ranks the groups.
	comparisons []study.Comparison
	main        study.Comparison
	// featured are the groups that get curves and figures of their own.
	featured []*study.Group
	// film is the best controller's episode, once that has been drawn.
	film *motion.Film

	report *Report
	prefix string
	taken  namer
	// err is the first failure to draw.
	err error
}

// mostFeatured fills two figures with as many curves as there are colours.
const mostFeatured = 2 * chart.Colours

func newBuilder(task *study.Task, options Options) *builder {
	b := &builder{Task: task, options: options, baseline: task.Baseline(options.Baseline), taken: namer{}}
	for _, m := range task.Measures() {
		b.comparisons = append(b.comparisons, task.Compare(m, b.baseline))
	}
	b.main = b.mainComparison()
	preferred := []*study.Group{b.baseline}
	for _, sample := range b.main.Ranked() {
		preferred = append(preferred, sample.Group)
	}
	chosen := map[*study.Group]bool{}
	for _, g := range append(preferred, task.Groups...) {
		if len(chosen) < mostFeatured {
			chosen[g] = true
		}
	}
	b.featured = slices.DeleteFunc(slices.Clone(task.Groups), func(g *study.Group) bool { return !chosen[g] })
	return b
}

// rankedByYMax are the tasks of Komura et al., whose paper compares methods by y_max.
var rankedByYMax = []string{"cartpole-swingup", "halfcheetah-v4", "ant-v4"}

// mainComparison is the first one, but the held-out score takes the place of y_max. Only on
// that paper's tasks does y_max stay, unless it holds more luck for some groups than for others.
func (b *builder) mainComparison() study.Comparison {
	i := slices.IndexFunc(b.comparisons, func(c study.Comparison) bool {
		return c.Key == study.HeldOut && (len(c.Pairs) > 0 || len(b.Groups) == 1)
	})
	if i < 0 || b.comparisons[0].Key != study.Best || slices.Contains(rankedByYMax, b.Name) && len(b.onlyExamined()) == 0 {
		return b.comparisons[0]
	}
	return b.comparisons[i]
}

// mainFirst returns the comparisons in the order in which the page shows them.
func (b *builder) mainFirst() []study.Comparison {
	others := slices.DeleteFunc(slices.Clone(b.comparisons), func(c study.Comparison) bool { return c.Key == b.main.Key })
	return append([]study.Comparison{b.main}, others...)
}

func (b *builder) section(ctx context.Context, s *study.Study) (Section, error) {
	findings := append(b.answers(ctx), b.findings()...)
	section := Section{ID: b.prefix + "task", Title: b.Name, Answer: findings[0], Findings: findings[1:], Caveats: b.caveats()}
	if slices.ContainsFunc(s.Tasks, func(other *study.Task) bool { return other != b.Task && other.Name == b.Name }) {
		section.Title += ", as in " + b.Groups[0].Batch.Name
		section.Caveats = append(section.Caveats, "Other batches of this report ran the task with other options or versions, so they have a section of their own.")
	}
	if len(b.featured) < len(b.Groups) {
		section.Caveats = append(section.Caveats, fmt.Sprintf(
			"Curves, networks and timelines are drawn for the baseline and the best of the other variants, %d in all. Tables and box plots have all %d.", len(b.featured), len(b.Groups)))
	}
	scores, controller := b.fitnessPart(), []Part{b.controllerPart(ctx), b.tracePart(ctx)}
	opening := append([]Part{scores}, controller...)
	// With nothing to compare, the reader has come for the controller.
	if len(b.Groups) == 1 && len(b.Groups[0].Unfinished) == 0 {
		opening = append(controller, scores)
	}
	for _, part := range append(opening,
		b.extensionPart(), b.sweepPart(), b.statisticsPart(), b.networkPart(ctx), b.searchPart(ctx), b.reportedPart(ctx), b.trialsPart(),
	) {
		if part.Handover != nil || len(part.Figures)+len(part.Tables)+len(part.Note)+len(part.Remarks) > 0 {
			part.ID = b.prefix + slug(part.Title)
			section.Parts = append(section.Parts, part)
		}
	}
	return section, b.err
}

// failed notes an error, so that the parts need not hand one back each.
func (b *builder) failed(err error) bool {
	if b.err == nil {
		b.err = err
	}
	return err != nil
}

func (b *builder) style(g *study.Group) chart.Style {
	if i := slices.Index(b.featured, g); i >= 0 {
		return chart.Nth(i)
	}
	return chart.Style{Colour: chart.Grey}
}

// draw adds a figure, with the data that it shows.
func (b *builder) draw(p *Part, name, title, caption string, drawing chart.Figure, data table.Table) {
	svg, err := drawing.SVG()
	b.failed(err)
	// The chart has escaped all text in it.
	f := Figure{Name: b.taken.unique(b.prefix + name), Title: title, Caption: caption, SVG: template.HTML(svg)}
	p.Figures = append(p.Figures, f)
	b.report.Files = append(b.report.Files, File{f.Name + ".svg", ready(svg)}, File{f.Name + ".pdf", drawing.PDF}, csvFile(f.Name, data))
}

func (b *builder) tabulate(p *Part, tables ...Table) {
	for _, t := range tables {
		if len(t.Rows) > 0 {
			t.Name = b.taken.unique(b.prefix + t.Name)
			p.Tables = append(p.Tables, t)
			b.report.Files = append(b.report.Files, File{t.Name + ".csv", t.csv}, File{t.Name + ".tex", t.latex})
		}
	}
}

func ready(content []byte) func() ([]byte, error) {
	return func() ([]byte, error) { return content, nil }
}

// namer gives out names that are fit for any file system, each once.
type namer map[string]bool

var unfit = regexp.MustCompile(`[^a-z0-9]+`)

func slug(text string) string {
	s := unfit.ReplaceAllString(strings.ToLower(text), "-")
	return strings.Trim(s[:min(len(s), 80)], "-")
}

func (taken namer) unique(text string) string {
	name := slug(text)
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s-%d", slug(text), n)
	}
	taken[name] = true
	return name
}
