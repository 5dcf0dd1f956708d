package archive_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/store/storetest"
	"github.com/evolane/evolane/experiment/provenance"
	"github.com/evolane/evolane/read/archive"
	"github.com/evolane/evolane/read/audit"
	"github.com/evolane/evolane/run/batchtest"
)

func TestAnArchiveHoldsOnlyWhatWasAgreedTo(t *testing.T) {
	ctx, e := t.Context(), batchtest.Experiment(t, "cartpole-swingup", "evaluations=20")
	e.Task.Options = json.RawMessage(`{"arguments":{"url":"made-up-argument"}}`)
	for version := range 2 {
		s := &storetest.Memory{}
		manifest := must(artifacts.Create(ctx, &storetest.Memory{}, batchtest.Name, e, nil)).Manifest
		manifest.DigestVersion = version
		b := must(artifacts.Attach(s, manifest))
		must(0, b.Publish(ctx))
		key := []byte("made-up-key")
		file := artifacts.File{Path: "id_rsa", Hash: artifacts.Sum(key), Copy: must(artifacts.Put(ctx, b, key))}
		must(0, b.AddNote(ctx, func(n *artifacts.Note) { n.Files, n.Failure = []artifacts.File{file}, "made-up-failure" }))
		must(b.AddEvent(ctx, must(b.LastEvent(ctx)), artifacts.Event{Kind: artifacts.Failed, Error: "made-up-error", Scheduler: &artifacts.Scheduler{Address: "made-up-server"}}))
		digest := batchtest.Run{Experiment: e}.Finish(t, s)

		for _, include := range [][]string{nil, {"options.arguments", "id_rsa"}} {
			public, _, err := archive.Public(ctx, b, include)
			must(0, err)
			var out bytes.Buffer
			report := must(audit.Verify(ctx, public))
			must(0, archive.Write(ctx, &out, public, report, nil, ""))
			var all []byte
			for _, entry := range unzip(out.Bytes()) {
				all = append(all, entry.content...)
			}
			for text, want := range map[string]bool{
				"made-up-argument": include != nil, "made-up-key": include != nil, "made-up-failure": false, "made-up-error": false, "made-up-server": false,
				fmt.Sprintf(`"host":%q`, provenance.Here().Host): false,
			} {
				if bytes.Contains(all, []byte(text)) != want {
					t.Errorf("version %d with %q: holding %s should be %t", version, include, text, want)
				}
			}
			imported := must(audit.Verify(ctx, must(must(open(t, out.Bytes())).Import(ctx, &storetest.Memory{}, "b"))))
			if same := version > 0 || include != nil; imported.Err() != nil || imported.Digest == "" || (imported.Digest == digest) != same {
				t.Errorf("version %d with %q: the digest %s became %s: %v", version, include, digest, imported.Digest, imported.Err())
			}
		}
	}
}
