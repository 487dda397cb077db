package course

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/fit"
	catalogue "github.com/tenon/tenon/generated/content"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/words"
)

func (h *handler) ReadCourse(ctx context.Context, in spec.ReadCourseInput) (json.RawMessage, error) {
	uri := strings.TrimSpace(in.URI)
	var schemes []string
	for _, resource := range catalogue.Course.Resources {
		schemes = append(schemes, schemeOf(resource.URI))
	}
	if !slices.Contains(schemes, schemeOf(uri)) {
		return nil, runtime.CodeInvalidArguments.Errorf("/uri: %s is not a course resource. Those start with %s, and this tool's description lists them",
			words.Quote(uri), strings.Join(words.Distinct(schemes), ", "))
	}
	contents, err := runtime.ReadResource(ctx, uri)
	if len(contents.Text) >= runtime.ResultBudget && !in.FullOrDefault() && !hasLimit(uri) {
		return json.RawMessage(abridge(contents.Text)), err
	}
	return json.RawMessage(contents.Text), err
}

func schemeOf(uri string) string {
	scheme, _, _ := strings.Cut(uri, "://")
	return scheme + "://"
}

func hasLimit(uri string) bool {
	_, query, _ := strings.Cut(uri, "?")
	values, _ := url.ParseQuery(query) // the resource has taken it
	return values.Get("limit") != ""
}

// abridge fits a resource into a result, and says what it left out.
func abridge(resource string) string {
	const noteBytes = 5000
	// Cutting a page's list would lose the items between it and the next.
	text, cuts := fit.JSON(resource, runtime.ResultBudget-noteBytes, gjson.Get(resource, "next").Exists())
	var places []string
	for _, cut := range cuts {
		cut.Pointer = words.Excerpt(cut.Pointer, 70)
		places = append(places, cut.String())
	}
	note := fmt.Sprintf("This is cut short, so write none of it back: %s. Give full: true for all %d bytes.",
		strings.Join(words.Cap(places, words.Listed), "; "), len(resource))
	return jsondoc.With(text, "abridged", jsondoc.Of(note))
}
