package sim

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/files"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

const (
	// maxParameters is as many as the maker's editor accepts in a slot.
	maxParameters = 255
	// maxLabels is as many as a reply's one-byte count can say.
	maxLabels = 127
)

type catalogueFile struct {
	Firmware    string
	UnitStrings []string
	EnumSets    map[string][]string
	Algorithms  []algorithmEntry
}

type algorithmEntry struct {
	GUID, Name     string
	Specifications []sysex.Specification
	Pages          []struct {
		Name       string
		Parameters []int
	}
	Parameters []parameterEntry
}

type parameterEntry struct {
	Number            *int
	Name              string
	Min, Max, Default int
	Unit, PowerOfTen  int
	EnumStrings       []string
	EnumSet           string
}

// ParseCatalogue reads a catalogue file, whose format docs/disting/reference.md gives.
func ParseCatalogue(data []byte) (*Catalogue, error) {
	text, _, err := files.Text(data, "") // Only ASCII is accepted, so how the rest is read cannot matter.
	if err != nil {
		return nil, err
	}
	data = []byte(text)
	var file catalogueFile
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, placed(data, err)
	}
	if len(file.Algorithms) == 0 || len(file.Algorithms) > math.MaxInt16 {
		return nil, fmt.Errorf(`"algorithms" must list 1 to %d algorithms`, math.MaxInt16)
	}
	c := &Catalogue{Firmware: sysex.Version{Text: cmp.Or(file.Firmware, Builtin().Firmware.Text)}, units: file.UnitStrings}
	if len(c.units) == 0 {
		c.units = standardUnits()
	}
	if err := fitsWire(&c.Firmware, (*sysex.Strings)(&c.units)); err != nil {
		return nil, fmt.Errorf("firmware or unitStrings: %w", err)
	}
	seen := map[string]bool{}
	for i, entry := range file.Algorithms {
		a, err := entry.algorithm(file.EnumSets)
		if err == nil && seen[a.GUID] {
			err = errors.New("an earlier algorithm has the same guid")
		}
		if err != nil {
			return nil, fmt.Errorf("/algorithms/%d (%q): %w", i, entry.GUID, err)
		}
		seen[a.GUID] = true
		c.algorithms = append(c.algorithms, a)
	}
	return c, nil
}

// placed rewords a JSON error with its line, and without Go's type names.
func placed(data []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not JSON: %w", line(syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		want := cmp.Or(map[string]string{"int": "a whole number without a point or quotes", "string": "a string", "slice": "a list"}[mismatch.Type.Kind().String()], "an object")
		return fmt.Errorf("line %d: %s must be %s, not %s", line(mismatch.Offset), cmp.Or(strings.ToLower(mismatch.Field), "the file"), want, mismatch.Value)
	}
	return err
}

// fitsWire refuses what the module's replies could not carry.
func fitsWire(replies ...sysex.Reply) error {
	for _, reply := range replies {
		if _, err := sysex.EncodeReply(0, sysex.Query{}, reply); err != nil {
			return err
		}
	}
	return nil
}

func (e algorithmEntry) algorithm(sets map[string][]string) (algorithm, error) {
	var l layout
	a := algorithm{
		Algorithm: sysex.Algorithm{GUID: e.GUID, Name: e.Name, Specifications: e.Specifications},
		layout:    func([]int) layout { return l },
	}
	switch {
	case e.Name == "":
		return a, errors.New("it needs a name")
	case len(e.Specifications) > sysex.MaxSpecifications:
		return a, fmt.Errorf("it may have at most %d specifications", sysex.MaxSpecifications)
	case len(e.Parameters) == 0 || len(e.Parameters) > maxParameters:
		return a, fmt.Errorf("it must have 1 to %d parameters", maxParameters)
	}
	for _, s := range e.Specifications {
		if err := inOrder(s.Min, s.Default, s.Max); err != nil {
			return a, fmt.Errorf("specification %q: %w", s.Name, err)
		}
	}
	l.parameters = make([]parameter, len(e.Parameters))
	taken := make([]bool, len(e.Parameters))
	for i, entry := range e.Parameters {
		number := i
		if entry.Number != nil {
			number = *entry.Number
		}
		if number < 0 || number >= len(taken) || taken[number] {
			return a, fmt.Errorf("parameter %q has number %d; use each of 0 to %d once", entry.Name, number, len(taken)-1)
		}
		p, err := entry.parameter(sets)
		if err != nil {
			return a, fmt.Errorf("parameter %d (%q): %w", number, entry.Name, err)
		}
		l.parameters[number], taken[number] = p, true
	}
	for _, page := range e.Pages {
		if slices.ContainsFunc(page.Parameters, func(n int) bool { return n < 0 || n >= len(taken) }) {
			return a, fmt.Errorf("page %q lists a parameter outside 0 to %d", page.Name, len(taken)-1)
		}
		l.pages = append(l.pages, sysex.Page{Name: page.Name, Numbers: page.Parameters})
	}
	inferBuses(l.parameters)
	return a, fitsWire(&a.Algorithm, &l.pages)
}

func (e parameterEntry) parameter(sets map[string][]string) (parameter, error) {
	p := parameter{
		Parameter: sysex.Parameter{Name: e.Name, Min: e.Min, Max: e.Max, Default: e.Default, Unit: e.Unit, PowerOfTen: e.PowerOfTen},
		labels:    e.EnumStrings,
	}
	if e.EnumSet != "" {
		var ok bool
		if p.labels, ok = sets[e.EnumSet]; !ok {
			return p, fmt.Errorf("enumSets has no %q", e.EnumSet)
		}
	}
	if len(p.labels) > maxLabels {
		return p, fmt.Errorf("it may have at most %d labels", maxLabels)
	}
	if err := inOrder(e.Min, e.Default, e.Max); err != nil {
		return p, err
	}
	return p, fitsWire(&p.Parameter, (*sysex.Strings)(&p.labels))
}

func inOrder(low, standard, high int) error {
	if standard < low || standard > high {
		return fmt.Errorf("the default %d is not between min %d and max %d", standard, low, high)
	}
	return nil
}

// inferBuses tells inputs from outputs by their names, since the file has no such flags.
func inferBuses(parameters []parameter) {
	for i := range parameters {
		p := &parameters[i]
		if p.Unit != sysex.UnitEnum || len(p.labels) < 2 {
			continue
		}
		switch name := strings.ToLower(p.Name); {
		case p.labels[0] == "Add" && p.labels[1] == "Replace":
			p.IO = sysex.IOMode
		case p.labels[1] != "Input 1":
		case strings.Contains(name, "output"), strings.HasSuffix(name, " out"), strings.Contains(name, "destination"):
			p.IO = sysex.IOOutput
		default:
			p.IO = sysex.IOInput
		}
	}
	// An output's mode is the one named after it, or else the next one.
	for i := range parameters {
		p := &parameters[i]
		if p.IO != sysex.IOOutput {
			continue
		}
		if at := slices.IndexFunc(parameters, func(q parameter) bool { return q.IO == sysex.IOMode && q.Name == p.Name+" mode" }); at >= 0 {
			p.mode = at
		} else if at := slices.IndexFunc(parameters[i:], func(q parameter) bool { return q.IO == sysex.IOMode }); at >= 0 {
			p.mode = i + at
		}
	}
}
