package importer

import (
	"cmp"
	"slices"
	"strings"

	v3 "github.com/pb33f/libopenapi/datamodel/high/v3"

	"github.com/tenon/tenon/gen/internal/specfile"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/rest"
)

// responses is what an operation gives when it succeeds.
type responses struct {
	// bodies are the standard schemas of those in JSON.
	bodies     []*tree.Node
	mediaTypes []string
	headers    []string
}

func (a *api) responsesOf(tool string, operation *v3.Operation) (r responses) {
	if operation.Responses == nil {
		return r
	}
	var successes []*v3.Response
	for status, response := range operation.Responses.Codes.FromOldest() {
		r.headers = slices.AppendSeq(r.headers, response.Headers.KeysFromOldest())
		if strings.HasPrefix(status, "2") {
			successes = append(successes, response)
		}
	}
	if fallback := operation.Responses.Default; fallback != nil {
		if r.headers = slices.AppendSeq(r.headers, fallback.Headers.KeysFromOldest()); successes == nil {
			successes = append(successes, fallback)
		}
	}
	for _, response := range successes {
		r.mediaTypes = slices.AppendSeq(r.mediaTypes, response.Content.KeysFromOldest())
		for mediaType, media := range response.Content.FromOldest() {
			body := a.schemaOf(tool, media.Schema)
			if body == nil || (rest.FormatOf(mediaType) != rest.JSON && (mediaType != "*/*" || a.isFile(body))) {
				continue
			}
			if !slices.ContainsFunc(r.bodies, func(other *tree.Node) bool { return sameJSON(other, body) }) {
				r.bodies = append(r.bodies, body)
			}
		}
	}
	r.mediaTypes = distinct(r.mediaTypes)
	r.headers = slices.DeleteFunc(distinct(r.headers), func(name string) bool {
		return slices.Contains([]string{"link", "location", "retry-after", "content-type", "content-length", "set-cookie"}, strings.ToLower(name))
	})
	return r
}

// accept returns the Accept header, or "" where the usual one, which prefers JSON, will do.
func (r responses) accept() string {
	if len(r.mediaTypes) == 0 || slices.ContainsFunc(r.mediaTypes, func(t string) bool { return t == "*/*" || strings.HasPrefix(t, "application/json") }) {
		return ""
	}
	if i := slices.IndexFunc(r.mediaTypes, func(t string) bool { return rest.FormatOf(t) == rest.JSON }); i >= 0 {
		return r.mediaTypes[i] + ", */*;q=0.5"
	}
	return strings.Join(r.mediaTypes, ", ")
}

// areFiles reports whether the operation's point is a picture, a sound or a file.
func (r responses) areFiles() bool {
	return len(r.mediaTypes) > 0 && !slices.ContainsFunc(r.mediaTypes, func(t string) bool { return !rest.IsFile(t) })
}

// responseSchema has room for any response, since an API does not always answer as it says.
const responseSchema = `
type: object
required: [status]
properties:
  status: {type: integer, description: The HTTP status.}
  headers: {type: object, additionalProperties: {type: string}}
  body: {}
  text: {type: string, description: "The response, if it is not the JSON that body describes."}
  warnings: {type: array, items: {type: string}}
`

// ownSchema returns a reference, from a tool, to one of the schemas that every import may need.
func (a *api) ownSchema(name, text string) *tree.Node {
	if a.ownFiles[name] == "" {
		file := a.freeFile("schemas", name, "-")
		a.ownFiles[name] = file
		a.files[file], _ = specfile.Parse(file, []byte(text)) // the text is ours
	}
	return refTo("../" + a.ownFiles[name])
}

func (a *api) output(tool string, r responses) *tree.Node {
	if r.areFiles() {
		return nil
	}
	output := a.ownSchema("api response", responseSchema)
	if len(r.bodies) == 0 {
		return output
	}
	body := r.bodies[0]
	if len(r.bodies) > 1 {
		body = tree.NewObject().Set("anyOf", tree.NewArray(r.bodies...))
	}
	depth := a.depthFor(body, cmp.Or(a.settings.OutputDepth, AutoDepth), true, a.outputLimit)
	switch {
	case depth == 0:
		a.note(tool, "the response's schema was left out%s", a.whyCut())
		return output
	case depth != wholeDepth && a.deeper(body, depth):
		a.note(tool, "the response's schema was cut to a depth%s", a.whyCut())
	}
	return output.Set("properties", tree.NewObject().Set("body", a.convert(tool, "../schemas/", body, view{output: true, depth: depth}, edits{})))
}
