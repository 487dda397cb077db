package bind

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
)

// Manual serves a toolset's documentation, with no handler.
type Manual struct {
	Documentation *catalog.Documentation
	// JSON serves the data; otherwise it is Markdown.
	JSON bool
	// Section names one section, or Parameter the variable of the URI that does.
	Section, Parameter string
}

// Read is the resource's Read function.
func (m Manual) Read(parameters []byte) (runtime.Call[runtime.Contents], error) {
	id := m.Section
	if m.Parameter != "" {
		var values map[string]string
		if err := json.Unmarshal(parameters, &values); err != nil {
			return runtime.Call[runtime.Contents]{}, err
		}
		id = values[m.Parameter]
	}
	return runtime.Call[runtime.Contents]{Run: func(context.Context) (runtime.Contents, error) {
		if m.Section == "" && m.Parameter == "" {
			return m.contents(m.Documentation, m.Documentation.Sections...)
		}
		return m.section(id)
	}}, nil
}

func (m Manual) section(id string) (runtime.Contents, error) {
	var ids []string
	for _, section := range m.Documentation.Sections {
		if section.ID == id {
			return m.contents(section, section)
		}
		ids = append(ids, section.ID)
	}
	return runtime.Contents{}, fmt.Errorf("section %q %w; the sections are %s%s", id, runtime.ErrNotFound, strings.Join(ids, ", "), codec.Suggest(id, ids))
}

func (m Manual) contents(data any, sections ...catalog.Section) (runtime.Contents, error) {
	if m.JSON {
		text, err := json.Marshal(data)
		return runtime.Contents{Text: string(text)}, err
	}
	pages := make([]string, len(sections))
	for i, section := range sections {
		pages[i] = "# " + section.Heading + "\n\n" + section.Body + "\n"
	}
	return runtime.Contents{Text: strings.Join(pages, "\n")}, nil
}

// Template is a prompt handler that fills {{name}} in with each argument, or
// with its entry in absent. What an argument holds is never filled in itself.
func Template[P any](template string, encode func(*codec.Encoder, *P), absent map[string]string) func(context.Context, P) ([]runtime.Message, error) {
	return func(_ context.Context, arguments P) ([]runtime.Message, error) {
		var pairs []string
		if len(absent) > 0 {
			values := maps.Clone(absent)
			maps.Copy(values, Texts(arguments, encode))
			for name := range absent {
				pairs = append(pairs, "{{"+name+"}}", values[name])
			}
		}
		return []runtime.Message{{Role: "user", Content: runtime.Text(strings.NewReplacer(pairs...).Replace(template))}}, nil
	}
}
