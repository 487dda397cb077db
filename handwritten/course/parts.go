package course

import (
	"context"
	"errors"
	"slices"

	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
)

// part is a course with only the documents that a call needs.
type part struct {
	*content.Course
	fetch func(storage.Selection) ([]content.Change, error)
}

// take adds some documents, and returns them.
func (p part) take(selection storage.Selection) ([]content.Change, error) {
	changes, err := p.fetch(selection)
	p.Apply(changes)
	return changes, err
}

// readPart is [read] for a view that needs only what fill takes. That spares a process's first call the loading of a large course.
// fill returns [storage.ErrReadWhole] where a part could give another answer than the whole.
func readPart[T any](ctx context.Context, h *handler, fill func(part) error, view func(*content.Course) (T, error)) (result T, err error) {
	p := part{content.New(""), func(selection storage.Selection) ([]content.Change, error) { return h.store.Select(ctx, selection) }}
	switch err := fill(p); {
	case errors.Is(err, storage.ErrReadWhole):
		return read(ctx, h, view)
	case err != nil:
		return result, err
	}
	return view(p.Course)
}

func configOnly(p part) error {
	_, err := p.take(storage.Selection{IDs: []string{content.ConfigID}})
	return err
}

func strategiesOnly(p part) error {
	const most = 10_000
	found, err := p.take(storage.Selection{From: content.StrategyPrefix, To: content.StrategyPrefix + lastCharacter, Limit: most})
	if len(found) == most {
		return storage.ErrReadWhole
	}
	return err
}

func oneCard(id string) func(part) error {
	return func(p part) error {
		if _, err := p.take(storage.Selection{IDs: []string{id}, TagsOf: id}); err != nil {
			return err
		}
		// The other cards are needed to say which was meant.
		if p.Kind(id) != content.KindCard {
			return storage.ErrReadWhole
		}
		_, err := p.take(storage.Selection{IDs: p.Lookup(id).Notes})
		return err
	}
}

const (
	examplesPerShape = 3
	lastCharacter    = "\U0010FFFF"
)

// withExamples takes the config, and the first cards in id order until every shape has those that describe it.
func withExamples(p part) error {
	const pageLength, mostPages = 200, 10
	lacksCards := func(shape content.Shape) bool {
		needed := examplesPerShape
		if shape.CheckedSchema() == "" {
			needed = content.FieldSample
		}
		return len(p.CardsOfShape(shape.Name, needed)) < needed
	}
	if err := configOnly(p); err != nil {
		return err
	}
	// Tags are passed over: there may be many, and in CouchDB they are large.
	ranges := []storage.Selection{{To: content.TagPrefix, Limit: pageLength}, {From: content.TagPrefix + lastCharacter, To: lastCharacter, Limit: pageLength}}
	for pages := 0; len(ranges) > 0 && slices.ContainsFunc(p.Shapes(), lacksCards); pages++ {
		if pages == mostPages {
			return storage.ErrReadWhole
		}
		page, err := p.take(ranges[0])
		if err != nil {
			return err
		}
		var notes []string
		for _, document := range page {
			notes = append(notes, p.Lookup(document.ID).Notes...)
		}
		if _, err := p.take(storage.Selection{IDs: notes}); err != nil {
			return err
		}
		if len(page) < pageLength {
			ranges = ranges[1:]
		} else {
			ranges[0].From = page[pageLength-1].ID + "\x00"
		}
	}
	return nil
}
