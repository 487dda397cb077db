package editor

import (
	"context"
	"fmt"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// listed is how many names an error spells out.
const listed = 60

// Selector chooses a parameter by exactly one of its number and its name.
type Selector struct {
	Number *int
	Name   string
}

// Check fails unless exactly one of the two is given.
func (sel Selector) Check() error {
	switch named := strings.TrimSpace(sel.Name) != ""; {
	case sel.Number == nil && !named:
		return refuse("One of parameter_number or parameter_name is required")
	case sel.Number != nil && named:
		return refuse("Provide only one of parameter_number or parameter_name, not both")
	}
	return nil
}

// choose returns the parameter that sel means now, with its labels.
func (e *Editor) choose(ctx context.Context, s *slot, sel Selector) (p *Parameter, err error) {
	switch err = sel.Check(); {
	case err != nil:
	case sel.Number == nil:
		p, err = e.byName(ctx, s, sel.Name)
	case *sel.Number >= len(s.parameters):
		err = refuse("Parameter number %d is out of bounds for slot %d (%s), which has 0 to %d", *sel.Number, s.index, s, len(s.parameters)-1)
	default:
		p, _, err = e.describe(ctx, s, *sel.Number)
	}
	if err != nil {
		return nil, err
	}
	return p, e.label(ctx, s, p)
}

// chooseToWrite also refuses a number that no longer means what it did when the caller last saw the slot.
func (e *Editor) chooseToWrite(ctx context.Context, s, seen *slot, sel Selector) (*Parameter, error) {
	p, err := e.choose(ctx, s, sel)
	switch {
	case err != nil:
		return nil, err
	case p.Name == "":
		return nil, refuse("Parameter number %d of slot %d (%s) is unused", p.Number, s.index, s)
	}
	replaced := seen != nil && (seen.GUID != s.GUID || seen.Name != s.Name)
	if renamed := s.tell(p); sel.Number != nil && (renamed || replaced) {
		return nil, refuse("Slot %d has changed on the module since it was last read: parameter %d is now %s of %s. "+
			"Nothing was written. If that is the one you mean, repeat the call", s.index, p.Number, p.Name, s)
	}
	return p, nil
}

// byName trusts the cache only as far as the module bears it out.
func (e *Editor) byName(ctx context.Context, s *slot, name string) (*Parameter, error) {
	for range sends {
		if err := e.describeAll(ctx, s); err != nil {
			return nil, err
		}
		found := matchName(s.parameters, name)
		switch {
		case len(found) == 1:
			if p, changed, err := e.describe(ctx, s, found[0].Number); err != nil || !changed {
				return p, err
			}
		case s.emptied != e.calls:
			e.empty(s, len(s.parameters))
		case len(found) == 0:
			return nil, notFound(s, name)
		default:
			return nil, e.ambiguous(ctx, s, name, found)
		}
	}
	return nil, fmt.Errorf("the parameters of slot %d keep being %w; try again", s.index, errChanged)
}

// matchName returns the parameters of that name or, if none has it, of that name after a channel's prefix.
func matchName(parameters []*Parameter, name string) []*Parameter {
	name = strings.ToLower(strings.TrimSpace(name))
	var whole, prefixed []*Parameter
	for _, p := range parameters {
		if own := strings.ToLower(p.Name); own == name {
			whole = append(whole, p)
		} else if strings.HasSuffix(own, ":"+name) || strings.HasSuffix(own, ": "+name) {
			prefixed = append(prefixed, p)
		}
	}
	if len(whole) > 0 {
		return whole
	}
	return prefixed
}

func notFound(s *slot, name string) error {
	var names, bare, containing []string
	for _, p := range s.parameters {
		if p.Name == "" {
			continue
		}
		names, bare = append(names, p.Name), append(bare, p.Name[strings.LastIndexByte(p.Name, ':')+1:])
		if strings.Contains(strings.ToLower(p.Name), strings.ToLower(strings.TrimSpace(name))) {
			containing = append(containing, p.Name)
		}
	}
	hint := ""
	if len(containing) > 0 {
		hint = fmt.Sprintf(` Did you mean "%s"?`, strings.Join(containing[:min(len(containing), 5)], `" or "`))
	} else if nearest := codec.Nearest(name, append(bare, names...)); nearest != "" {
		hint = fmt.Sprintf(" Did you mean %q?", nearest)
	}
	return refuse(`Parameter with name "%s" not found in slot %d (%s).%s Its parameters: %s`, name, s.index, s, hint, List(names))
}

func (e *Editor) ambiguous(ctx context.Context, s *slot, name string, found []*Parameter) error {
	pages, err := e.pageNames(ctx, s)
	if err != nil {
		return err
	}
	candidates := make([]string, len(found))
	for i, p := range found {
		page := "on no page"
		if name, ok := pages[p.Number]; ok {
			page = fmt.Sprintf("page %q", name)
		}
		candidates[i] = fmt.Sprintf("%s (parameter_number %d, %s)", p.Name, p.Number, page)
	}
	return refuse(`Parameter name "%s" is ambiguous in slot %d (%s). Give the parameter_number of one of: %s`, name, s.index, s, List(candidates))
}

// List words some names for a message, and counts those that are too many.
func List(items []string) string {
	return words.First(listed, items, words.Bare)
}
