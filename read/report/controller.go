package report

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment/heldout"
	"github.com/evolane/evolane/experiment/provenance"
	"github.com/evolane/evolane/export"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/read/report/chart"
	"github.com/evolane/evolane/read/report/motion"
	"github.com/evolane/evolane/read/report/study"
)

// Handover says how good a controller is, and how to take it away unless it is useless.
type Handover struct {
	Summary string
	// Files map the names of formats to those of the report's files.
	Files   []Fact
	Command string
}

var offered = []struct{ name, format, extension string }{
	{"Python", "python", ".py"}, {"C", "c", ".c"}, {"ONNX", "onnx", ".onnx"}, {"JSON", "json", ".json"},
}

func (b *builder) controllerPart(ctx context.Context) Part {
	p := Part{Title: "The best controller"}
	if best, found := b.pick(ctx, b.Groups...); found {
		standing := b.standingOf(ctx, best)
		if p.Handover = b.handOver(ctx, best, standing); len(standing.Rivals) > 0 {
			b.tabulate(&p, rivalsTable(standing))
		}
		b.drawEpisode(ctx, &p, best)
	}
	return p
}

func (b *builder) standingOf(ctx context.Context, best pick) heldout.Standing {
	standing, err := best.Batch.StandingAmong(ctx, best.Trial.Trial, best.among)
	b.failed(err)
	return standing
}

func (b *builder) handOver(ctx context.Context, best pick, standing heldout.Standing) *Handover {
	_, links := best.genome.Shape.Size()
	h := &Handover{Summary: sentences(standing.Warning(links), best.whose+".", b.testOf(best.Trial), standing.Evidence(standing.HeldOut.Episodes), standing.Trips())}
	if standing.Flaw(links) != "" {
		return h
	}
	number := strconv.Itoa(best.ID.Number)
	h.Command = b.options.Shell.Script(nil, []string{"export", best.Batch.Name, "--algorithm", best.Variant.Label, "--trial", number, "--out", "controller.py"})
	controller, err := best.Batch.Exportable(ctx, best.Trial.Trial, best.genome)
	if b.failed(err) {
		return h
	}
	name := b.taken.unique(b.prefix + "controller")
	for _, o := range offered {
		// A format that cannot hold this network is not offered.
		if content := new(bytes.Buffer); export.Write(content, o.format, controller) == nil {
			h.Files, b.report.Files = append(h.Files, Fact{o.name, name + o.extension}), append(b.report.Files, File{name + o.extension, ready(content.Bytes())})
		}
	}
	return h
}

// testOf says how a trial's controller did in its held-out episodes.
func (b *builder) testOf(t *study.Trial) string {
	test, where := t.Head.HeldOut, ""
	if test == nil || test.Episodes == 0 {
		return "It has had no held-out episodes, so its y_max of " + chart.Number(t.Head.Progress.Best, 4) + " may be luck."
	}
	episodes := plural.Count(test.Episodes, "held-out episode")
	if t.HeldOut() == nil {
		return "It failed in all of its " + episodes + "."
	}
	if b.Staged() {
		where = "It got to " + b.stageName(t.Head.Progress.Stage) + "."
	}
	return sentences(
		where, fmt.Sprintf("Its mean over %s is %s.", episodes, chart.Number(test.Mean, 4)),
		when(test.Failures > 0, fmt.Sprintf("That leaves out the %d in which it failed.", test.Failures)),
		when(b.Spec.Rate != "", fmt.Sprintf("Its %s there is %s%%.", strings.ReplaceAll(b.Spec.Rate, "_", " "), chart.Number(100*test.Rate, 3))),
		when(len(b.Trials()) > 1, "It was picked for that score, which flatters it a little."))
}

func (b *builder) drawEpisode(ctx context.Context, p *Part, best pick) {
	film, err := record(ctx, best)
	if errors.Is(err, motion.ErrNoPicture) || b.failed(ctx.Err()) {
		return
	} else if err != nil {
		p.Note = "The controller cannot be shown: " + err.Error() + "."
		return
	}
	b.film = film
	which := "An episode that it never trained on."
	if best.HeldOut() != nil {
		which = fmt.Sprintf("The median one of its %s, whose mean is %s.", plural.Count(best.Head.HeldOut.Episodes, "held-out episode"), chart.Number(*best.HeldOut(), 4))
	}
	caption := fmt.Sprintf("%s It scores %s in %s.", which, chart.Number(film.Reward, 4), plural.Count(film.Steps, "step"))
	if len(film.Games) > 0 {
		b.draw(p, "champion", "Sample games", caption+" Numbers give the order of the moves.", chart.Games(film.Games), gamesData(film.Games))
	} else if shown := film.Shown(); shown > 0 {
		if shown < film.Steps {
			caption += fmt.Sprintf(" The first %s are shown.", whole(float64(shown)))
		}
		svg := film.SVG()
		f := Figure{
			Name: b.taken.unique(b.prefix + "champion"), Title: "One episode", Caption: caption, Folded: b.options.Live,
			Animation: template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg)),
		}
		p.Figures, b.report.Files = append(p.Figures, f), append(b.report.Files, File{f.Name + ".svg", ready(svg)}, csvFile(f.Name, filmData(film)))
	}
}

// openUnchanged is [study.Open], and fails if the task would give other results than it did.
func openUnchanged(ctx context.Context, best pick) (envs.Task, error) {
	task, err := study.Open(ctx, best.Batch)
	if task == nil || err != nil {
		return nil, err
	}
	// An episode does not depend on the algorithm, which this program may lack.
	manifest := best.Batch.Stored.Manifest
	recorded := maps.Clone(manifest.Behaviour)
	maps.DeleteFunc(recorded, func(name, _ string) bool { return strings.HasPrefix(name, "algorithm ") })
	return task, provenance.BehaviourOf(task.Spec(), nil).Check(recorded, manifest.Origin.Build)
}

// record plays a typical held-out episode, so that nobody picks a flattering one.
func record(ctx context.Context, best pick) (*motion.Film, error) {
	task, err := openUnchanged(ctx, best)
	if task == nil || err != nil {
		return nil, cmp.Or(err, motion.ErrNoPicture)
	}
	episode, err := medianEpisode(ctx, best.Trial)
	if err != nil {
		return nil, err
	}
	request := best.Batch.Stored.HeldOutRequests(best.ID, best.genome, best.Head.Progress.Stage, episode+1)[episode]
	return motion.Record(ctx, task, best.genome, envs.Episode{Seed: request.Seed, Stage: request.Stage})
}

// medianEpisode returns the index of a trial's median held-out episode, or 0 if it has had none.
func medianEpisode(ctx context.Context, t *study.Trial) (int, error) {
	if t.HeldOut() == nil {
		return 0, nil
	}
	episodes, err := t.Head.HeldOut.Results.Get(ctx, t.Batch.Stored)
	if len(episodes) == 0 {
		return 0, err
	}
	ranked := slices.SortedFunc(slices.Values(episodes), func(a, b artifacts.Entry) int { return cmp.Compare(a.Fitness, b.Fitness) })
	return slices.IndexFunc(episodes, func(e artifacts.Entry) bool { return cmp.Compare(e.Fitness, ranked[len(ranked)/2].Fitness) == 0 }), nil
}
