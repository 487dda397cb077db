package sheet

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

var (
	team   = outline.Pattern(`\s+(?:and|und|et)\s+|\s*[&/+]\s*`)
	amount = outline.Pattern(`^(?s)(.+?)\s*(?:[\[(]\s*([0-9.,]+)\s*(%?)\s*[\])]|[:=×]\s*([0-9.,]+)\s*(%?)|\sx\s?([0-9.,]+)())$`)
	// surnameFirst is two names around a comma.
	surnameFirst = outline.Pattern(`^(\pL[\pL'’ -]*), ?(\pL[\pL.'’ -]*)$`)
)

// readResources also settles the capacities that a sheet has no place for.
func (r *reader) readResources() {
	separators := r.resourceSeparators()
	for t := range r.each {
		r.readDemands(t, separators)
	}
	if !r.exported && !r.tracked {
		r.splitTeams()
	}
	assumed := map[string]float64{}
	for _, t := range r.tasks {
		for name, needed := range t.Demands {
			if _, declared := r.Resources[name]; !declared && !t.inactive {
				assumed[name] = max(assumed[name], needed, 1)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(assumed)) {
		r.Resources[name] = gen.Resource{Capacity: gen.CapacityNumber(assumed[name])}
		r.Warn("the file gives no capacities, so each is 1 or what one task needs; change them with replan_schedule", fmt.Sprintf("%s %v", name, assumed[name]))
	}
	r.FitCapacities(false)
}

// resourceSeparators decides whether "Smith, John" is one person or two. It refuses a sheet that does not show it, if the dates depend on it.
func (r *reader) resourceSeparators() string {
	const withComma, withoutComma = ",;\n|", ";\n|"
	if chosen := r.In.ResourceSeparator; chosen != nil && *chosen == ";" || chosen == nil && r.tracked {
		return withoutComma
	}
	// Surnames and first names never stand alone or change places, as the members of a team do.
	pairs, alone, places := map[string]*task{}, map[string]bool{}, [2]map[string]string{{}, {}}
	var shared [2]string
	inList := false
	for _, t := range r.tasks {
		pieces := splitList(r.cell(t, fieldResources), withoutComma)
		for _, piece := range pieces {
			piece = trimPiece(piece)
			match := surnameFirst().FindStringSubmatch(piece)
			if match == nil {
				for _, name := range splitList(piece, ",") {
					alone[foldName(trimPiece(name))] = true
				}
				continue
			}
			pairs[piece], inList = t, inList || len(pieces) > 1
			for i, part := range match[1:] {
				if other := places[i][foldName(part)]; other != "" && foldName(other) != foldName(piece) {
					shared = [2]string{other, piece}
				}
				places[i][foldName(part)] = piece
			}
		}
	}
	for i, parts := range places {
		for part := range parts {
			if alone[part] || places[1-i][part] != "" || r.exported || r.In.ResourceSeparator != nil {
				return withComma
			}
		}
	}
	switch {
	case inList:
		return withoutComma
	case shared[0] != "":
		r.blame(pairs[shared[1]], fieldResources, fmt.Errorf(
			`%.60q and %.60q could be two people, or three; pass resource_separator ";" for two, or "," for three`, shared[0], shared[1]))
	case len(pairs) > 0:
		r.Warn(`these were each taken for two resources; if they are one, pass resource_separator ";"`, slices.Sorted(maps.Keys(pairs))...)
	}
	return withComma
}

// readDemands reads a cell such as "Ann, Crane[50%], Crew:3".
func (r *reader) readDemands(t *task, separators string) {
	text := unwrapList(r.cell(t, fieldResources))
	if isUndecided(text) && !r.exported {
		r.Warn(undecided, strconv.Itoa(t.cells.Line))
		return
	}
	for _, piece := range splitList(text, separators) {
		name, needed := trimPiece(piece), 1.0
		if match := amount().FindStringSubmatch(name); match != nil {
			number, err := r.sheet.Number(match[2] + match[4] + match[6])
			r.blame(t, fieldResources, err)
			if name, needed = match[1], number; match[3]+match[5] != "" {
				needed = outline.RoundAmount(needed / 100)
			}
		}
		if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
			name = unquoted
		} else if _, declared := r.Resources[name]; !declared {
			name = r.firstSpelling(name)
		}
		if r.Within(len(r.spelling), 2*gen.LimitResources, "resources") && r.Count(1, gen.LimitLinks, "links and assignments") && name != "" {
			t.Demand(name, needed)
		}
	}
}

// splitTeams takes "Jo & Sam" for two resources if one of them also stands alone, which "Health & Safety" does not.
func (r *reader) splitTeams() {
	isKnown := func(name string) bool { return r.spelling[foldName(name)] != "" }
	split := map[string][]string{}
	// The second round knows the members that the first one found.
	for _, t := range slices.Concat(r.tasks, r.tasks) {
		for _, name := range t.ResourceNames() {
			if split[name] == nil {
				split[name] = team().Split(name, 20)
			}
			if members := split[name]; len(members) > 1 && !slices.Contains(members, "") && slices.ContainsFunc(members, isKnown) {
				for _, member := range members {
					t.Demand(r.firstSpelling(member), t.Demands[name])
				}
				delete(t.Demands, name)
				r.Warn("these were each taken for several resources", name)
			}
		}
	}
}

// firstSpelling makes one person of "ann" and "Ann".
func (r *reader) firstSpelling(name string) string {
	folded := foldName(name)
	if _, seen := r.spelling[folded]; !seen {
		r.spelling[folded] = strings.Join(strings.Fields(name), " ")
	}
	return r.spelling[folded]
}
