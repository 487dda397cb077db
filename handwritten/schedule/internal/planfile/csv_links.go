package planfile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
)

var (
	// linkPattern is an id, a type, a lag and a maximum lag, as in 4FS+2d max 5d.
	linkPattern = pattern(`(?is)^(.*[^\s:(])[\s:(]*(FS|SS|FF|SF)\)?\s*(?:([+-])\s*([0-9.,P].*?))?(?:\s+max\s+(-?)(.+?))?\)?$`)
	// lagPattern is a finish-to-start link that does not say so, as in 4+2d.
	lagPattern = pattern(`(?is)^(.+?)()\s*(\+|-)\s*([0-9].*)()()$`)
	// commaLag is a lag whose comma may be a decimal one, as in 4FS+2,5.
	commaLag = pattern(`(?i)(?:\+|[FS]{2} ?-) ?(\d+),(\d+)\s*(?:[,;]|$)`)
)

// splitList cuts a cell at its separators, outside quotes and brackets; a space
// stands for " and ". Each piece but the first starts with its separator.
func splitList(text, separators string) (pieces []string) {
	from := 0
	for at := 0; at < len(text); at++ {
		switch rest := text[at:]; {
		case rest[0] == '"' && trimPiece(text[max(from, at-8):at]) == "":
			quoted, _ := strconv.QuotedPrefix(rest)
			at += max(len(quoted)-1, 0)
		case rest[0] == '[':
			at += max(strings.IndexByte(rest[:min(len(rest), 40)], ']'), 0)
		case strings.IndexByte(separators, rest[0]) >= 0 && (rest[0] != ' ' || strings.HasPrefix(rest, " and ")):
			pieces, from = append(pieces, text[from:at]), at
		}
	}
	return append(pieces, text[from:])
}

func trimPiece(piece string) string {
	return strings.TrimSpace(strings.TrimLeft(strings.TrimPrefix(piece, " and "), ",;|&"))
}

func isNothing(text string) bool {
	switch strings.ToLower(text) {
	case "", "-", "--", "–", "—", "none", "n/a", "na", "nan", "null", "nil":
		return true
	}
	return false
}

// find returns the task that a cell refers to: by id, by name, or by its row's number if the file has no ids.
func (r *csvReader) find(reference string) (*task, error) {
	if unquoted, err := strconv.Unquote(reference); err == nil && reference[0] == '"' {
		reference = unquoted
	}
	at, known := r.byID[reference]
	if !known {
		at, known = r.byName[foldName(reference)]
	}
	if !known {
		at, known = r.byID[strings.TrimSuffix(strings.TrimPrefix(reference, "#"), ".0")]
	}
	if !known {
		at, known = r.byID[reference+".0"]
	}
	if number, err := strconv.Atoi(reference); !known && err == nil && r.numbered && number >= 1 && number <= len(r.tasks) {
		at, known = number-1, true
	}
	switch {
	case known && at < 0:
		return nil, fmt.Errorf("several tasks are called %.60q; refer to one by its id", reference)
	case !known:
		return nil, unknownTask(reference)
	}
	return &r.tasks[at], nil
}

type unknownTask string

func (u unknownTask) Error() string { return fmt.Sprintf("there is no task %.60q", string(u)) }

func foldName(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), " ")) }

// links reads a cell of predecessors. A separator may also be part of a name or
// a decimal, so a piece that makes no sense alone is joined to its neighbours.
func (r *csvReader) links(text string) ([]link, error) {
	if from, err := r.find(text); err == nil {
		return []link{{from: from.id}}, nil
	}
	if isNothing(text) {
		return nil, nil
	}
	if match := commaLag().FindStringSubmatch(text); match != nil && r.separator != ',' {
		if _, err := r.find(match[2]); err == nil {
			return nil, fmt.Errorf("%[1]s,%[2]s could be one lag, or a lag and task %[2]s; write %[1]s.%[2]s, or put a space after the comma", match[1], match[2])
		}
	}
	const longest = 6
	pieces := splitList(strings.ReplaceAll(text, "−", "-"), ",;\n|& ")
	// found[i] reads the pieces from i up to next[i], and those after can be read too.
	found, next := make([][]link, len(pieces)), make([]int, len(pieces)+1)
	next[len(pieces)] = len(pieces)
	var fault error
	for i := len(pieces) - 1; i >= 0; i-- {
		for end := i + 1; end <= min(i+longest, len(pieces)) && next[i] == 0; end++ {
			if next[end] == 0 {
				continue
			}
			links, err := r.spacedLinks(trimPiece(strings.Join(pieces[i:end], "")))
			if err == nil {
				found[i], next[i] = links, end
			} else if end == i+1 {
				fault = err
			}
		}
	}
	if next[0] == 0 {
		return nil, r.suggest(fault)
	}
	var links []link
	for i := 0; i < len(pieces); i = next[i] {
		links = append(links, found[i]...)
	}
	return links, nil
}

func (r *csvReader) suggest(err error) error {
	reference, is := errors.AsType[unknownTask](err)
	if !is {
		return err
	}
	if line, skipped := r.skipped[foldName(string(reference))]; skipped {
		return fmt.Errorf("%w: line %d was taken for a heading or a total; give it a duration, or add an Outline level column to make it a summary", err, line)
	}
	var names []string
	for _, t := range r.tasks[:min(len(r.tasks), 2000)] {
		names = append(names, t.id, t.name)
	}
	if nearest := codec.Nearest(string(reference), names); nearest != "" && len(reference) > 3 {
		return fmt.Errorf("%w; did you mean %q?", err, nearest)
	}
	return fmt.Errorf("%w; write ids or names, such as 3, 4FS+2d", err)
}

// spacedLinks reads one link, or several that only spaces divide.
func (r *csvReader) spacedLinks(text string) ([]link, error) {
	one, err := r.link(text)
	if err == nil {
		return []link{one}, nil
	}
	var links []link
	for word := range strings.FieldsSeq(text) {
		l, wordErr := r.link(word)
		if wordErr != nil {
			return nil, err
		}
		links = append(links, l)
	}
	return links, nil
}

func (r *csvReader) link(text string) (l link, err error) {
	from, err := r.find(text)
	if err == nil {
		return link{from: from.id}, nil
	}
	match := linkPattern().FindStringSubmatch(text)
	if match == nil {
		// 1-3 may be a range or an id, so a lead needs a unit.
		if match = lagPattern().FindStringSubmatch(text); match == nil || match[3] == "-" && strings.Trim(match[4], "0123456789.,- ") == "" {
			return l, err
		}
	}
	if from, err = r.find(match[1]); err != nil {
		return l, err
	}
	l.from = from.id
	l.kind, _ = linkKind(match[2])
	if l.lag, l.pace, err = r.lag(match[3], match[4], from); err != nil || match[6] == "" {
		return l, err
	}
	most, pace, err := r.lag(match[5], match[6], from)
	l.maxLag, l.pace = &most, cmp.Or(l.pace, pace)
	return l, err
}

func (r *csvReader) lag(sign, text string, from *task) (seconds float64, _ pace, err error) {
	var l length
	if percent, is := strings.CutSuffix(text, "%"); is {
		if from.summary && from.modes[0].seconds == 0 {
			return 0, working, fmt.Errorf("the summary %q has no duration to take %s of; write the lag in days", from.id, text)
		}
		l.seconds, err = r.number(strings.TrimSpace(percent))
		l.seconds, l.pace = math.Round(l.seconds/100*from.modes[0].seconds), from.pace
	} else if text != "" {
		l, err = r.length(text)
	}
	if sign == "-" {
		l.seconds = -l.seconds
	}
	return l.seconds, l.pace, err
}
