package cli

import (
	"archive/zip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/read/audit"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAuditArchiveAndImport(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok(short("b", "--evaluations", "100")...)
	digest := u.digest("b")
	text := u.ok("audit", "b", "--replay", "all", "--expect", strings.ToUpper(digest[:16]))
	for _, part := range []string{"population: 20", "numerics", "warm-up 40", "descent", "gave the same bits", digest} {
		if !strings.Contains(text, part) {
			t.Errorf("the audit lacks %q:\n%s", part, text)
		}
	}
	u.ok(short("fewer", "--evaluations", "100", "--trials", "1")...)
	u.fails(1, "not the expected", "audit", "fewer", "--expect", digest)

	u.ok("archive", "b", "--out", "b.zip")
	u.fails(2, "exists", "archive", "b", "--out", "b.zip")
	u.fails(2, `"b"`, "import", "b.zip")
	u.ok("import", "b.zip", "--data", "elsewhere")
	var report audit.Report
	if u.decode(&report, "audit", "b", "--data", "elsewhere", "--replay", "3"); string(report.Digest) != digest || report.Replay.Steps != 3 {
		t.Errorf("the import's report is %+v", report)
	}

	// The archive's own README says to do these.
	packed, err := zip.OpenReader(filepath.Join(u.dir, "b.zip"))
	check(t, err)
	defer packed.Close()
	reader := newUser(t)
	check(t, os.CopyFS(reader.dir, packed))
	reader.ok("audit", "b", "--data", "store", "--replay", "all", "--expect", digest)
	reader.ok("run", "experiment.yaml", "--name", "again")
	if reader.digest("again") != digest {
		t.Error("the stored settings run to another digest")
	}

	objects, _ := filepath.Glob(filepath.Join(u.dir, "elsewhere", "batches", "*", "objects", "*"))
	check(t, os.Remove(objects[0]))
	u.fails(1, filepath.Base(objects[0]), "audit", "b", "--data", "elsewhere")
	u.fails(1, "not archived", "archive", "b", "--data", "elsewhere", "--out", "damaged.zip")
	if _, err := os.Stat(filepath.Join(u.dir, "damaged.zip")); err == nil {
		t.Error("a failed archive was left behind")
	}
	check(t, os.Remove(filepath.Join(u.dir, "elsewhere", "names", "b")))
	u.fails(1, "names/b is missing", "audit", "b", "--data", "elsewhere")
}

func TestAnotherBuildIsNamed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok(short("b", "--evaluations", "40")...)
	s := store.Files(filepath.Join(u.dir, "evolane-data"))
	b, err := artifacts.Open(t.Context(), s, "b")
	check(t, err)
	b.Manifest.Behaviour["algorithm sa-mbeann"], b.Manifest.Origin.Build.Version = "0", "v0.0.7"
	check(t, s.Delete(t.Context(), b.Key()))
	check(t, b.Publish(t.Context()))

	u.ok("audit", "b")
	u.ok("results", "b")
	u.fails(3, "v0.0.7", "audit", "b", "--replay", "1")
	u.fails(1, `algorithm sa-mbeann was "0"`, "resume", "b", "--evaluations", "100")
}

// Every later release must pass this. The digest of "killed" is that of an unbroken run.
func TestStoredFormats(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	check(t, os.CopyFS(filepath.Join(u.dir, "evolane-data"), os.DirFS("testdata/stores/format-1")))
	u.ok("audit", "finished", "--replay", "all", "--expect", "fadbdaf95479a421fe3c2703c381b6a34f97f52a613445f4231ccffdcec77340")
	u.ok("report", "finished", "killed", "--out", "report")
	u.ok("resume", "killed")
	u.ok("audit", "killed", "--replay", "all", "--expect", "f08cf4992474496750aa34d0c0f45d1000be0b9e0686ba88c47b286b1363a6d3")
}

func TestKillBeforeTheFinalRecord(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok(short("b", "--evaluations", "40")...)
	digest := u.digest("b")
	events, _ := filepath.Glob(filepath.Join(u.dir, "evolane-data", "batches", "*", "events", "*"))
	check(t, os.Remove(events[1]))

	if text := u.ok("audit", "b", "--replay", "all"); !strings.Contains(text, "events/000002") || strings.Contains(text, digest) {
		t.Errorf("the audit does not say that the digest is missing:\n%s", text)
	}
	u.fails(1, "events/000002", "audit", "b", "--expect", digest)
	u.ok("archive", "b", "--out", "b.zip")
	u.ok("import", "b.zip", "--name", "copy")
	u.ok("resume", "copy")
	u.ok("audit", "copy", "--expect", digest)
}

func TestResumeRefusesARuleThatWasPassed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok(short("b", "--evaluations", "100")...)
	digest := u.digest("b")
	u.fails(2, "--steps 1000 is less than", "resume", "b", "--steps", "1000")
	u.fails(2, "--target -1e+09 was passed", "resume", "b", "--target", "-1e9", "--evaluations", "200")
	if u.digest("b") != digest {
		t.Error("a refusal changed the batch")
	}
	u.ok("resume", "b", "--steps", "1e8", "--target", "1e9")
	u.ok(short("whole", "--evaluations", "100", "--steps", "1e8", "--target", "1e9")...)
	if u.digest("b") != u.digest("whole") {
		t.Error("rules that were not passed give another digest than a run with them")
	}
}
