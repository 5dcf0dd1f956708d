package archive

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment/provenance"
	"github.com/evolane/evolane/read/audit"
)

const (
	profile  = "https://w3id.org/ro/wfrun/process/0.5"
	homepage = "https://github.com/evolane/evolane"
	// digestScheme starts the identifier of a finished batch's crate.
	digestScheme = "evolane-digest:"
)

type entity map[string]any

func ref(id string) entity { return entity{"@id": id} }

// describe returns the crate's metadata, with an action for each session.
func describe(b *artifacts.Batch, report *audit.Report, files []File, licence string) entity {
	inputs, outputs := []entity{}, []entity{ref(storeFolder)}
	others := []entity{
		{"@id": profile, "@type": "CreativeWork", "name": "Process Run Crate", "version": "0.5"},
		{"@id": storeFolder, "@type": "Dataset", "name": "The batch's store", "description": "Every record and object, in evolane's stored format."},
	}
	for _, file := range files {
		id := (&url.URL{Path: file.Path}).String()
		others = append(others, entity{
			"@id": id, "@type": "File", "name": file.Path, "description": file.Description,
			"encodingFormat": file.MediaType, "contentSize": fmt.Sprint(len(file.Content)), "sha256": artifacts.Sum(file.Content),
		})
		if file.Input {
			inputs = append(inputs, ref(id))
		} else {
			outputs = append(outputs, ref(id))
		}
	}

	actions := []entity{}
	builds := map[provenance.Build]string{}
	for i, event := range report.Events {
		if event.Kind != artifacts.Started {
			continue
		}
		build := event.Origin.Build
		if builds[build] == "" {
			builds[build] = fmt.Sprintf("%s#build-%d", homepage, len(builds)+1)
			others = append(others, entity{"@id": builds[build], "@type": "SoftwareApplication", "name": "evolane", "url": homepage, "softwareVersion": build.String()})
		}
		id := fmt.Sprintf("#%s-session-%d", b.Manifest.ID, len(actions)+1)
		action := entity{
			"@id": id, "@type": "CreateAction", "name": fmt.Sprintf("Session %d of batch %s", len(actions)+1, report.Name),
			"description": fmt.Sprintf("%d trials of each variant, with a budget of %d evaluations", event.Plan.Trials, event.Plan.Stop.Evaluations),
			"instrument":  ref(builds[build]), "object": inputs, "result": outputs, "startTime": event.Time.Format(time.RFC3339),
			"actionStatus": "http://schema.org/ActiveActionStatus",
		}
		if i+1 < len(report.Events) {
			conclude(action, report.Events[i+1])
		}
		actions, others = append(actions, ref(id)), append(others, action)
	}

	root := entity{
		"@id": "./", "@type": "Dataset", "conformsTo": ref(profile), "name": "evolane batch " + report.Name,
		"description":   fmt.Sprintf("Neural-network controllers evolved for %s, with the batch that they came from.", b.Experiment.Task.Name),
		"datePublished": time.Now().UTC().Format(time.RFC3339), "hasPart": append(inputs, outputs...), "mentions": actions,
		"license": "No licence is stated.",
	}
	if report.Digest != "" {
		root["identifier"] = digestScheme + string(report.Digest)
	}
	if address, err := url.Parse(licence); err == nil && address.Host != "" {
		root["license"], others = ref(licence), append(others, entity{"@id": licence, "@type": "CreativeWork", "name": licence})
	} else if licence != "" {
		root["license"] = licence
	}
	descriptor := entity{"@id": metadataFile, "@type": "CreativeWork", "conformsTo": ref("https://w3id.org/ro/crate/1.1"), "about": ref("./")}
	return entity{
		"@context": []string{"https://w3id.org/ro/crate/1.1/context", "https://w3id.org/ro/terms/workflow-run/context"},
		"@graph":   append([]entity{descriptor, root}, others...),
	}
}

// statedDigest returns the digest in a crate's metadata, or "".
func statedDigest(metadata []byte) artifacts.Hash {
	var crate struct {
		Graph []struct{ Identifier any } `json:"@graph"`
	}
	_ = json.Unmarshal(metadata, &crate) // Other tools may have rewritten it.
	for _, e := range crate.Graph {
		if digest, ok := strings.CutPrefix(fmt.Sprint(e.Identifier), digestScheme); ok {
			return artifacts.Hash(digest)
		}
	}
	return ""
}

func conclude(action entity, end audit.Event) {
	action["endTime"], action["actionStatus"] = end.Time.Format(time.RFC3339), "http://schema.org/CompletedActionStatus"
	if end.Kind != artifacts.Finished {
		action["actionStatus"], action["error"] = "http://schema.org/FailedActionStatus", fmt.Sprintf("The session ended early: %s.", end.Kind)
	}
}
