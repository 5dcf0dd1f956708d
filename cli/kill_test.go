package cli

import (
	"flag"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"
)

var kills = flag.Int("kills", 6, "how many times TestKills ends a working evolane with kill -9")

// Each round kills a batch until it finishes, and compares it with one left alone.
func TestKills(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	random := rand.New(rand.NewPCG(9, 9))
	for round, killed := 0, 0; killed < *kills; round++ {
		whole, broken := "whole"+strconv.Itoa(round), "broken"+strconv.Itoa(round)
		settings := []string{"--seed", strconv.Itoa(round), "--algorithm", "sa-mbeann,sa-neat,dneat-c", "--evaluations", "1500"}
		began := time.Now()
		u.ok(short(whole, settings...)...)
		// An early kill falls into the start of the server, and a late one into the last records.
		span := time.Since(began)
		for created, tries := false, 0; ; tries++ {
			args := []string{"resume", broken}
			if !created {
				args = short(broken, settings...)
			}
			p := u.start(args...)
			wait := time.After(time.Duration(random.Float64() * float64(span) * (0.5 + float64(tries)/20)))
			if killed >= *kills {
				wait = nil
			}
			select {
			case <-p.ended:
			case <-wait:
				p.kill()
			}
			if p.ProcessState.Exited() {
				u.expect(p, 0)
				break
			}
			killed++
			created = created || strings.Contains(u.ok("list"), broken+" ")
		}
		if u.digest(broken) != u.digest(whole) || u.ok("results", broken, "--curves", "--format", "csv") != u.ok("results", whole, "--curves", "--format", "csv") {
			t.Fatalf("in round %d the batch that was killed ends differently", round)
		}
		u.ok("audit", broken, "--replay", "2")
		t.Logf("round %d: %d kills so far", round, killed)
	}
}
