package archive_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/store/storetest"
	"github.com/evolane/evolane/read/archive"
	"github.com/evolane/evolane/read/audit"
	"github.com/evolane/evolane/run/batchtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func packed(t testing.TB) ([]byte, artifacts.Hash) {
	s := &storetest.Memory{}
	digest := batchtest.Run{Experiment: batchtest.Experiment(t, "cartpole-swingup", "evaluations=20")}.Finish(t, s)
	b := batchtest.Open(t, s)
	var out bytes.Buffer
	files := []archive.File{{Path: "in.yaml", Content: []byte("seed: 1"), Input: true}, {Path: "out.csv", Content: []byte("1,2")}}
	if err := archive.Write(t.Context(), &out, b, must(audit.Verify(t.Context(), b)), files, "https://spdx.org/licenses/CC0-1.0"); err != nil {
		t.Fatal(err)
	}
	return out.Bytes(), digest
}

func open(t testing.TB, data []byte) (*archive.Archive, error) {
	return archive.Open(t.Context(), bytes.NewReader(data), int64(len(data)))
}

type entry struct {
	name    string
	content []byte
	mode    fs.FileMode
}

func unzip(data []byte) (entries []entry) {
	for _, f := range must(zip.NewReader(bytes.NewReader(data), int64(len(data)))).File {
		entries = append(entries, entry{f.Name, must(io.ReadAll(must(f.Open()))), 0o644})
	}
	return entries
}

func rezip(entries []entry) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name, Method: zip.Deflate}
		header.SetMode(e.mode)
		must(must(w.CreateHeader(header)).Write(e.content))
	}
	must(0, w.Close())
	return out.Bytes()
}

func TestImportAuditsAndResumes(t *testing.T) {
	data, digest := packed(t)
	// As a file manager zips the unpacked folder.
	again := []entry{{"paper/", nil, fs.ModeDir}, {"paper/store/names/.DS_Store", []byte("x"), 0o644}}
	for _, e := range unzip(data) {
		again = append(again, entry{"paper/" + e.name, e.content, e.mode})
	}
	longer := batchtest.Run{Experiment: batchtest.Experiment(t, "cartpole-swingup")}
	want := longer.Finish(t, &storetest.Memory{})
	for _, file := range [][]byte{data, rezip(again)} {
		s, a := &storetest.Memory{}, must(open(t, file))
		copied, b := must(a.Import(t.Context(), s, "copy")), must(a.Import(t.Context(), s, a.Name()))
		if err := copied.Delete(t.Context()); err != nil {
			t.Fatal(err)
		}
		if r := batchtest.Audit(t, b, audit.All); r.Err() != nil || r.Digest != digest {
			t.Errorf("after its twin was deleted, the import has the digest %q: %v", r.Digest, r.Err())
		}
		if got := longer.Finish(t, s); got != want {
			t.Error("the import resumes to another digest")
		}
	}
}

func TestBadArchivesAreRefused(t *testing.T) {
	data, _ := packed(t)
	sound := unzip(data)
	with := func(e entry) []byte { return rezip(append(slices.Clone(sound), e)) }
	cases := map[string][]byte{
		"not a whole zip": data[:len(data)/2],
		`"../escape"`:     with(entry{name: "../escape"}),
		`"/etc/x"`:        with(entry{name: "/etc/x"}),
		`"a\\..\\b"`:      with(entry{name: `a\..\b`}),
		"is a link":       with(entry{"link", []byte("/"), fs.ModeSymlink}),
		"twice":           with(sound[3]),
		"times its size":  with(entry{name: "zeros", content: make([]byte, 70<<20)}),
		"has no ro-crate": rezip(sound[1:]),
		"holds 0 batches": rezip(sound[:len(sound)-1]),
	}
	for i, e := range sound[3 : len(sound)-1] {
		cases[strings.TrimPrefix(e.name, "store/")+" is missing"] = rezip(slices.Delete(slices.Clone(sound), i+3, i+4))
	}
	flipped := slices.Clone(data)
	flipped[bytes.Index(flipped, []byte(`"best":`))+7] ^= 1
	cases["is damaged"] = flipped
	for mention, file := range cases {
		if _, err := open(t, file); err == nil || !strings.Contains(err.Error(), mention) {
			t.Errorf("want a refusal with %s, got: %v", mention, err)
		}
	}
}

func TestFailedImportLeavesNothing(t *testing.T) {
	data, _ := packed(t)
	a := must(open(t, data))
	for n := int64(1); ; n++ {
		s := &storetest.Memory{}
		faulty := &storetest.Faulty{Store: s, FailAt: n, Late: true, Once: true}
		if _, err := a.Import(t.Context(), faulty, "b"); !faulty.Failed() {
			return
		} else if err == nil || len(s.Keys()) > 0 {
			t.Fatalf("call %d failed, and the import gave %v and left %v", n, err, s.Keys())
		}
	}
}

// The requirements are those of RO-Crate 1.1 and Process Run Crate 0.5.
func TestCrateMetadata(t *testing.T) {
	data, _ := packed(t)
	entries := unzip(data)
	var crate struct {
		Graph []map[string]any `json:"@graph"`
	}
	must(0, json.Unmarshal(entries[0].content, &crate))
	byID := map[any]map[string]any{}
	for _, e := range crate.Graph {
		byID[e["@id"]] = e
	}
	follow := func(reference any) map[string]any { return byID[reference.(map[string]any)["@id"]] }
	root := follow(byID["ro-crate-metadata.json"]["about"])
	if len(byID) != len(crate.Graph) || root["@type"] != "Dataset" || follow(root["conformsTo"])["@type"] != "CreativeWork" || follow(root["license"]) == nil ||
		root["name"] == nil || root["description"] == nil || root["datePublished"] == nil {
		t.Errorf("the root is %v", root)
	}
	for _, part := range root["hasPart"].([]any) {
		if id := follow(part)["@id"].(string); !slices.ContainsFunc(entries, func(e entry) bool { return strings.HasPrefix(e.name, id) }) {
			t.Errorf("%s is not in the archive", id)
		}
	}
	action := follow(root["mentions"].([]any)[0])
	if action["@type"] != "CreateAction" || follow(action["instrument"])["@type"] != "SoftwareApplication" || action["endTime"] == nil ||
		follow(action["object"].([]any)[0])["@id"] != "in.yaml" {
		t.Errorf("the action is %v", action)
	}
}

func FuzzOpen(f *testing.F) {
	data, digest := packed(f)
	f.Add(data)
	f.Fuzz(func(t *testing.T, file []byte) {
		a, err := open(t, file)
		if err != nil {
			return
		}
		b := must(a.Import(t.Context(), &storetest.Memory{}, "b"))
		if r := must(audit.Verify(t.Context(), b)); r.Err() != nil || r.Digest != digest && r.Digest != "" {
			t.Errorf("an accepted archive imports with the digest %q: %v", r.Digest, r.Err())
		}
	})
}
