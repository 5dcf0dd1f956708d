package cli

import (
	"os"
	"path/filepath"
	"testing"
)

// stored is a batch that a release wrote, with the digests that the release gave it.
type stored struct {
	name string
	// digest is empty for a batch that was killed. Extended is the digest after a resume with the flags.
	digest, extended string
	flags            []string
}

// The stores are never written again: a change that fails this would lock users out of theirs.
func TestBatchesOfEveryFormatOpenReplayAndResume(t *testing.T) {
	for store, batches := range map[string][]stored{
		"format-1-every-algorithm": {
			{"every", "07d8ca1fcfa8478e41f29fd5d18deeaf", "630aaab79992336cac39ccfb99014f28", []string{"--evaluations", "60"}},
			{"stages", "337d2bc5810e81c8fd41ece43d6055e4", "77c1413f093ba6799c4f23119007ae4e", []string{"--evaluations", "60"}},
			{"snapshots", "", "41b221e26b7d28655398d65b8b4e66e6", []string{"--evaluations", "1760"}},
		},
		"format-2": {
			{"every", "f91ad6473737f791639da7b5b45106e5", "498726d3b0eff59d44b49a6803b3a179", []string{"--evaluations", "40"}},
			{"killed", "", "22c28d3e51af588e09fc18602d54dcf0", []string{"--evaluations", "654"}},
		},
	} {
		for _, b := range batches {
			t.Run(store+"/"+b.name, func(t *testing.T) {
				t.Parallel()
				u := newUser(t)
				check(t, os.CopyFS(filepath.Join(u.dir, "evolane-data"), os.DirFS(filepath.Join("testdata/stores", store))))
				u.ok("list")
				u.ok("report", b.name, "--out", "report")
				if b.digest != "" {
					u.ok("audit", b.name, "--expect", b.digest)
				}
				u.ok(append([]string{"resume", b.name}, b.flags...)...)
				u.ok("audit", b.name, "--replay", "all", "--expect", b.extended)
				u.ok("archive", b.name, "--out", "b.zip")
				u.ok("import", "b.zip", "--name", "copy")
				u.ok("audit", "copy", "--expect", b.extended)
			})
		}
	}
}
