package dashboard

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/evolane/evolane/artifacts"
)

var (
	errNoPage     = errors.New("the dashboard has no such page or file")
	errNoneTicked = errors.New("no batch is ticked: go back to the list, and tick those to compare")
	errNoHistory  = errors.New("the batch is no longer running here, and its histories have gone with its server")
)

// fail answers with a page that leads on, or with the bare reason if a script asked.
func (s *server) fail(w http.ResponseWriter, r *http.Request, err error) {
	status, page := http.StatusInternalServerError, struct{ Title, Error, Audit string }{Title: "This cannot be read", Error: err.Error()}
	if slices.ContainsFunc([]error{artifacts.ErrNoBatch, artifacts.ErrBadName, errTooMany, errNoPage, errNoHistory}, func(missing error) bool { return errors.Is(err, missing) }) {
		status, page.Title = http.StatusNotFound, "Not found"
	} else if errors.Is(err, errNoneTicked) {
		status, page.Title = http.StatusBadRequest, "Nothing to compare"
	} else if names := r.PathValue("names"); artifacts.IsDamage(err) && names != "" {
		var audits [][]string
		for name := range strings.SplitSeq(names, separator) {
			audits = append(audits, []string{"audit", name})
		}
		page.Title, page.Audit = "A batch is damaged", s.Shell.Script(nil, audits...)
	}
	if r.Header.Get("Accept") == "text/plain" {
		http.Error(w, page.Error, status)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_ = s.templates.ExecuteTemplate(w, "error page", page) // The reader has gone.
}
