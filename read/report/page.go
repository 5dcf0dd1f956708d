package report

import (
	"bytes"
	"embed"
	"html/template"
	"sync"
)

//go:embed page.html style.css
var assets embed.FS

// Templates returns a new set with "style", and with "report", which shows a [Report].
func Templates() *template.Template {
	return template.Must(template.ParseFS(assets, "page.html", "style.css"))
}

var templates = sync.OnceValue(Templates)

// Page returns the report as one HTML file that needs no other.
func (r *Report) Page() ([]byte, error) {
	var page bytes.Buffer
	err := templates().ExecuteTemplate(&page, "page", r)
	return page.Bytes(), err
}
