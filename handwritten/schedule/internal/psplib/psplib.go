// Package psplib reads the text formats of the project scheduling benchmark
// libraries. Start with [Read].
package psplib

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Format is a file format, named by its usual extension.
type Format string

const (
	// SM is PSPLIB single-mode. It is read as MM is.
	SM Format = "sm"
	// MM is PSPLIB and MMLIB multi-mode.
	MM Format = "mm"
	// SCH is ProGen/max, with minimum and maximum lags.
	SCH Format = "sch"
	// RCP is Patterson's.
	RCP Format = "rcp"
	// RCMP is MPLIB multi-project.
	RCMP Format = "rcmp"
)

var readers = map[Format]func(*scanner) *Instance{SM: readSections, MM: readSections, SCH: readSCH, RCP: readRCP, RCMP: readRCMP}

// Instance is a valid problem and the names that its file uses. The first and
// last activities of each project, which take no time, are kept.
type Instance struct {
	Problem model.Problem
	// IDs are the activities' numbers in the file: "7", or "2:7" in RCMP.
	IDs []string
	// Resources are named "R1", "R2" and so on, and budgets "N1", "N2".
	Resources []string
	// Projects is each activity's project, from 1. Only RCMP sets it.
	Projects []int
}

// Error is a fault in a file.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Read parses UTF-8 text in the given format. A fault in it is an [*Error].
// Time and memory are linear in the size of data, whatever counts it claims.
func Read(data []byte, format Format) (*Instance, error) {
	read, ok := readers[format]
	if !ok {
		return nil, fmt.Errorf("unknown format %q; use sm, mm, sch, rcp or rcmp", format)
	}
	s := newScanner(data)
	instance := read(s)
	if s.err != nil {
		return nil, s.err
	}
	if err := instance.Problem.Validate(); err != nil {
		return nil, &Error{Line: s.line, Message: err.Error()}
	}
	return instance, nil
}

// FormatOf returns the format that a file name's extension stands for.
func FormatOf(name string) (Format, bool) {
	format := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(name), ".")))
	_, ok := readers[format]
	return format, ok
}

// Detect tells the format from the start of a file. It returns MM for SM too.
func Detect(data []byte) (Format, bool) {
	data = data[:min(len(data), 4096)]
	for s := newScanner(data); s.nextLine(); {
		if s.at("jobs (incl") || s.at(precedenceTitle) && len(s.words) == 2 {
			return MM, true
		}
	}
	s := newScanner(data)
	if !s.nextLine() {
		return "", false
	}
	for _, word := range s.words {
		if _, err := strconv.ParseUint(word, 10, 63); err != nil {
			return "", false
		}
	}
	switch len(s.words) {
	case 1:
		return RCMP, true
	case 2:
		return RCP, true
	case 4:
		return SCH, true
	}
	return "", false
}

func (in *Instance) addActivity(id string, a model.Activity) {
	in.IDs, in.Problem.Activities = append(in.IDs, id), append(in.Problem.Activities, a)
}

func (in *Instance) addLink(l model.Link) { in.Problem.Links = append(in.Problem.Links, l) }

// readCapacities reads those of count more resources, renewable or budgets.
func (in *Instance) readCapacities(s *scanner, count int, budget bool) {
	prefix := "R"
	if budget {
		prefix = "N"
	}
	for r := 1; r <= count && s.err == nil; r++ {
		in.Resources = append(in.Resources, prefix+strconv.Itoa(r))
		in.Problem.Resources = append(in.Problem.Resources, model.Resource{Capacity: s.amount("a capacity"), Budget: budget})
	}
}

// readMode reads a duration and one demand for each resource.
func readMode(s *scanner, resources int) model.Mode {
	mode := model.Mode{Duration: s.amount("a duration")}
	for r := 0; r < resources && s.err == nil; r++ {
		if amount := s.amount("a demand"); amount > 0 {
			mode.Demands = append(mode.Demands, model.Demand{Resource: r, Amount: amount})
		}
	}
	return mode
}
