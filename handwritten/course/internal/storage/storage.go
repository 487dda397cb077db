// Package storage is the contract of a course's store, and the in-memory copy that every store keeps.
package storage

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/pipeline"
)

// Store holds one course, which other processes may also be changing.
type Store interface {
	// Read shows fn the course with every write that had finished when Read was called.
	Read(ctx context.Context, fn func(*content.Course) error) error
	// Write makes the changes that plan asks for, and returns its result. If another writer gets
	// in first, plan is called again on the course as it then is, perhaps with some changes made.
	Write(ctx context.Context, request Request, plan Planner) (json.RawMessage, error)
	// Select reads a few documents without the rest, or returns [ErrReadWhole].
	Select(ctx context.Context, selection Selection) ([]content.Change, error)
	// Media returns the bytes of a document's attachment, or [ErrNoMedia].
	Media(ctx context.Context, id, name string) ([]byte, error)
	// Learner reads a real learner's state.
	Learner(ctx context.Context, userName string) (pipeline.Learner, error)
	// String says where the course is, without any credentials.
	String() string
	Close() error
}

// ErrReadWhole means that a store has the whole course at hand, so that Read costs no more than Select.
var ErrReadWhole = errors.New("read the whole course")

// ErrNoMedia means that a document names an attachment whose bytes were never stored.
var ErrNoMedia = errors.New("the store does not have the file")

// Selection is some documents. A tag among them may list fewer cards than it has.
type Selection struct {
	IDs []string
	// From, To and Limit take the first documents whose ids are at least From, and below To.
	From, To string
	Limit    int
	// TagsOf takes the tags of that card.
	TagsOf string
}

// Request identifies a write. A repeat of one that has an ID gets the first result.
type Request struct {
	Tool, ID  string
	Arguments any
	// FewCards says that the plan looks at no tag's list of cards, so that a store may show it only what it asks for.
	FewCards bool
}

// Planner works out a write. A store without transactions makes the changes in order.
type Planner func(*content.Course, Writer) (result any, changes []content.Change, err error)

// Writer is what a plan needs to know of its store.
type Writer struct {
	// Author signs new documents.
	Author string
	// Baselines returns, by document, what [content.Change] last gave as its Baseline.
	Baselines func() (map[string]string, error)
	// Media is [Store.Media] within the write.
	Media func(id, name string) ([]byte, error)
	// Live means a CouchDB database, which wants an author on every document.
	Live bool
}

// DefaultAuthor signs what no CouchDB user does.
const DefaultAuthor = "mcp-agent"
