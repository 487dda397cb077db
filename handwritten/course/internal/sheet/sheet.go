// Package sheet reads fill-in cards from what teachers have: a spreadsheet, Anki's text export, or vue-skuilder's bulk text.
// It also writes the spreadsheet that it reads.
package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/blank"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// Card is a fill-in card, as a row gives it.
type Card struct {
	Line int
	// ID is the row's own, or "".
	ID, Text string
	Tags     []string
	Elo      *float64
	Media    []content.Attachment
	// Checksum is the card as it was exported, if the sheet is an export.
	Checksum Checksum
	// Fault says why the card should not be stored as it is, unless that is confirmed.
	Fault string
}

// Sheet is the cards of one file.
type Sheet struct {
	Cards []Card
	// HasTags and HasMedia say that the file has a place for them, so that a row with none means none.
	HasTags, HasMedia bool
	// Columns are the headings by field, in a table.
	Columns  map[string]string
	Warnings []string

	options                         Options
	answersArePlaces                bool
	faults                          []string
	textBytes, mediaBytes, taggings int
	// loaded holds the media by the name that rows give, and backMedia counts the notes whose back has some.
	loaded                 map[string]content.Attachment
	loadedBytes, backMedia int
}

// Options are the caller's part in a reading.
type Options struct {
	Columns map[string]string
	// Sheet picks one of a workbook's.
	Sheet string
	// ReadFile reads a picture or a sound that a row names.
	ReadFile func(name string) ([]byte, error)
}

// ErrNoFile is what ReadFile gives for a name that it does not find. Any other error ends the reading.
var ErrNoFile = errors.New("there is no such file beside the sheet, nor in a media or collection.media folder there")

// mostFaults is where the reading stops.
const mostFaults = 100

// The patterns are compiled at first use, since every start of the program would pay for them.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	ankiHeader = lazily(`(?i)^#(separator|html|tags|columns|notetype|deck|(guid|notetype|deck|tags) column):`)
	ankiCloze  = lazily(`\{\{c\d+::`)
	bulkMark   = lazily(`(?im)^---[ \t]*\r?\n---[ \t]*\r?$|^(tags|elo):`)
)

// Detect tells a text's format from its first lines.
func Detect(text string, options Options) spec.ImportFormat {
	text = strings.TrimSpace(unixLines(text[:min(len(text), 1<<16)]))
	first, _, _ := strings.Cut(text, "\n")
	switch {
	case ankiHeader().MatchString(first), ankiCloze().MatchString(first) && !bulkMark().MatchString(text):
		return spec.ImportFormatAnki
	case strings.HasPrefix(first, "{{"):
		return spec.ImportFormatBulk
	case strings.HasPrefix(text, "{"), strings.HasPrefix(text, "[") && strings.IndexAny(strings.TrimSpace(text[1:]), "{]") == 0:
		return spec.ImportFormatJSON
	case len(options.Columns) > 0, hasHeader(text):
		return spec.ImportFormatCSV
	case bulkMark().MatchString(text), strings.Count(text, "{{") == 1:
		return spec.ImportFormatBulk
	}
	return spec.ImportFormatCSV
}

func (s *Sheet) fault(line int, err error) {
	s.faults = append(s.faults, fmt.Sprintf("line %d: %v", line, err))
}

// fits notes a fault for a row that is too long to be worth taking apart. Media in a cell do not count.
func (s *Sheet) fits(line int, cells ...string) bool {
	size := 0
	for _, cell := range cells {
		size += len(cell)
		for rest, found := cell, true; found; {
			if _, rest, found = strings.Cut(rest, ";base64,"); found {
				// So short a run is no file, and many of them would make a long list.
				if run := len(rest) - len(strings.TrimLeft(rest, base64Alphabet)); run > 1000 {
					size -= run
				}
			}
		}
	}
	if size > 2*spec.LimitCardBytes {
		s.fault(line, fmt.Errorf("the row has %d bytes, and the limit for a card is %d", size, spec.LimitCardBytes))
	}
	return size <= 2*spec.LimitCardBytes
}

const base64Alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="

func (s *Sheet) isHopeless() bool { return len(s.faults) >= mostFaults }

// add takes a card, and returns an error if that passes a limit. A confirmed card is one that its row says is meant as written.
func (s *Sheet) add(card Card, confirmed bool) error {
	if card.Checksum == (Checksum{}) {
		for i, tag := range card.Tags {
			card.Tags[i] = norm.NFC.String(tag)
		}
	}
	card.Tags = words.Distinct(card.Tags)
	s.textBytes, s.taggings = s.textBytes+len(card.Text), s.taggings+len(card.Tags)
	for _, media := range card.Media {
		s.mediaBytes += len(media.Data)
	}
	switch {
	case len(s.Cards) == spec.LimitSheetCards:
		return fmt.Errorf("line %d: there are more cards than the limit of %d; import them in parts", card.Line, spec.LimitSheetCards)
	case s.textBytes > spec.LimitSheetBytes:
		return fmt.Errorf("line %d: the cards have more text than the limit of %d bytes; import them in parts", card.Line, spec.LimitSheetBytes)
	case s.taggings > spec.LimitNewTaggings:
		return fmt.Errorf("line %d: the cards have more tags than the limit of %d in all; import them in parts", card.Line, spec.LimitNewTaggings)
	case s.mediaBytes > spec.LimitMediaBytes:
		return errTooMuchMedia(card.Line)
	case len(card.Text) > spec.LimitCardBytes:
		s.fault(card.Line, fmt.Errorf("the card has %d bytes, and the limit is %d", len(card.Text), spec.LimitCardBytes))
	case len(card.Tags) > MostTags:
		s.fault(card.Line, fmt.Errorf("the card has %d tags, and the limit is %d", len(card.Tags), MostTags))
	case card.Elo != nil && (*card.Elo < 0 || *card.Elo > highestElo) && !confirmed:
		s.fault(card.Line, fmt.Errorf("the rating is %v, but it must be from 0 to %d", *card.Elo, highestElo))
	case !confirmed:
		card.Fault = cmp.Or(card.Fault, textFault(card.Text))
	}
	s.Cards = append(s.Cards, card)
	return nil
}

// The bounds that create_card has.
const MostTags, highestElo = 100, 5000

func textFault(text string) string {
	if fault := blank.Misgrading(text); fault != "" {
		return "the card would be misgraded: " + fault
	}
	if fault := blank.Unanswerable(text); fault != "" {
		return "the card " + fault
	}
	return ""
}

// finish returns the sheet, or all its faults.
func (s *Sheet) finish() (*Sheet, error) {
	switch {
	case s.faults != nil:
		return nil, errors.New(strings.Join(words.Cap(s.faults, 20), "\n"))
	case s.Cards == nil:
		return nil, errors.New("there are no cards in it")
	}
	s.warnOfLongAnswers()
	return s, nil
}

// warnOfLongAnswers is for flashcards that were made to be turned over.
func (s *Sheet) warnOfLongAnswers() {
	const longest = 60
	var lines []string
	for _, card := range s.Cards {
		if blanks, _ := blank.Find(card.Text); len(blanks) == 1 && !strings.Contains(blanks[0].Inside, "||") && utf8.RuneCountInString(blanks[0].Inside) > longest {
			lines = append(lines, fmt.Sprint("line ", card.Line))
		}
	}
	if lines != nil {
		s.Warnings = append(s.Warnings, fmt.Sprintf("pupils must type an answer exactly, and these have over %d characters: %s. Shorten them, or give wrong options to choose among",
			longest, words.ListWith(lines, words.Bare)))
	}
}

// unixLines takes Windows's and old Macs' line ends.
func unixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
