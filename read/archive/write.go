// Package archive packs a batch into a zip file that goes with a paper, and
// unpacks one into any store. The file is an RO-Crate of the Process Run Crate profile.
package archive

import (
	"archive/zip"
	"context"
	"encoding/json"
	"io"
	"slices"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/read/audit"
)

const (
	metadataFile = "ro-crate-metadata.json"
	// storeFolder is a store of its own, which can be audited where it is unzipped.
	storeFolder = "store/"
	// readAhead keys are fetched at a time, which bounds memory.
	readAhead = 32
)

// File is something for readers of the archive. An import does not use it.
type File struct {
	Path, Description, MediaType string
	Content                      []byte
	// Executable says that it is a program.
	Executable bool
	// Input says that the batch was made from it, not it from the batch.
	Input bool
}

// Write packs the records and objects that a report found sound. An empty licence states none.
func Write(ctx context.Context, w io.Writer, b *artifacts.Batch, report *audit.Report, files []File, licence string) error {
	metadata, err := json.MarshalIndent(describe(b, report, files, licence), "", "  ")
	if err != nil {
		return err
	}
	out := zip.NewWriter(w)
	add := func(file File, method uint16) error {
		header := &zip.FileHeader{Name: file.Path, Method: method, Modified: b.Manifest.Created}
		header.SetMode(artifacts.File{Executable: file.Executable}.Mode())
		entry, err := out.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(file.Content)
		}
		return err
	}
	for _, file := range append([]File{{Path: metadataFile, Content: metadata}}, files...) {
		if err := add(file, zip.Deflate); err != nil {
			return err
		}
	}
	for keys := range slices.Chunk(append(report.Keys(), b.Key()), readAhead) {
		contents, err := artifacts.Gather(ctx, len(keys), func(ctx context.Context, i int) ([]byte, error) { return b.Store.Get(ctx, keys[i]) })
		for i := 0; i < len(keys) && err == nil; i++ {
			// Weights and hashes do not compress.
			err = add(File{Path: storeFolder + keys[i], Content: contents[i]}, zip.Store)
		}
		if err != nil {
			return err
		}
	}
	return out.Close()
}
