package settings

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/evolane/evolane/algorithms/control"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/export"
)

// loadStart returns the network that a task's trials start from, and warns if it was made for other spaces.
func (r *request) loadStart(ctx context.Context, start *node, in Input, task envs.Spec) (*genome.Genome, error) {
	controller, err := readStart(ctx, start, in)
	if err != nil {
		return nil, err
	}
	if differences := controller.Differences(task); differences != nil {
		r.warnings = append(r.warnings, `the network of "start" was made for other spaces, and is mapped to this task's: `+strings.Join(differences, "; "))
	}
	return controller.Genome, nil
}

// readStart reads a path, a batch's name, or an exported network that is written in place.
func readStart(ctx context.Context, start *node, in Input) (export.Controller, error) {
	if start.kind == mapping {
		var content bytes.Buffer
		if err := start.writeJSON(&content); err != nil {
			return export.Controller{}, err
		}
		return export.Read(content.Bytes())
	}
	if start.kind == list {
		return export.Controller{}, errors.New("one network is needed, not a list")
	}
	if batch, ok := strings.CutPrefix(start.text, "batch:"); ok {
		if in.Champion == nil {
			return export.Controller{}, fmt.Errorf("there is no store to read the batch %s from", quote(batch))
		}
		return in.Champion(ctx, batch)
	}
	return ReadNetwork(resolvePath(start.text, start.from))
}

// ReadNetwork reads a file in the json format of package export.
func ReadNetwork(path string) (export.Controller, error) {
	content, err := readFile(path, control.MaxFileSize)
	if err != nil {
		return export.Controller{}, err
	}
	controller, err := export.Read(content)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return controller, err
}

func startNode(e experiment.Experiment) (*node, error) {
	content, err := json.Marshal(export.Controller{Genome: e.Start, Spec: e.Spec})
	if err != nil {
		return nil, err
	}
	return parseJSON("start", content)
}
