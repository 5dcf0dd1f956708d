package dashboard

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/read/report/chart"
	"github.com/evolane/evolane/read/report/reporttest"
	"github.com/evolane/evolane/read/results"
)

const small = "algorithm=mbeann,neat population=10 evaluations=40 trials=2 held_out=2"

// fixture is a dashboard whose clock stands still unless it is moved.
type fixture struct {
	http.Handler
	t       *testing.T
	memory  *reporttest.Memory
	elapsed atomic.Int64
}

func newFixture(t *testing.T) *fixture {
	memory := reporttest.NewMemory()
	f := fixtureOn(t, memory)
	f.memory = memory
	return f
}

func fixtureOn(t *testing.T, s store.Store) *fixture {
	f, began := &fixture{t: t}, time.Now()
	f.Handler = newHandler(t.Context(), s, Options{Data: t.TempDir()}, "", clock{
		now:  func() time.Time { return began.Add(time.Duration(f.elapsed.Load())) },
		used: func() time.Duration { return 0 },
	})
	return f
}

func (f *fixture) wait(d time.Duration) { f.elapsed.Add(int64(d)) }

func (f *fixture) expect(request string, status int, phrases ...string) *httptest.ResponseRecorder {
	f.t.Helper()
	method, address, _ := strings.Cut(request, " ")
	if strings.HasPrefix(address, "/") {
		address = "http://localhost:1" + address
	}
	response := httptest.NewRecorder()
	f.ServeHTTP(response, httptest.NewRequest(method, address, nil))
	if response.Code != status {
		f.t.Errorf("%s: status %d, want %d: %.200s", request, response.Code, status, response.Body)
	}
	for _, phrase := range phrases {
		if !strings.Contains(response.Body.String(), phrase) {
			f.t.Errorf("%s lacks %q", request, phrase)
		}
	}
	return response
}

func until(evaluations int) func(artifacts.TrialID) int {
	return func(artifacts.TrialID) int { return evaluations }
}

func TestAnswersOnlyToThisMachineAndOnlyReads(t *testing.T) {
	f := newFixture(t)
	for _, host := range []string{"localhost", "LOCALHOST:9", "127.0.0.1:8234", "[::1]:8234"} {
		f.expect("GET http://"+host+"/", http.StatusOK, "no batch")
	}
	for _, host := range []string{"example.com", "localhost.example.com:8234", "127.0.0.1.example.com", "192.0.2.1:8234"} {
		f.expect("GET http://"+host+"/", http.StatusForbidden)
	}
	for _, method := range []string{"POST", "PUT", "DELETE"} {
		f.expect(method+" /batches/a/", http.StatusMethodNotAllowed)
	}
}

func TestFollowsABatchToItsEnd(t *testing.T) {
	f := newFixture(t)
	f.expect("GET /batches/a/", http.StatusNotFound, `&#34;a&#34;`, `<a href="/">All batches`)
	run := reporttest.Start(t, f.memory, "a", "cartpole-swingup", small)
	run.Advance(until(10))
	f.wait(progressEvery)
	f.expect("GET /", http.StatusOK, `href="/batches/a/"`, "running", "25%", "0 of 4")
	f.expect("GET /batches/a/", http.StatusOK, "Unfinished trials: 4 of 4", `href="http://127.0.0.1:8233/namespaces/default/workflows/`, "<summary>Play</summary>")

	run.Advance(until(20))
	f.memory.Reads()
	if f.expect("GET /batches/a/status", http.StatusOK, "25%"); f.memory.Reads() > 0 {
		t.Error("the store was read again at once")
	}
	f.wait(progressEvery)
	f.expect("GET /batches/a/status", http.StatusOK, "50%", "The figures below are from", `data-title="50% · a · evolane"`, "<polyline points=")

	digest := string(run.Finish().Digest())
	f.wait(progressEvery)
	f.expect("GET /batches/a/figures", http.StatusOK, "4 finished trials", digest)
	for name, kind := range map[string]string{"curves.svg": "image/svg+xml", "curves.pdf": "application/pdf"} {
		if got := f.expect("GET /batches/a/"+name, http.StatusOK).Header().Get("Content-Type"); got != kind {
			t.Errorf("%s has the type %s", name, got)
		}
	}
	f.expect("GET /batches/a/other.svg", http.StatusNotFound)
	f.expect("GET /batches/..%2fa/", http.StatusNotFound)
}

func TestComparesBatchesAndListsADamagedOne(t *testing.T) {
	f := newFixture(t)
	reporttest.Start(t, f.memory, "a", "noise", small).Finish()
	reporttest.Start(t, f.memory, "b", "noise", small+" seed=2").Finish()
	reporttest.Check(t, f.memory.Create(t.Context(), "names/c", []byte("?")))
	f.expect("GET /", http.StatusOK, `href="/batches/b/"`, "damaged")
	f.expect("GET /compare", http.StatusBadRequest, "no batch is ticked")
	target := f.expect("GET /compare?batch=a&batch=b", http.StatusSeeOther).Header().Get("Location")
	f.expect("GET "+target, http.StatusOK, "8 finished trials of 2 variants")
}

func TestTheListShowsAlgorithmsScoresAndReasons(t *testing.T) {
	f := newFixture(t)
	f.expect("GET /", http.StatusOK, "evolane run cartpole-swingup")
	best, _ := results.Best(reporttest.Start(t, f.memory, "a", "noise", small).Finish().Trials)
	reporttest.Start(t, f.memory, "b", "broken", small).Finish()
	f.wait(progressEvery)
	f.expect("GET /", http.StatusOK, "mbeann, neat", chart.Number(*best.HeldOut(), 4)+" held-out", "<strong>failed", "the simulator crashed")
}

func TestDamageBehindTheLastRecordsReachesTheList(t *testing.T) {
	f := newFixture(t)
	b := reporttest.Start(t, f.memory, "a", "noise", small).Finish()
	heads, err := b.Heads(t.Context(), b.Trials[1])
	reporttest.Check(t, err)
	key := heads[1].Value.Curve.Key(b.Stored)
	backup, err := f.memory.Get(t.Context(), key)
	reporttest.Check(t, err)
	reporttest.Check(t, f.memory.Delete(t.Context(), key))
	await := func(state string) {
		for tries := 0; !strings.Contains(f.expect("GET /", http.StatusOK).Body.String(), "<strong>"+state); tries++ {
			if f.wait(progressEvery); tries == 6000 {
				t.Fatal("the batch is never " + state)
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
	await("damaged")
	f.expect("GET /batches/a/", http.StatusInternalServerError, "evolane audit a", `<a href="/">All batches`)
	reporttest.Check(t, f.memory.Create(t.Context(), key, backup))
	await("finished")
}

func TestAStoppedBatchShowsHowToResumeIt(t *testing.T) {
	f := newFixture(t)
	b := reporttest.Start(t, f.memory, "a", "noise", small).Advance(until(10))
	reporttest.Check(t, b.Stored.EndSession(t.Context(), b.Event.Number, artifacts.Event{Kind: artifacts.Interrupted}))
	f.expect("GET /batches/a/", http.StatusOK, "Batch a was interrupted", "evolane resume a")
}

func TestProgressFollowsTheBudgetOrTheClock(t *testing.T) {
	b := reporttest.Start(t, reporttest.NewMemory(), "a", "noise", small+" scale_inputs=false").Advance(until(10))
	began := b.Event.Value.Time
	// All trials took 10 minutes for a quarter of their 40 evaluations, and 10 episodes end each.
	b.Experiment.HeldOut, b.Experiment.Final, b.Experiment.Problem.StepRewards = 10, 0, false
	for i := range b.Trials {
		b.Trials[i].Head.Time, b.Trials[i].Head.Seconds = began.Add(10*time.Minute), 600
	}
	for _, c := range []struct {
		limit, elapsed time.Duration
		want           string
	}{
		{0, 15 * time.Minute, "25 About 35 min left."},
		{time.Hour, 15 * time.Minute, "25 About 35 min left."},
		{20 * time.Minute, 15 * time.Minute, "75 About 5 min left."},
		{20 * time.Minute, 21 * time.Minute, "99 Finishing."},
	} {
		if b.Event.Value.Plan.Deadline = (time.Time{}); c.limit > 0 {
			b.Event.Value.Plan.Deadline = began.Add(c.limit)
		}
		e := entry{Batch: b, State: results.Running, seen: began.Add(c.elapsed)}
		reporttest.Check(t, e.follow(t.Context(), entry{}))
		if got := fmt.Sprint(e.Percent(), " ", e.Left()); got != c.want || !strings.Contains(e.Silence(), "Nothing has been stored") {
			t.Errorf("%v into %v: %q, want %q, and %q", c.elapsed, c.limit, got, c.want, e.Silence())
		}
	}
}

func TestANameThatPassesToAnotherBatchShowsThatOne(t *testing.T) {
	f := newFixture(t)
	reporttest.Start(t, f.memory, "a", "noise", small).Finish()
	f.expect("GET /batches/a/", http.StatusOK, "<h2>noise")
	reporttest.Check(t, f.memory.Delete(t.Context(), "names/a"))
	reporttest.Start(t, f.memory, "a", "flat", small).Finish()
	f.wait(progressEvery)
	f.expect("GET /batches/a/", http.StatusOK, "<h2>flat")
}

func TestReadingTakesABoundedShareOfTheTime(t *testing.T) {
	var p paced[int]
	now, used := time.Now(), time.Duration(0)
	c := clock{func() time.Time { return now }, func() time.Duration { return used }}
	for end := now.Add(time.Hour); now.Before(end); now = now.Add(time.Second) {
		_, err := p.get(c, time.Second, nil, func(readings int) (int, error) {
			now, used = now.Add(5*time.Second), used+time.Second
			return readings + 1, nil
		})
		reporttest.Check(t, err)
	}
	if p.value != 1+18 {
		t.Errorf("%d readings of a CPU-second each in an hour, want the first and 0.5%% of it", p.value)
	}
}

func TestAResumptionKeepsTheTimeThatWasUsed(t *testing.T) {
	run := reporttest.Start(t, reporttest.NewMemory(), "a", "noise", small)
	b := run.Load()
	last, plan := b.Event, b.Event.Value.Plan
	plan.Deadline = time.Now().Add(time.Hour).UTC()
	var times []time.Time
	for _, kind := range []artifacts.EventKind{artifacts.Started, artifacts.Interrupted, artifacts.Started} {
		var err error
		last, err = b.Stored.AddEvent(t.Context(), last, artifacts.Event{Kind: kind, Plan: plan})
		reporttest.Check(t, err)
		times = append(times, last.Value.Time)
	}
	e := entry{Batch: run.Load()}
	reporttest.Check(t, e.follow(t.Context(), entry{}))
	if used, want := times[2].Sub(e.began), times[1].Sub(times[0]); used != want {
		t.Errorf("the second session starts with %v used, want %v", used, want)
	}
	killed, resumed := last.Value, last.Value
	resumed.Time, resumed.Plan.Deadline = killed.Time.Add(24*time.Hour), killed.Plan.Deadline.Add(24*time.Hour-time.Minute)
	if used := timeUsed(killed, resumed); used != time.Minute {
		t.Errorf("a session that was killed after a minute used %v", used)
	}
}

func TestATrialSaysWhetherItStillLearns(t *testing.T) {
	for last, want := range map[int]string{30: "still rising", 12: "no gain since evaluation 120"} {
		var rows []logbook.Row
		for i := 1; i <= 30; i++ {
			score := min(i, last)
			rows = append(rows, logbook.Row{Progress: logbook.Progress{Evaluations: 10 * i, Champion: score, Best: float64(score)}, MeanFitness: float64(score)})
		}
		rows[20].Report = &strategy.Report{Figures: map[string]float64{"model_error": 0.25}}
		l := learningOf(rows)
		if l.Trend != want || l.Score != fmt.Sprint(last) || l.Figures != "model error 0.25" || !strings.HasPrefix(l.Spark, "0,100 ") || !strings.HasSuffix(l.Spark, " 100,0") {
			t.Errorf("with gains up to row %d: %q, %q, %q, %q", last, l.Trend, l.Score, l.Figures, l.Spark)
		}
	}
}
