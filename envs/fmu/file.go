package fmu

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

const (
	descriptionFile = "modelDescription.xml"
	// maxUnpacked bounds all files of an FMU, and maxDescription that one.
	maxUnpacked, maxDescription = 4 << 30, 64 << 20
)

// model is an FMU's file, as far as it is known without running it.
type model struct {
	*description
	// platforms are the folders that hold binaries.
	platforms []string
}

func readModel(path string) (m model, err error) {
	archive, err := openArchive(path)
	if err != nil {
		return m, err
	}
	defer archive.Close()
	for _, file := range archive.File {
		if parts := strings.Split(strings.ReplaceAll(file.Name, `\`, "/"), "/"); len(parts) > 2 && parts[0] == "binaries" && parts[2] != "" {
			m.platforms = append(m.platforms, parts[1])
		}
	}
	slices.Sort(m.platforms)
	m.platforms = slices.Compact(m.platforms)
	if info, err := fs.Stat(archive, descriptionFile); err != nil {
		return m, errors.New("it is no FMU: it lacks " + descriptionFile)
	} else if info.Size() > maxDescription {
		return m, fmt.Errorf("its %s is larger than %d MiB", descriptionFile, maxDescription>>20)
	}
	content, err := fs.ReadFile(archive, descriptionFile)
	if err == nil {
		m.description, err = parseDescription(content)
	}
	if err != nil {
		return m, fmt.Errorf("%s: %w", descriptionFile, err)
	}
	return m, nil
}

func openArchive(path string) (*zip.ReadCloser, error) {
	// Opening a pipe or a device could wait for ever.
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("it is no file")
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, fmt.Errorf("it is no FMU: %w", err)
	}
	left := uint64(maxUnpacked)
	for _, file := range archive.File {
		if file.UncompressedSize64 > left {
			return nil, errors.Join(fmt.Errorf("it holds more than %d GiB", maxUnpacked>>30), archive.Close())
		}
		left -= file.UncompressedSize64
	}
	return archive, nil
}

// checkPlatform refuses a model that has no binary for a platform.
func (m model) checkPlatform(platform string) error {
	switch {
	case slices.Contains(m.platforms, platform):
		return nil
	case m.platforms == nil:
		return fmt.Errorf(`it holds no binaries, and this Python needs %s: export it with them, or build its sources with "fmpy compile"`, platform)
	}
	return fmt.Errorf("it holds binaries for %.200q, and this Python needs %s: export it for this system, or run evolane on one of those", m.platforms, platform)
}

// unpack writes an FMU's files into a new temporary folder.
func unpack(path string) (folder string, err error) {
	archive, err := openArchive(path)
	if err != nil {
		return "", err
	}
	defer archive.Close()
	if folder, err = os.MkdirTemp("", "evolane-fmu-"); err != nil {
		return "", err
	}
	if err := os.CopyFS(folder, archive); err != nil {
		return "", errors.Join(err, os.RemoveAll(folder))
	}
	return folder, nil
}
