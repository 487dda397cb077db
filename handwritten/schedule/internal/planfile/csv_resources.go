package planfile

import (
	"maps"
	"slices"
	"strconv"
)

var (
	teamPattern   = pattern(`\s+(?:and|und|et)\s+|\s*[&/+]\s*`)
	amountPattern = pattern(`^(?s)(.+?)\s*(?:[\[(]\s*([0-9.,]+)\s*(%?)\s*[\])]|[:=×]\s*([0-9.,]+)\s*(%?)|\sx\s?([0-9.,]+)())$`)
)

// demands reads a cell such as "Ann, Crane[50%], Crew:3".
func (r *csvReader) demands(t *task, text string) error {
	if isNothing(text) {
		return nil
	}
	for _, piece := range splitList(text, ",;\n|") {
		name, amount := trimPiece(piece), 1.0
		if match := amountPattern().FindStringSubmatch(name); match != nil {
			var err error
			if amount, err = r.number(match[2] + match[4] + match[6]); err != nil {
				return err
			}
			if name = match[1]; match[3]+match[5] != "" {
				amount = roundAmount(amount / 100)
			}
		}
		if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
			name = unquoted
		} else if _, declared := r.resources[name]; !declared {
			name = r.firstSpelling(name)
		}
		if name != "" {
			t.demand(name, amount)
		}
	}
	return nil
}

// splitTeams takes "Jo & Sam" for two resources if one of them also stands alone, which "Health & Safety" does not.
func (r *csvReader) splitTeams() {
	if r.exported {
		return
	}
	isKnown := func(name string) bool { return r.spelling[foldName(name)] != "" }
	// The second round knows the members that the first one found.
	for range 2 {
		for i := range r.tasks {
			t := &r.tasks[i]
			for _, team := range slices.Sorted(maps.Keys(t.modes[0].demands)) {
				members := teamPattern().Split(team, -1)
				if len(members) < 2 || slices.Contains(members, "") || !slices.ContainsFunc(members, isKnown) {
					continue
				}
				amount := t.modes[0].demands[team]
				delete(t.modes[0].demands, team)
				for _, name := range members {
					t.demand(r.firstSpelling(name), amount)
				}
				r.notes.add("these were each taken for several resources", team)
			}
		}
	}
}

// firstSpelling makes one person of "ann" and "Ann".
func (r *csvReader) firstSpelling(name string) string {
	if _, seen := r.spelling[foldName(name)]; !seen {
		r.spelling[foldName(name)] = name
	}
	return r.spelling[foldName(name)]
}
