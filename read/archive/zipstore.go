package archive

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/evolane/evolane/artifacts/store"
)

// Limits on an archive, checked before any of it is unpacked.
const (
	maxEntries   = 10_000_000
	maxEntrySize = 2 << 30
	// maxGrowth bounds the unpacked size, as a multiple of the file's own beyond smallArchive.
	maxGrowth    = 20
	smallArchive = 64 << 20
)

// zipStore is the read-only store inside an archive.
type zipStore struct {
	files fs.FS
	// metadata is the crate's.
	metadata []byte
}

// openZip finds the store, also in an archive that was unpacked and zipped again with its folder.
func openZip(r io.ReaderAt, size int64) (zipStore, error) {
	z, err := zip.NewReader(r, size)
	if err != nil {
		return zipStore{}, fmt.Errorf("it is not a whole zip file: %w", err)
	}
	if err := checkEntries(z.File, size); err != nil {
		return zipStore{}, err
	}
	i := slices.IndexFunc(z.File, func(f *zip.File) bool { return path.Base(f.Name) == metadataFile })
	if i < 0 {
		return zipStore{}, errors.New("it has no " + metadataFile)
	}
	// The audit covers the store, and zip's checksums the rest.
	folder := path.Join(path.Dir(z.File[i].Name), storeFolder)
	for _, f := range z.File {
		if !strings.HasPrefix(f.Name, folder+"/") {
			if err := checkContent(f); err != nil {
				return zipStore{}, fmt.Errorf("%q is damaged: %w", f.Name, err)
			}
		}
	}
	metadata, err := fs.ReadFile(z, z.File[i].Name)
	if err != nil {
		return zipStore{}, err
	}
	files, err := fs.Sub(z, folder)
	return zipStore{files, metadata}, err
}

func checkEntries(entries []*zip.File, size int64) error {
	if len(entries) > maxEntries {
		return fmt.Errorf("it has more than %d files", maxEntries)
	}
	seen, total := map[string]bool{}, uint64(0)
	for _, f := range entries {
		name := strings.TrimSuffix(f.Name, "/")
		total += min(f.UncompressedSize64, maxEntrySize)
		switch {
		case !fs.ValidPath(name) || strings.ContainsAny(name, `\:`):
			return fmt.Errorf("the path %.200q leads out of it", f.Name)
		case !f.Mode().IsRegular() && !f.Mode().IsDir():
			return fmt.Errorf("%.200q is a link or a device", f.Name)
		case seen[name]:
			return fmt.Errorf("it has %.200q twice", f.Name)
		case f.UncompressedSize64 > maxEntrySize:
			return fmt.Errorf("%.200q is larger than %d GiB", f.Name, maxEntrySize>>30)
		case total > smallArchive+maxGrowth*uint64(size):
			return fmt.Errorf("it would unpack to more than %d times its size", maxGrowth)
		}
		seen[name] = true
	}
	return nil
}

func checkContent(f *zip.File) error {
	content, err := f.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.Copy(io.Discard, content)
	return err
}

func (z zipStore) Get(_ context.Context, key string) ([]byte, error) {
	data, err := fs.ReadFile(z.files, key)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", key, store.ErrNotFound)
	} else if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", key, err)
	}
	return data, nil
}

func (z zipStore) List(_ context.Context, folder string) ([]string, error) {
	return store.Listing(fs.ReadDir(z.files, strings.TrimSuffix(folder, "/")))
}

func (zipStore) Create(context.Context, string, []byte) error { return errors.ErrUnsupported }
func (zipStore) Delete(context.Context, string) error         { return errors.ErrUnsupported }
func (zipStore) String() string                               { return "the archive" }
