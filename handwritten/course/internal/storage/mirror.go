package storage

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/tenon/tenon/handwritten/course/internal/content"
)

// Mirror is a course in memory, and how far it has followed its store. C marks a place in the store's history.
type Mirror[C any] struct {
	// refreshing is held while news is fetched. It is a channel so that a waiting caller can give up.
	refreshing chan struct{}
	cursor     C
	loaded     atomic.Bool

	mu     sync.RWMutex
	course *content.Course
}

// News is what changed after a cursor. With Reset, it is all that there is.
type News[C any] struct {
	Changes []content.Change
	Cursor  C
	Reset   bool
}

// NewMirror returns the mirror of a course that has not been read yet.
func NewMirror[C any](courseID string) *Mirror[C] {
	return &Mirror[C]{refreshing: make(chan struct{}, 1), course: content.New(courseID)}
}

// Refresh catches up. The first cursor is the zero one.
func (m *Mirror[C]) Refresh(ctx context.Context, fetch func(since C) (News[C], error)) error {
	select {
	case m.refreshing <- struct{}{}:
		defer func() { <-m.refreshing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	news, err := fetch(m.cursor)
	if err != nil {
		return err
	}
	if news.Reset || len(news.Changes) > 0 {
		m.mu.Lock()
		defer m.mu.Unlock()
		if news.Reset {
			m.course = content.New(m.course.ID)
		}
		m.course.Apply(news.Changes)
	}
	m.cursor = news.Cursor
	m.loaded.Store(true)
	return nil
}

// Loaded reports whether the course has been read once, so that catching up is cheap.
func (m *Mirror[C]) Loaded() bool { return m.loaded.Load() }

// View shows fn the course, which does not change until fn returns.
func (m *Mirror[C]) View(fn func(*content.Course) error) error {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return fn(m.course)
}
