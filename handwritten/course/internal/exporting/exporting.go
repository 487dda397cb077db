// Package exporting writes a course as vue-skuilder's static folder, as documents, or as a sheet. Start at [Take].
package exporting

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/authoring"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/course/internal/sheet"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// Export is a course on its way out. It is valid for as long as the course does not change.
type Export struct {
	course *content.Course
	// leftOut are the ids of strategies.
	leftOut map[string]bool
	fetch   func(id, name string) ([]byte, error)
	noMedia []string
	// bytes counts the JSON in the chunks so far.
	bytes, mediaBytes int
	out               spec.ExportCourseOutput
}

// Take starts an export without the strategies of some ids or names. fetch reads an attachment from the store.
func Take(course *content.Course, without []string, fetch func(id, name string) ([]byte, error)) (*Export, error) {
	e := &Export{course: course, leftOut: map[string]bool{}, fetch: fetch}
	var known []string
	for _, s := range course.Strategies() {
		known = append(known, s.ID, s.Name)
	}
	for i, name := range without {
		matches := slices.DeleteFunc(slices.Clone(course.Strategies()), func(s *content.Strategy) bool { return s.ID != name && s.Name != name })
		switch len(matches) {
		case 0:
			return nil, fmt.Errorf("/withoutStrategies/%d: no strategy %s; strategies://all lists them", i, words.Suggest(name, known))
		case 1:
			e.leftOut[matches[0].ID] = true
		default:
			return nil, fmt.Errorf("/withoutStrategies/%d: several strategies are named %s; give the ids of those to leave out: %s",
				i, words.Quote(name), words.List(content.StrategyIDs(matches)))
		}
	}
	e.out = spec.ExportCourseOutput{
		Success: true, CourseID: course.ID, Cards: int64(len(course.Cards())), Tags: int64(len(course.Tags())), Strategies: int64(len(course.Strategies()) - len(e.leftOut)),
	}
	return e, nil
}

func (e *Export) warn(format string, args ...any) {
	e.out.Warnings = append(e.out.Warnings, fmt.Sprintf(format, args...))
}

// Result says what was exported, and what will not work as it should.
func (e *Export) Result(format spec.ExportFormat) spec.ExportCourseOutput {
	e.out.Format = string(format)
	if e.noMedia != nil {
		e.warn("the store does not have the bytes of some media, so those are left out of %s; import them again", words.List(words.Distinct(e.noMedia)))
	}
	if len(e.course.Cards()) == 0 {
		e.warn("the course %s has no cards; is --course the right one?", words.Quote(e.course.ID))
	}
	if format == spec.ExportFormatCSV {
		return e.out
	}
	strategies := slices.DeleteFunc(slices.Clone(e.course.Strategies()), func(s *content.Strategy) bool { return e.leftOut[s.ID] })
	e.out.Warnings = append(e.out.Warnings, authoring.UnratedWarnings(e.course, strategies)...)
	for _, lock := range authoring.Locks(e.course, nil, nil, strategies...) {
		e.warn("%s; withoutStrategies leaves a strategy out", lock)
	}
	for _, s := range strategies {
		if reading := s.Config(); reading.Fatal {
			e.warn("strategy %s makes every session fail; withoutStrategies leaves it out", words.Quote(s.ID))
		}
	}
	return e.out
}

// ids returns those of the documents to export, but for the config.
func (e *Export) ids() []string {
	ids := slices.DeleteFunc(e.course.DocumentIDs(), func(id string) bool { return id == content.ConfigID || e.leftOut[id] })
	slices.SortFunc(ids, compareUTF16)
	return ids
}

// compareUTF16 orders text as JavaScript's < does, which puts an emoji before U+E000.
func compareUTF16(a, b string) int {
	for i := range min(len(a), len(b)) {
		if x, y := a[i], b[i]; x != y {
			if x >= 0xEE && y >= 0xEE && (x >= 0xF0) != (y >= 0xF0) {
				return cmp.Compare(y, x)
			}
			return cmp.Compare(x, y)
		}
	}
	return len(a) - len(b)
}

// document returns a whole document, with each attachment as place leaves it. A card gets its rating in the one form that every reader takes.
func (e *Export) document(id string, place func(a *content.Attachment) error) (string, error) {
	body := e.course.Render(content.Change{ID: id})
	if gjson.Get(body, "_rev").Exists() {
		body = jsondoc.Without(body, "_rev")
	}
	if card := e.course.Lookup(id); card.Exists && card.FullRating() != card.Rating {
		body = jsondoc.With(body, "elo", card.FullRating())
	}
	if !gjson.Get(body, "_attachments").Exists() {
		return body, nil
	}
	attachments, err := e.attachments(id, content.Attachments(body), place)
	return content.WithAttachments(body, attachments), err
}

func (e *Export) attachments(id string, wanted []content.Attachment, place func(a *content.Attachment) error) (found []content.Attachment, err error) {
	for _, stub := range wanted {
		data := stub.Data
		if data == nil {
			if data, err = e.fetch(id, stub.Name); errors.Is(err, storage.ErrNoMedia) {
				e.noMedia = append(e.noMedia, id)
				continue
			} else if err != nil {
				return nil, err
			}
		}
		a := content.NewAttachment(stub.Name, stub.Type, data)
		a.Data, a.Stub = append([]byte{}, data...), false
		if err := place(&a); err != nil {
			return nil, err
		}
		found, e.out.Media, e.mediaBytes = append(found, a), e.out.Media+1, e.mediaBytes+len(data)
	}
	return found, nil
}

// ErrTooLarge means that the course does not fit in the bytes that it was given.
var ErrTooLarge = errors.New("the course is too large")

// Documents returns the course as import_course takes it, with its media inside.
func (e *Export) Documents(budget int) (documents []json.RawMessage, err error) {
	ids := e.ids()
	if e.course.Kind(content.ConfigID) != "" {
		ids = slices.Insert(ids, 0, content.ConfigID)
	}
	for _, id := range ids {
		body, err := e.document(id, func(*content.Attachment) error { return nil })
		if err != nil {
			return nil, err
		}
		if budget -= len(body) + 1; budget < 0 {
			return nil, ErrTooLarge
		}
		documents = append(documents, json.RawMessage(body))
	}
	return documents, nil
}

// WriteCSV writes the fill-in cards, each tag's together, in order of rating.
func (e *Export) WriteCSV(w io.Writer, budget int) error {
	var cards []sheet.Card
	var others, hidden []string
	for _, card := range e.course.CardsByElo() {
		text, fillIn := e.course.Input(card)
		if !fillIn {
			others = append(others, card.ID)
			continue
		}
		noteID := e.course.NoteOf(card)
		all := content.Attachments(e.course.Body(noteID))
		shown := slices.DeleteFunc(slices.Clone(all), func(a content.Attachment) bool { return !sheet.IsShown(a) })
		if len(shown) < len(all) {
			hidden = append(hidden, card.ID)
		}
		// This puts image-10 after image-9.
		slices.SortStableFunc(shown, func(a, b content.Attachment) int { return len(a.Name) - len(b.Name) })
		media, err := e.attachments(noteID, shown, func(a *content.Attachment) error {
			const most = (spec.LimitSheetWithMediaBytes - spec.LimitSheetBytes) / 4 * 3
			if e.mediaBytes+len(a.Data) > most {
				return fmt.Errorf("a CSV holds at most %d bytes of media; export the static folder", most)
			}
			budget -= len(a.Data)
			return nil
		})
		if err != nil {
			return err
		}
		if budget -= len(text); budget < 0 {
			return ErrTooLarge
		}
		cards = append(cards, sheet.Card{ID: card.ID, Text: text, Tags: words.Distinct(content.Names(card.Tags)), Elo: &card.Elo, Media: media, Checksum: sheet.ChecksumOf(e.course, card)})
	}
	first := func(card sheet.Card) string { return strings.Join(card.Tags[:min(1, len(card.Tags))], "") }
	place := map[string]int{}
	for i, card := range slices.Backward(cards) {
		place[first(card)] = i
	}
	slices.SortStableFunc(cards, func(a, b sheet.Card) int { return place[first(a)] - place[first(b)] })
	if len(cards) > spec.LimitSheetCards {
		e.warn("import_course takes %d cards at a time, so this sheet must be loaded in parts", spec.LimitSheetCards)
	}
	if others != nil {
		e.warn("a sheet holds only fill-in cards, so it lacks %s; the static folder has them", words.List(others))
	}
	if hidden != nil {
		e.warn("a sheet holds only the media that the fill-in view shows, so it lacks some of %s; the static folder has them", words.List(hidden))
	}
	if e.out.Strategies > 0 {
		e.warn("a sheet holds no strategies; the static folder has them")
	}
	e.out.Cards, e.out.Strategies = int64(len(cards)), 0
	return sheet.WriteCSV(w, cards)
}
