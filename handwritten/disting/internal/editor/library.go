package editor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// loadLibrary reads the module's algorithms unless it has as many as before, and reports whether it did.
// An entry that is not answered, as a faulty plug-in's may not be, is left with no guid.
func (e *Editor) loadLibrary(ctx context.Context) (fresh bool, err error) {
	size, err := ask[sysex.Count](ctx, e, sysex.AskLibrarySize, 0, 0)
	if err != nil {
		return false, err
	}
	if fresh = e.library == nil || int(size) != len(e.library); fresh {
		library := make([]sysex.Algorithm, max(size, 0))
		for index := range library {
			if library[index], _, err = askOptional[sysex.Algorithm](ctx, e, sysex.AskAlgorithm, 0, index); err != nil {
				return false, err
			}
		}
		e.library = library
	}
	var silent []string
	for index, a := range e.library {
		if a.GUID == "" {
			silent = append(silent, strconv.Itoa(index))
		}
	}
	if len(silent) > 0 {
		e.Warn("The module did not describe every algorithm of its library, so these entries were skipped: %s. A plug-in may be faulty.", List(silent))
	}
	return fresh, nil
}

func indexOfGUID(library []sysex.Algorithm, guid string) int {
	return slices.IndexFunc(library, func(a sysex.Algorithm) bool { return a.GUID == guid })
}

// Search returns the algorithms that match a query, best first; with no query, all of them.
func (e *Editor) Search(ctx context.Context, query string) ([]sysex.Algorithm, error) {
	if _, err := e.loadLibrary(ctx); err != nil {
		return nil, err
	}
	var found []sysex.Algorithm
	for _, m := range rank(e.library, query) {
		found = append(found, e.library[m.index])
	}
	return found, nil
}

// How well an algorithm matches a query. From wordStarts on, the match is sure.
const (
	someWords = iota + 1
	nearWords
	samePurpose
	wordStarts
	wholeWords
	sameGUID
	sameName
)

type match struct{ index, quality int }

func splitWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// synonym returns the other name that musicians have for a kind of module, or nothing.
func synonym(word string) string {
	for _, pair := range [...][2]string{{"vcf", "filter"}, {"vco", "oscillator"}, {"vca", "amplifier"}, {"adsr", "envelope"}} {
		if at := slices.Index(pair[:], word); at >= 0 {
			return pair[1-at]
		}
	}
	return ""
}

// rank returns the sure matches and those of the same purpose or, if there are none, the doubtful ones.
func rank(library []sysex.Algorithm, query string) []match {
	var matches []match
	wanted, best := splitWords(query), 0
	for index, a := range library {
		if q := quality(a, query, wanted); q > 0 {
			matches, best = append(matches, match{index, q}), max(best, q)
		}
	}
	matches = slices.DeleteFunc(matches, func(m match) bool { return m.quality < min(best, samePurpose) })
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.quality, a.quality) })
	return matches
}

func quality(a sysex.Algorithm, query string, wanted []string) int {
	own := splitWords(a.Name)
	switch query = strings.TrimSpace(query); {
	case a.GUID == "":
		return 0
	case query == "":
		return wholeWords
	case len(wanted) == 0:
		return 0
	case slices.Equal(own, wanted):
		return sameName
	case strings.EqualFold(strings.TrimSpace(a.GUID), query):
		return sameGUID
	}
	worst, best, uses := wholeWords, 0, keywords(own)
	for _, word := range wanted {
		q := wordQuality(word, own)
		if slices.Contains(uses, word) {
			q = max(q, samePurpose)
		}
		worst, best = min(worst, q), max(best, q)
	}
	return max(worst, min(best, someWords))
}

// wordQuality finds no short word inside another, as "eq" is in "sequencer".
func wordQuality(word string, own []string) int {
	const short = 3
	switch {
	case slices.Contains(own, word) || slices.Contains(own, synonym(word)):
		return wholeWords
	case slices.ContainsFunc(own, func(w string) bool { return strings.HasPrefix(w, word) }):
		return wordStarts
	case len(word) > short && strings.Contains(strings.Join(own, ""), word), len(word) > sysex.GUIDLength && codec.Nearest(word, own) != "":
		return nearWords
	}
	return 0
}

// Choice names an algorithm by exactly one of its guid and its name.
type Choice struct{ GUID, Name string }

// pick returns an algorithm's place in the library, whose entry it has checked against the module.
func (e *Editor) pick(ctx context.Context, choice Choice) (int, error) {
	if (choice.GUID == "") == (strings.TrimSpace(choice.Name) == "") {
		return 0, errors.New("give exactly one of algorithm_guid and algorithm_name; search_algorithms lists both")
	}
	for {
		fresh, err := e.loadLibrary(ctx)
		if err != nil {
			return 0, err
		}
		index, err := choice.find(e.library)
		if fresh {
			return index, err
		}
		if err == nil {
			now, err := ask[sysex.Algorithm](ctx, e, sysex.AskAlgorithm, 0, index)
			if err != nil {
				return 0, err
			}
			if now.GUID == e.library[index].GUID {
				e.library[index] = now
				return index, nil
			}
		}
		e.library = nil // the SD card's plug-ins may have changed
	}
}

func (c Choice) find(library []sysex.Algorithm) (int, error) {
	what, query := "name", c.Name
	if c.GUID != "" {
		what, query = "guid", c.GUID
		padded := fmt.Sprintf("%-*s", sysex.GUIDLength, c.GUID)
		if index := indexOfGUID(library, padded); index >= 0 {
			return index, nil
		}
	}
	matches := rank(library, query)
	if len(matches) == 0 {
		return 0, fmt.Errorf("the module has no algorithm with the %s %q; search_algorithms lists those that it has", what, query)
	}
	best := matches[0].quality
	matches = slices.DeleteFunc(matches, func(m match) bool { return m.quality < min(best, wordStarts) })
	if c.GUID == "" && best >= wordStarts && (len(matches) == 1 || matches[1].quality < best) {
		return matches[0].index, nil
	}
	candidates := make([]string, len(matches))
	for i, m := range matches {
		candidates[i] = fmt.Sprintf("%s (guid %q)", library[m.index].Name, library[m.index].GUID)
	}
	if c.GUID == "" && best >= wordStarts {
		return 0, fmt.Errorf("the name %q is ambiguous; give the algorithm_guid of one of: %s", query, List(candidates))
	}
	return 0, fmt.Errorf("the module has no algorithm with the %s %q; did you mean %s?", what, query, List(candidates))
}

// specify returns a value for each of an algorithm's specifications.
func specify(a sysex.Algorithm, given []int) ([]int, error) {
	values := make([]int, min(len(a.Specifications), sysex.MaxSpecifications))
	ranges := make([]string, len(values))
	for i := range values {
		s := a.Specifications[i]
		values[i], ranges[i] = s.Default, fmt.Sprintf("%s (%d to %d)", s.Name, s.Min, s.Max)
	}
	for i, value := range given {
		switch {
		case i >= len(values) && value == 0: // the padding that the wire has
		case len(values) == 0:
			return nil, fmt.Errorf("%s takes no specifications", a.Name)
		case i >= len(values):
			return nil, fmt.Errorf("%s takes only %s: %s", a.Name, words.Count(len(values), "specification"), List(ranges))
		case value < a.Specifications[i].Min || value > a.Specifications[i].Max:
			return nil, fmt.Errorf("/specifications/%d: %d is out of range for %s's %s", i, value, a.Name, ranges[i])
		default:
			values[i] = value
		}
	}
	return values, nil
}
