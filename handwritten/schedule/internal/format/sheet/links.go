package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

var (
	// linkPattern is an id, a type, a lag and a maximum lag, as in 4FS+2d max 5d.
	linkPattern = outline.Pattern(`(?is)^(.*[^\s:(])[\s:(]*(FS|SS|FF|SF)\)?\s*(?:([+-])\s*([0-9.,P].*?))?(?:\s+max\s+(-?)(.+?))?\)?$`)
	// lagPattern is a finish-to-start link that does not say so, as in 4+2d.
	lagPattern = outline.Pattern(`(?is)^(.+?)()\s*(\+|-)\s*([0-9].*)()()$`)
	// translatedLink has a type as MS Project writes it in German, French or Spanish, as in 4EA+2 Tage.
	translatedLink = outline.Pattern(`^(\d+) ?(EA|AA|EE|AE|FD|DD|DF|FC|CC|CF)( ?[+-].*)?$`)
	linkTypes      = strings.NewReplacer("EA", "FS", "AA", "SS", "EE", "FF", "AE", "SF", "D", "S", "C", "S")
	// ganttProjectLink is 4-SS or 4-FS=P1D, with > for a link that may stretch.
	ganttProjectLink = outline.Pattern(`^(\d[\d.]*)-(FS|SS|FF|SF)(?:[=>](-?)P(-?)(\d+)D)?$`)
	// asanaLink is a name and then its id.
	asanaLink = outline.Pattern(`\(ID: ?(\d+)\)`)
	// listItem is a string in a list that a program printed.
	listItem = outline.Pattern(`'([^']*)'|("(?:[^"\\]|\\.)*")`)
	// commaLag is a lag whose comma may be a decimal one, as in 4FS+2,5.
	commaLag = outline.Pattern(`(?i)(?:\+|[FS]{2} ?-) ?(\d+),(\d+)\s*(?:[,;]|$)`)
)

// maxPieces bounds the list in one cell. What is past it stays one piece, which names nothing.
const maxPieces = 50_000

// splitList cuts a cell at its separators, outside quotes and brackets; a space
// stands for " and ". Each piece but the first starts with its separator.
func splitList(text, separators string) (pieces []string) {
	from := 0
	for at := 0; at < len(text) && len(pieces) < maxPieces; at++ {
		switch rest := text[at:]; {
		case rest[0] == '"' && trimPiece(text[max(from, at-8):at]) == "":
			quoted, _ := strconv.QuotedPrefix(rest[:min(len(rest), 3000)])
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
	switch strings.ToLower(text[:min(len(text), 5)]) {
	case "", "-", "--", "–", "—", "none", "n/a", "na", "nan", "null", "nil", "[]":
		return true
	}
	return false
}

// unwrapList turns ['a', 'b'], ("a",) or {1, 2} into the list that a person writes.
func unwrapList(text string) string {
	if len(text) < 2 || !slices.Contains([]string{"[]", "()", "{}"}, text[:1]+text[len(text)-1:]) || strings.ContainsAny(text[1:len(text)-1], text[len(text)-1:]) {
		return text
	}
	return listItem().ReplaceAllStringFunc(strings.Trim(text[1:len(text)-1], " ,"), func(item string) string {
		if item[0] == '"' {
			return item
		}
		return strconv.Quote(item[1 : len(item)-1])
	})
}

// find returns the task that a cell refers to: by id, by name, or by its row's number if the file has no ids.
func (r *reader) find(reference string) (*task, error) {
	if unquoted, err := strconv.Unquote(reference); err == nil && reference[0] == '"' {
		reference = unquoted
	}
	if t := r.byID[reference]; t != nil {
		return t, nil
	}
	t, known := r.byName[foldName(reference)]
	if known && t == nil {
		return nil, fmt.Errorf("several tasks are called %.60q; refer to one by its id", reference)
	}
	t = cmp.Or(t, r.byID[strings.TrimSuffix(strings.TrimPrefix(reference, "#"), ".0")], r.byID[reference+".0"])
	if number, err := strconv.Atoi(reference); t == nil && err == nil && r.numbered && number >= 1 && number <= len(r.tasks) {
		t = r.tasks[number-1]
	}
	if t == nil {
		return nil, unknownTask(reference)
	}
	return t, nil
}

type unknownTask string

func (u unknownTask) Error() string { return fmt.Sprintf("there is no task %.60q", string(u)) }

func foldName(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), " ")) }

func (r *reader) readLinks() {
	for t := range r.each {
		for _, field := range []string{fieldPredecessors, fieldSuccessors} {
			for _, cell := range r.sheet.Cells(t.cells, field) {
				links, err := r.cellLinks(cell)
				r.blame(t, field, err)
				for _, l := range links {
					to := t
					if l.Calendar = t.settings.LagCalendars[l.From]; field == fieldSuccessors {
						to, l.From = r.byID[l.From], t.ID
					}
					to.AddLink(l)
				}
			}
		}
	}
}

// cellLinks leaves out, of a tracker's, those to issues that were not exported.
func (r *reader) cellLinks(cell string) ([]outline.Link, error) {
	links, err := r.listedLinks(cell)
	if !r.tracked || !errors.As(err, new(unknownTask)) {
		return links, err
	}
	references := splitList(cell, ",;")
	if ids := asanaLink().FindAllStringSubmatch(cell, maxPieces); ids != nil {
		references = references[:0]
		for _, id := range ids {
			references = append(references, id[1])
		}
	}
	for _, reference := range references {
		if from, err := r.find(trimPiece(reference)); err == nil {
			links = append(links, outline.Link{From: from.ID})
		} else {
			r.Warn("links with issues that are not in the file were left out", trimPiece(reference))
		}
	}
	return links, nil
}

// listedLinks reads a cell of predecessors. A separator may also be part of a name or
// a decimal, so a piece that makes no sense alone is joined to its neighbours.
func (r *reader) listedLinks(text string) ([]outline.Link, error) {
	if from, err := r.find(text); err == nil {
		return []outline.Link{{From: from.ID}}, nil
	}
	if isNothing(text) {
		return nil, nil
	}
	if match := commaLag().FindStringSubmatch(text); match != nil && r.sheet.Separator != ',' {
		if _, err := r.find(match[2]); err == nil {
			return nil, fmt.Errorf("%[1]s,%[2]s could be one lag, or a lag and task %[2]s; write %[1]s.%[2]s, or put a space after the comma", match[1], match[2])
		}
	}
	const longest = 6
	pieces := splitList(strings.ReplaceAll(unwrapList(text), "−", "-"), ",;\n|& ")
	if !r.Count(len(pieces)+len(text)/8, gen.LimitLinks, "links and assignments") {
		return nil, nil
	}
	// found[i] reads the pieces from i up to next[i], and those after can be read too.
	found, next := make([][]outline.Link, len(pieces)), make([]int, len(pieces)+1)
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
	var links []outline.Link
	for i := 0; i < len(pieces); i = next[i] {
		links = append(links, found[i]...)
	}
	return links, nil
}

func (r *reader) suggest(err error) error {
	reference, is := errors.AsType[unknownTask](err)
	if !is || r.tracked {
		return err
	}
	if line, skipped := r.skipped[foldName(string(reference))]; skipped {
		return fmt.Errorf("%w: line %d was taken for a heading or a total; give it a duration, or add an Outline level column to make it a summary", err, line)
	}
	var names []string
	for _, t := range r.tasks[:min(len(r.tasks), 2000)] {
		names = append(names, t.ID, t.Name)
	}
	if nearest := codec.Nearest(string(reference), names); nearest != "" && len(reference) > 3 {
		return fmt.Errorf("%w; did you mean %q?", err, nearest)
	}
	return fmt.Errorf("%w; write ids or names, such as 3, 4FS+2d. If the links go by another column, name it as the id in columns", err)
}

// spacedLinks reads one link, or several that only spaces divide.
func (r *reader) spacedLinks(text string) ([]outline.Link, error) {
	one, err := r.link(text)
	if err == nil {
		return []outline.Link{one}, nil
	}
	var links []outline.Link
	for word := range strings.FieldsSeq(text) {
		l, wordErr := r.link(word)
		if wordErr != nil {
			return nil, err
		}
		links = append(links, l)
	}
	return links, nil
}

func (r *reader) link(text string) (l outline.Link, err error) {
	from, err := r.find(text)
	if err == nil {
		return outline.Link{From: from.ID}, nil
	}
	if match := ganttProjectLink().FindStringSubmatch(text); match != nil {
		text = match[1] + match[2] + cmp.Or(match[3], match[4], "+") + cmp.Or(match[5], "0") + "d"
	}
	if match := translatedLink().FindStringSubmatch(text); match != nil {
		text = match[1] + linkTypes.Replace(match[2]) + match[3]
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
	l.From = from.ID
	l.Type, _ = outline.ParseLinkType(match[2])
	if l.Lag, l.Pace, err = r.lag(match[3], match[4], from); err != nil || match[6] == "" {
		return l, err
	}
	most, pace, err := r.lag(match[5], match[6], from)
	l.MaxLag, l.Pace = &most, cmp.Or(l.Pace, pace)
	return l, err
}

func (r *reader) lag(sign, text string, from *task) (seconds float64, _ outline.Pace, err error) {
	var l length
	if percent, is := strings.CutSuffix(text, "%"); is {
		if from.Summary && from.Seconds == 0 {
			return 0, outline.Working, fmt.Errorf("the summary %q has no duration to take %s of; write the lag in days", from.ID, text)
		}
		l.seconds, err = r.sheet.Number(strings.TrimSpace(percent))
		l.seconds, l.pace = math.Round(l.seconds/100*from.Seconds), from.Pace
	} else if text != "" {
		l, err = r.length(text, r.units[""])
	}
	if sign == "-" {
		l.seconds = -l.seconds
	}
	return l.seconds, l.pace, err
}
