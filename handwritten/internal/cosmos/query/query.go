// Package query finds a universe's entities, a page at a time. Start at [Run].
package query

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/handwritten/internal/cosmos"
	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// Query is what to find. An empty filter matches everything.
type Query struct {
	Kind                        graph.Kind
	IDs                         []string
	Type, Name                  string
	ParentID, SystemID, GroupID string
	Roots                       bool

	// Fields are the kind's usual ones if empty.
	Fields []string
	// Time adds each entity's position at that time.
	Time *float64

	Offset, Limit int
	// MaxBytes ends a page early.
	MaxBytes int
}

// Page is some of the entities that match.
type Page struct {
	Items []json.RawMessage
	// Total counts the matches on all pages.
	Total    int
	Time     float64
	Warnings []string
}

type search struct {
	Query
	*graph.Draft
	kind     kind
	space    *geometry.Space
	warnings []string
	// offFocus are the bodies whose elements do not describe their path.
	offFocus []string
}

// Run returns one page. Matches come in the order of the first of IDs,
// ParentID, Roots, SystemID and GroupID that is set, or else in order of id.
func Run(view *cosmos.View, q Query) (Page, error) {
	page := Page{Time: codec.Or(q.Time, view.Info.Time)}
	s := &search{Query: q, Draft: view.Draft, kind: describe(q.Kind), space: geometry.NewSpace(view.Draft, page.Time)}
	nodes, total, err := s.find(view)
	if err == nil && total == 0 {
		err = s.suggestKind(view)
	}
	if err != nil {
		return Page{}, err
	}
	page.Items, page.Total = s.items(nodes), total
	page.Warnings = s.warnings
	return page, nil
}

func (s *search) warn(format string, args ...any) {
	const most = 10
	if len(s.warnings) < most {
		s.warnings = append(s.warnings, fmt.Sprintf(format, args...))
	} else if len(s.warnings) == most {
		s.warnings = append(s.warnings, "further warnings were left out")
	}
}

// find returns the nodes of the page, and the number of matches.
func (s *search) find(view *cosmos.View) ([]*graph.Node, int, error) {
	if err := s.checkType(); err != nil {
		return nil, 0, err
	}
	nodes, narrowed, err := s.byLinks()
	if err != nil {
		return nil, 0, err
	}
	byContent := s.Type != "" || s.Name != ""
	if !narrowed && !byContent {
		total, err := view.Count(s.Kind)
		if err != nil {
			return nil, 0, err
		}
		nodes, err = view.Page(s.Kind, s.Offset, s.Limit)
		return nodes, int(total), err
	}
	if !narrowed {
		nodes = s.All(s.Kind)
	}
	if byContent {
		nodes = s.byContent(s.kind, nodes, s.Type)
	}
	rest := nodes[min(s.Offset, len(nodes)):]
	return rest[:min(s.Limit, len(rest))], len(nodes), nil
}

// byContent keeps the nodes that have the name that was asked for, and the type unless that is "".
func (s *search) byContent(k kind, nodes []*graph.Node, wantedType string) []*graph.Node {
	text, mayMatch := strings.ToLower(s.Name), graph.MayContain(cmp.Or(s.Name, wantedType))
	return slices.DeleteFunc(nodes, func(node *graph.Node) bool {
		if !mayMatch(node) {
			return true
		}
		name, entityType := k.facts(s.Draft, node)
		return (wantedType != "" && entityType != wantedType) || !strings.Contains(strings.ToLower(name), text)
	})
}

// suggestKind says where to look when nothing matched, but something of another kind may be what was meant.
func (s *search) suggestKind(view *cosmos.View) error {
	if s.Kind == graph.Belt {
		if fields, err := view.Count(graph.Field); err != nil || fields > 0 {
			s.warn(`the kind belt is only the editor's older form; asteroid and Kuiper belts have the kind "field"`)
			return err
		}
	}
	for _, other := range graph.Entities {
		if s.Name == "" || other == s.Kind {
			continue
		}
		if found := s.byContent(describe(other), s.All(other), ""); len(found) > 0 {
			s.warn("no %s matched, but the kind %q has such a name: %s", s.Kind, other, graph.QuoteAll(graph.IDs(found), 3))
		}
	}
	return nil
}

func (s *search) checkType() error {
	switch types := s.kind.types; {
	case s.Type == "" || slices.Contains(types, s.Type):
		return nil
	case len(types) == 0:
		return s.inapplicable("type")
	default:
		hint := codec.Suggest(s.Type, types)
		if slices.Contains(graph.Entities, graph.Kind(s.Type)) {
			hint = fmt.Sprintf("; send %q as the kind instead", s.Type)
		}
		return runtime.CodeInvalidArguments.Errorf("/type: %s is not a type of %s, which are %s%s", words.Quote(s.Type), s.Kind, strings.Join(types, ", "), hint)
	}
}

func (s *search) inapplicable(filter string) error {
	return runtime.CodeInvalidArguments.Errorf("/%s: this filter does not apply to the kind %s; leave it out, or ask for another kind", filter, s.Kind)
}
