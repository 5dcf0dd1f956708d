package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// latexSymbols keep text from being read as a command, a ligature, or the argument of the \\ before it.
var latexSymbols = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
	'^': `\textasciicircum{}`, '~': `\textasciitilde{}`, '<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
	'[': "{[}", ']': "{]}", '*': "{*}", '-': "{-}", '`': `\textasciigrave{}`, '\n': " ", '\r': " ",
	'−': "$-$", '±': `$\pm$`, '–': "--", '×': `$\times$`, '≤': `$\le$`, '≥': `$\ge$`, '→': `$\to$`, 'µ': `$\mu$`, '°': `$^\circ$`, '²': "$^2$",
	'ß': `\ss{}`, 'æ': `\ae{}`, 'Æ': `\AE{}`, 'ø': `\o{}`, 'Ø': `\O{}`, 'ł': `\l{}`, 'Ł': `\L{}`,
}

// latexAccents has the combining marks that every font encoding can draw.
var latexAccents = map[rune]string{
	0x300: "`", 0x301: "'", 0x302: "^", 0x303: "~", 0x304: "=", 0x306: "u", 0x307: ".", 0x308: `"`, 0x30a: "r", 0x30b: "H", 0x30c: "v", 0x327: "c",
}

// The Greek alphabet in mathematics, from α and from Α. Letters that look Latin have no command.
var (
	smallGreek   = strings.Fields(`\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o \pi \rho \varsigma \sigma \tau \upsilon \varphi \chi \psi \omega`)
	capitalGreek = strings.Fields(`A B \Gamma \Delta E Z H \Theta I K \Lambda M N \Xi O \Pi P \Sigma \Sigma T \Upsilon \Phi X \Psi \Omega`)
)

// latexText spells text so that pdfLaTeX compiles it with no package.
func latexText(text string) string {
	var out strings.Builder
	for _, r := range norm.NFC.String(text) {
		out.WriteString(latexLetter(r))
	}
	return out.String()
}

func latexLetter(r rune) string {
	switch parts := []rune(norm.NFD.String(string(r))); {
	case latexSymbols[r] != "":
		return latexSymbols[r]
	case r < utf8.RuneSelf:
		return string(r)
	case r >= 'α' && r <= 'ω':
		return "$" + smallGreek[r-'α'] + "$"
	case r >= 'Α' && r <= 'Ω':
		return `$\mathrm{` + capitalGreek[r-'Α'] + "}$"
	case len(parts) == 2 && unicode.IsLetter(parts[0]) && parts[0] < utf8.RuneSelf && latexAccents[parts[1]] != "":
		return `\` + latexAccents[parts[1]] + "{" + string(parts[0]) + "}"
	}
	// XeLaTeX and LuaLaTeX take any letter. For pdfLaTeX it is named.
	return fmt.Sprintf(`{\ifdefined\Umathchar %c\else U+%04X\fi}`, r, r)
}
