package store

import (
	"context"
	"hash/fnv"
	"slices"
	"sync"
)

// topic is the hash of a topic's name, which is all that travels between processes.
type topic int64

// everyTopic wakes all watchers, when it is not known what changed.
const everyTopic topic = 0

func hash(name string) int64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(name)) // A hash's Write never fails.
	return int64(h.Sum64() >> 1)
}

// Notify wakes the topic's watchers, in every process, if the transaction commits.
func (tx *Tx) Notify(name string) {
	if t := topic(hash(name)); !slices.Contains(tx.topics, t) {
		tx.topics = append(tx.topics, t)
	}
}

// Watch calls changed after each transaction that notifies the topic, until ctx
// ends. It returns once no later commit can be missed. Calls come one at a time,
// on a goroutine of their own; several commits may share one, and after a lost
// connection one comes whether or not anything changed. So changed should read
// the store to learn what is new.
func (s *Store) Watch(ctx context.Context, name string, changed func()) error {
	db, err := s.open(ctx)
	if err != nil {
		return err
	}
	if err := s.watchers.add(ctx, db.engine, topic(hash(name)), changed); err != nil {
		return db.engine.explain(err)
	}
	return nil
}

// watchers listens to other processes for as long as anyone here is watching.
type watchers struct {
	running sync.WaitGroup

	// membership is held to add or remove a watcher, which may wait for the database.
	membership    sync.Mutex
	stopListening context.CancelFunc
	closed        bool

	mu      sync.Mutex
	byTopic map[topic]map[*watcher]struct{}
}

type watcher struct {
	woken chan struct{}
	stop  context.CancelFunc
}

func (w *watchers) add(ctx context.Context, e engine, t topic, changed func()) error {
	w.membership.Lock()
	defer w.membership.Unlock()
	if w.closed {
		return errClosed
	}
	if w.stopListening == nil {
		listening, stop := context.WithCancel(context.WithoutCancel(ctx))
		if err := e.listen(listening, w); err != nil {
			stop()
			return err
		}
		w.stopListening = stop
	}

	ctx, stop := context.WithCancel(ctx)
	added := &watcher{woken: make(chan struct{}, 1), stop: stop}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byTopic == nil {
		w.byTopic = map[topic]map[*watcher]struct{}{}
	}
	if w.byTopic[t] == nil {
		w.byTopic[t] = map[*watcher]struct{}{}
	}
	w.byTopic[t][added] = struct{}{}
	w.running.Go(func() {
		defer w.remove(t, added)
		for {
			select {
			case <-ctx.Done():
				return
			case <-added.woken:
				if ctx.Err() == nil {
					changed()
				}
			}
		}
	})
	return nil
}

func (w *watchers) remove(t topic, gone *watcher) {
	gone.stop()
	w.membership.Lock()
	defer w.membership.Unlock()
	w.mu.Lock()
	defer w.mu.Unlock()
	if delete(w.byTopic[t], gone); len(w.byTopic[t]) == 0 {
		delete(w.byTopic, t)
	}
	if len(w.byTopic) == 0 {
		w.stopListening()
		w.stopListening = nil
	}
}

func (w *watchers) wake(t topic) {
	w.each(t, func(one *watcher) {
		select {
		case one.woken <- struct{}{}:
		default:
		}
	})
}

func (w *watchers) each(t topic, fn func(*watcher)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if t != everyTopic {
		for one := range w.byTopic[t] {
			fn(one)
		}
		return
	}
	for _, group := range w.byTopic {
		for one := range group {
			fn(one)
		}
	}
}

func (w *watchers) close() {
	w.membership.Lock()
	w.closed = true
	w.membership.Unlock()
	w.each(everyTopic, func(one *watcher) { one.stop() })
	w.running.Wait()
}
