// Package dashboard serves the reports of a store's batches while they run. It only reads.
package dashboard

import (
	"bytes"
	"context"
	"embed"
	"html/template"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/evolane/evolane/artifacts/runlock"
	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/internal/cputime"
	"github.com/evolane/evolane/internal/secret"
	"github.com/evolane/evolane/read/report"
)

// The folder idiomorph has version 0.8.0 of that npm package.
//
//go:embed pages.html dashboard.css live.js idiomorph
var assets embed.FS

const (
	// mostCompared batches make one page.
	mostCompared = 100
	// separator joins their names in its address. No name has it.
	separator = "+"
)

// Options say where a dashboard runs.
type Options struct {
	// Data is the folder with this machine's locks.
	Data string
	// Cluster is the web UI of a scheduler, if there is one.
	Cluster runlock.Pages
	Shell   report.Shell
}

type server struct {
	Options
	// ctx outlives requests, since several of them share each reading.
	ctx context.Context
	// root starts the path of every page.
	root      string
	store     store.Store
	clock     clock
	templates *template.Template

	list      paced[[]entry]
	inspector inspector
	mu        sync.Mutex
	// views are those asked for lately, the newest last.
	views []*view
}

// New returns the dashboard of a store, for those who have the token.
func New(ctx context.Context, s store.Store, options Options, token secret.Token) http.Handler {
	return token.GuardPages(newHandler(ctx, s, options, token.Root(), clock{time.Now, cputime.Used}))
}

func newHandler(ctx context.Context, st store.Store, options Options, root string, c clock) http.Handler {
	s := &server{Options: options, ctx: ctx, root: root, store: st, clock: c}
	s.templates = template.Must(report.Templates().Funcs(template.FuncMap{"link": s.link}).ParseFS(assets, "pages.html", "dashboard.css"))
	mux := http.NewServeMux()
	get := func(path string, handler http.HandlerFunc) { mux.Handle("GET "+root+path, handler) }
	files := http.StripPrefix(root, http.FileServerFS(assets))
	get("/live.js", files.ServeHTTP)
	get("/idiomorph/", files.ServeHTTP)
	get("/{$}", s.showList("list page"))
	get("/status", s.showList("list"))
	get("/compare", s.compare)
	get("/batches/{names}/{$}", s.showView("batch page"))
	get("/batches/{names}/status", s.showView("progress"))
	get("/batches/{names}/figures", s.showView("figures"))
	get("/batches/{names}/{file}", s.sendFile)
	get("/history/{name}/{page...}", s.relayHistory)
	get("/", func(w http.ResponseWriter, r *http.Request) { s.fail(w, r, errNoPage) })
	return guard(mux)
}

// link puts a path under the root, and leaves another server's address alone.
func (s *server) link(address string) string {
	if strings.HasPrefix(address, "/") {
		return s.root + address
	}
	return address
}

// guard keeps other sites out. One that points its own name at 127.0.0.1 still sends that name as the host.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if host := (&url.URL{Host: r.Host}).Hostname(); !strings.EqualFold(host, "localhost") && !net.ParseIP(host).IsLoopback() {
			http.Error(w, "the dashboard answers only as localhost or 127.0.0.1", http.StatusForbidden)
			return
		}
		header := w.Header()
		header.Set("Content-Security-Policy",
			"default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; frame-ancestors 'none'")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

func (s *server) compare(w http.ResponseWriter, r *http.Request) {
	names := r.URL.Query()["batch"]
	if len(names) == 0 {
		s.fail(w, r, errNoneTicked)
		return
	}
	http.Redirect(w, r, s.link("/batches/"+url.PathEscape(strings.Join(names, separator))+"/"), http.StatusSeeOther)
}

var example = strings.Fields("run cartpole-swingup --trials 3 --evaluations 5000 --name first")

func (s *server) showList(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		entries, err := s.list.get(s.clock, progressEvery, nil, s.readList)
		s.render(w, r, name, struct {
			Store, Example string
			Entries        []entry
		}{s.store.String(), s.Shell.Script(nil, example), entries}, err)
	}
}

func (s *server) showView(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		page, err := s.read(r.PathValue("names"))
		s.render(w, r, name, page, err)
	}
}

func (s *server) sendFile(w http.ResponseWriter, r *http.Request) {
	page, err := s.read(r.PathValue("names"))
	if err != nil {
		s.fail(w, r, err)
		return
	}
	files, name := page.Figures.Report.Files, r.PathValue("file")
	i := slices.IndexFunc(files, func(f report.File) bool { return f.Name == name })
	if i < 0 {
		s.fail(w, r, errNoPage)
		return
	}
	content, err := files[i].Content()
	if err != nil {
		s.fail(w, r, err)
		return
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

func (s *server) render(w http.ResponseWriter, r *http.Request, name string, data any, err error) {
	var page bytes.Buffer
	if err == nil {
		err = s.templates.ExecuteTemplate(&page, name, data)
	}
	if err != nil {
		s.fail(w, r, err)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = page.WriteTo(w) // The reader has gone.
}
