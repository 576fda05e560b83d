package manifest

import (
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// element is any XML element.
type element struct {
	XMLName  xml.Name
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

func (e element) child(name string) string {
	for _, child := range e.Children {
		if child.XMLName.Local == name {
			return strings.TrimSpace(child.Text)
		}
	}
	return ""
}

// String gives the content without layout, comments and versions.
func (e element) String() string {
	text := strings.TrimSpace(e.Text)
	for _, child := range e.Children {
		if !slices.Contains([]string{"version", "groupId"}, child.XMLName.Local) {
			text += fmt.Sprintf("<%s>%s</>", child.XMLName.Local, child)
		}
	}
	return text
}

func readPOM(text string, _ Use, into *keys) error {
	// The names that matter are ASCII in every encoding that a POM may declare.
	decoder := xml.NewDecoder(strings.NewReader(strings.ToValidUTF8(text, "?")))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	decoder.Entity = xml.HTMLEntity
	var project element
	if err := decoder.Decode(&project); err != nil {
		return err
	}
	property := regexp.MustCompile(`(?i)skip|^test|\.test\b|surefire|failsafe|junit|groups$|^argLine$`)
	var visit func(parent element)
	visit = func(parent element) {
		for _, e := range parent.Children {
			switch name := e.XMLName.Local; {
			case parent.XMLName.Local == "properties":
				if property.MatchString(name) && !strings.Contains(strings.ToLower(name), "version") && !strings.Contains(name, "deploy") {
					into.set("The property "+name, e.String())
				}
			case name == "plugin":
				into.plugin(e)
			case name == "dependency":
				into.depend(e.child("groupId")+":"+e.child("artifactId"), e.child("systemPath"))
			case name == "module":
				into.members = append(into.members, e.String())
			case name == "repository" && !strings.HasPrefix(e.child("url"), "https:"),
				slices.Contains([]string{"testSourceDirectory", "testOutputDirectory", "testResources", "extensions"}, name):
				into.set("<"+name+">", e.String())
			default:
				visit(e)
			}
		}
	}
	visit(project)
	return nil
}

// plugin guards the plugins that run or choose tests, and those that can run any code before them.
func (k *keys) plugin(plugin element) {
	name := plugin.child("artifactId")
	guarded := slices.ContainsFunc([]string{"surefire", "failsafe", "antrun", "exec-", "groovy", "gmaven", "jacoco", "build-helper"},
		func(part string) bool { return strings.Contains(name, part) })
	for _, e := range plugin.Children {
		content := e.String()
		aboutTests := strings.Contains(strings.ToLower(content), "test") || strings.Contains(content, "<skip")
		if slices.Contains([]string{"configuration", "executions"}, e.XMLName.Local) && (guarded || aboutTests) {
			k.set(fmt.Sprintf("<%s> of %s", e.XMLName.Local, name), content)
		}
	}
}
