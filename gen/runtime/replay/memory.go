package replay

import (
	"context"
	"sync"
)

// Memory is a [Log] of the latest requests that one process has served. A repeat
// that arrives while the first call is running waits for its result.
type Memory struct {
	limit int

	mu      sync.Mutex
	records map[string]Record
	// keys are those of records, oldest first.
	keys []string
	// running has a channel for each request under way, closed at its end.
	running map[string]chan struct{}
}

// NewMemory returns a log that forgets all but the latest limit requests.
func NewMemory(limit int) *Memory {
	return &Memory{limit: max(limit, 1), records: map[string]Record{}, running: map[string]chan struct{}{}}
}

// Find returns the record with that key, or nil.
func (m *Memory) Find(key string) (*Record, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if record, ok := m.records[key]; ok {
		return &record, nil
	}
	return nil, nil
}

// Keep adds a record, and forgets the oldest if there are too many.
func (m *Memory) Keep(record Record) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.records[record.Key] = record
	if m.keys = append(m.keys, record.Key); len(m.keys) > m.limit {
		delete(m.records, m.keys[0])
		m.keys = m.keys[1:]
	}
	return nil
}

func (m *Memory) claim(ctx context.Context, key string) error {
	for {
		m.mu.Lock()
		first, taken := m.running[key]
		if !taken {
			m.running[key] = make(chan struct{})
		}
		m.mu.Unlock()
		if !taken {
			return nil
		}
		select {
		case <-first:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (m *Memory) release(key string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	close(m.running[key])
	delete(m.running, key)
}
