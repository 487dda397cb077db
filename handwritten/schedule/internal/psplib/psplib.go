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

var readers = map[Format]func(*scanner){SM: readSections, MM: readSections, SCH: readSCH, RCP: readRCP, RCMP: readRCMP}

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

// Read parses UTF-8 text in the given format. An error names its line.
// Time and memory are linear in the size of data, whatever counts it claims.
func Read(data []byte, format Format) (*Instance, error) {
	read, ok := readers[format]
	if !ok {
		return nil, fmt.Errorf("unknown format %q; use sm, mm, sch, rcp or rcmp", format)
	}
	s := &scanner{rest: string(data)}
	if read(s); s.err == nil {
		if err := s.Problem.Validate(); err != nil {
			s.fail("%v", err)
		}
	}
	return &s.Instance, s.err
}

// FormatOf returns the format that a file name's extension stands for.
func FormatOf(name string) (Format, bool) {
	format := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(name), ".")))
	_, ok := readers[format]
	return format, ok
}

// Detect tells the format from the start of a file. It returns MM for SM too.
func Detect(text string) (Format, bool) {
	text = text[:min(len(text), 4096)]
	for s := (scanner{rest: text}); s.nextLine(); {
		if s.at("jobs (incl") || s.at(precedenceTitle) && len(s.words) == 2 {
			return MM, true
		}
	}
	// The others start with so many numbers.
	s := scanner{rest: text}
	s.nextLine()
	format, known := map[int]Format{1: RCMP, 2: RCP, 4: SCH}[len(s.words)]
	return format, known && strings.Trim(strings.Join(s.words, ""), "0123456789") == ""
}

func (s *scanner) addActivity(id string, release model.Time, modes ...model.Mode) {
	s.IDs, s.Problem.Activities = append(s.IDs, id), append(s.Problem.Activities, model.Activity{Release: release, Modes: modes})
}

// readSuccessors reads how many an activity has, and then their numbers, which run from first to last.
func (s *scanner) readSuccessors(from, first, last int, kind model.LinkType) {
	for range s.upTo(s.count("the number of successors")) {
		s.Problem.Links = append(s.Problem.Links, model.Link{From: from - first, To: s.number("a successor", first, last) - first, Type: kind})
	}
}

func (s *scanner) readCapacities(renewable, budgets int) {
	for r := range s.upTo(renewable + budgets) {
		name := "R" + strconv.Itoa(r)
		if r > renewable {
			name = "N" + strconv.Itoa(r-renewable)
		}
		s.Resources = append(s.Resources, name)
		s.Problem.Resources = append(s.Problem.Resources, model.Resource{Capacity: s.amount("a capacity"), Budget: r > renewable})
	}
}

// readMode reads a duration and one demand for each resource.
func (s *scanner) readMode(resources int) model.Mode {
	mode := model.Mode{Duration: s.amount("a duration")}
	for r := range s.upTo(resources) {
		if amount := s.amount("a demand"); amount > 0 {
			mode.Demands = append(mode.Demands, model.Demand{Resource: r - 1, Amount: amount})
		}
	}
	return mode
}
