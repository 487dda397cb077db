// Package authoring works out the changes that an author's request makes to a
// course, and what to warn of. It writes nothing itself.
//
// Each plan leaves out what is already so, and orders the rest so that a store
// without transactions can be stopped at any point and given the request again.
package authoring

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/config"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
)

// Draft is a strategy as it would be stored.
type Draft struct {
	*content.Strategy
	Body string
}

// DraftStrategy checks a new strategy and gives it an id that neither the course nor
// the other drafts have. Faults and warnings are placed under the JSON Pointer at.
func DraftStrategy(course *content.Course, others []*content.Strategy, in spec.NewStrategy, author string, now time.Time, at string) (Draft, []string, error) {
	class, data := string(in.ImplementingClass), jsonText(in.SerializedData)
	warnings, err := config.Check(class, data, at+"/serializedData")
	if err != nil {
		return Draft{}, nil, err
	}
	base := content.StrategyPrefix + class + "-" + sanitize(in.Name)
	taken := func(id string) bool {
		return course.Kind(id) != "" || slices.ContainsFunc(others, func(s *content.Strategy) bool { return s.ID == id })
	}
	id := base
	for stamp := now.UnixMilli(); taken(id); stamp++ {
		id = fmt.Sprintf("%s-%d", base, stamp)
	}
	body := jsondoc.Of(strategyDocument{
		ID: id, DocType: content.KindStrategy, Course: course.ID, Name: in.Name, Description: in.Description,
		Class: class, Data: data, Learnable: in.Learnable, StaticWeight: in.StaticWeight, Author: author,
	})
	return Draft{content.ParseStrategy(id, body), body}, warnings, nil
}

type strategyDocument struct {
	ID           string          `json:"_id"`
	DocType      content.Kind    `json:"docType"`
	Course       string          `json:"course"`
	Name         string          `json:"name"`
	Description  string          `json:"description"`
	Class        string          `json:"implementingClass"`
	Data         string          `json:"serializedData"`
	Learnable    *spec.Learnable `json:"learnable,omitempty"`
	StaticWeight *bool           `json:"staticWeight,omitempty"`
	Author       string          `json:"author"`
}

// jsonText returns the JSON that a value is, or that it holds as a string.
func jsonText(value json.RawMessage) string {
	parsed := gjson.ParseBytes(value)
	if parsed.IsObject() || parsed.IsArray() {
		return jsondoc.Compact(parsed.Raw)
	}
	return parsed.Str
}

// sanitize makes a name into the last part of an id, as vue-skuilder does.
func sanitize(name string) string {
	// JavaScript lower-cases İ to an i and a combining dot, where Go drops the dot.
	lower := strings.ToLower(strings.ReplaceAll(name, "İ", "i\u0307"))
	return strings.Join(strings.FieldsFunc(lower, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}), "-")
}
