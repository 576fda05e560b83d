// Package html renders a run as one page that needs no network and runs no script.
//
// page.go and the shell and base assets are common to every page; the other files make the run's.
package html

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"
	"sync"

	"omk-ci/evidence/plain"
	"omk-ci/reporters/wording"
)

//go:embed assets
var assets embed.FS

// layout is the shell around one kind of page, which assets/NAME.html and assets/NAME.css define.
type layout struct {
	template *template.Template
	style    string
}

// layoutOf loads on first use, which keeps the work out of every other command's start.
func layoutOf(name string) func() (layout, error) {
	return sync.OnceValues(func() (layout, error) {
		var style []string
		for _, sheet := range []string{"base", name} {
			css, err := assets.ReadFile("assets/" + sheet + ".css")
			if err != nil {
				return layout{}, err
			}
			style = append(style, strings.Fields(string(css))...)
		}
		page, err := template.New("shell.html").Funcs(helpers()).ParseFS(assets, "assets/shell.html", "assets/"+name+".html")
		return layout{page, strings.Join(style, " ")}, err
	})
}

// render fills the page's "body" template with body. The policy allows this stylesheet and nothing else.
func (l layout) render(w io.Writer, title string, body any) error {
	sum := sha256.Sum256([]byte(l.style))
	policy := "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'; base-uri 'none'; form-action 'none'"
	return l.template.Execute(w, struct {
		Title  string
		Policy template.HTMLAttr
		Style  template.CSS
		Body   any
	}{title, template.HTMLAttr(`content="` + policy + `"`), template.CSS(l.style), body})
}

func helpers() template.FuncMap {
	return template.FuncMap{
		"short":  wording.Short,
		"count":  wording.Count,
		"number": wording.Number,
		"text":   func(raw string) template.HTML { return escape(plain.Text(raw)) },
		"escape": escape,
	}
}

// escape shows plain text exactly. Its source holds no workflow command, for a page may be printed in a CI log.
func escape(text string) template.HTML {
	text = strings.ReplaceAll(template.HTMLEscapeString(text), "##[", "##&#91;")
	return template.HTML(strings.ReplaceAll(text, "::", "&#58;&#58;"))
}

// badge is a status as a word, a colour and a symbol.
type badge struct {
	Status string
	Tone   wording.Tone
	Symbol string
}

func badgeOf(status string) badge {
	tone := wording.ToneOf(status)
	return badge{status, tone, tone.Symbol()}
}

// fact is a label and a value: a headline figure, or a command to copy.
type fact struct{ Label, Value, Note string }
