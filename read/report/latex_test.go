//go:build integration

package report

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/evolane/evolane/read/report/reporttest"
)

func TestIntegrationEachTableCompilesWithinAPage(t *testing.T) {
	folder, document := t.TempDir(), `\documentclass{article}\usepackage{booktabs}\tracinglostchars=3\begin{document}`+"\n"
	for i, s := range chosen("Komura", "robot", "steps", "target", "three swept keys", "hostile labels") {
		for _, f := range build(t, s.batch(t)).Files {
			if strings.HasSuffix(f.Name, ".tex") {
				f.Name = fmt.Sprint(i, "-", f.Name)
				reporttest.Check(t, f.write(folder))
				document += `\input{` + f.Name + "}\\clearpage\n"
			}
		}
	}
	reporttest.Check(t, os.WriteFile(filepath.Join(folder, "all.tex"), []byte(document+`\end{document}`), 0o600))
	// The page is laid out as for a PDF, but no font needs to be drawn.
	latex := exec.CommandContext(t.Context(), "latex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "all.tex")
	latex.Dir = folder
	log, err := latex.CombinedOutput()
	if overfull := regexp.MustCompile(`.*\nOverfull.*`).FindAll(log, 5); err != nil || overfull != nil || strings.Count(document, `\input`) < 30 {
		t.Errorf("%v\n%s\n%s", err, overfull, log[max(0, len(log)-600):])
	}
}
