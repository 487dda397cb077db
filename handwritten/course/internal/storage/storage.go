// Package storage is the contract of a course's store, and the in-memory copy that every store keeps.
package storage

import (
	"context"
	"encoding/json"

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
	// Learner reads a real learner's state.
	Learner(ctx context.Context, userName string) (pipeline.Learner, error)
	// String says where the course is, without any credentials.
	String() string
	Close() error
}

// Request identifies a write. A repeat of one that has an ID gets the first result.
type Request struct {
	Tool, ID  string
	Arguments any
}

// Planner works out a write. A store without transactions makes the changes in order.
type Planner func(*content.Course, Writer) (result any, changes []content.Change, err error)

// Writer is what a plan needs to know of its store.
type Writer struct {
	// Author signs new documents.
	Author string
	// NewID returns a UUID for a part of the write. A store without transactions
	// gives a repeated request the same ones, so that it finds what landed before.
	NewID func(part string) string
	// Live means a CouchDB database: it wants an author on every document, and data for every attachment.
	Live bool
}

// DefaultAuthor signs what no CouchDB user does.
const DefaultAuthor = "mcp-agent"
