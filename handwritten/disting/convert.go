package disting

import (
	api "github.com/tenon/tenon/generated/disting"
	"github.com/tenon/tenon/handwritten/disting/internal/editor"
)

// ifTrue leaves a flag out of a result unless it is set.
func ifTrue(set bool) *bool {
	if !set {
		return nil
	}
	return &set
}

// ifAny leaves text out of a result if it is empty.
func ifAny(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}

func text(s *string) string {
	if s == nil {
		return ""
	}
	return *s
}

func optionalInt(n *int64) *int {
	if n == nil {
		return nil
	}
	return new(int(*n))
}

func each[T, U any](items []T, convert func(T) U) []U {
	var converted []U
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

func wide(n int) int64 { return int64(n) }

func narrow(n int64) int { return int(n) }

func selector(number *int64, name *string) editor.Selector {
	return editor.Selector{Number: optionalInt(number), Name: text(name)}
}

func input(v api.Value) editor.Input {
	number, _ := v.(api.ValueNumber)
	word, isText := v.(api.ValueString)
	return editor.Input{Number: float64(number), Text: string(word), IsText: isText}
}

func algorithm(id editor.Identity) api.Algorithm { return api.Algorithm{GUID: id.GUID, Name: id.Name} }

// wording is what every view of a parameter says about its value, besides the number.
type wording struct {
	isEnum              *bool
	labels              []string
	label, suffix, text *string
}

func wordingOf(r editor.Reading) wording {
	if !r.IsEnum() {
		return wording{suffix: ifAny(r.Suffix), text: new(r.Shown())}
	}
	return wording{isEnum: new(true), labels: append([]string{}, r.Labels...), label: new(r.Shown()), text: new(r.Shown())}
}
