// Package session gives each call an editor that is connected to the right module.
//
// It chooses between a module and the simulator, opens the port at first use and
// frees it when idle, and keeps the undo history and the simulator's state in the
// data directory, where several processes can share them.
package session

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"github.com/tenon/tenon/handwritten/disting/internal/editor"
	"github.com/tenon/tenon/handwritten/disting/internal/port"
)

// Config says which module to reach, and where to keep what is stored.
type Config struct {
	Target port.Target
	ID     byte
	System port.System
	// Catalogue is the simulator's catalogue file, if any.
	Catalogue string
	DataDir   string
	Logger    *slog.Logger
	// Idle is how long a port stays open after a call.
	Idle time.Duration

	Limits editor.Limits
	// Requests and CatalogueBytes limit the results kept by request id, and the catalogue file.
	Requests, CatalogueBytes int
}

func (c *Config) dir() string { return filepath.Join(c.DataDir, "disting") }

// device is a module or the simulator. Its methods are called during the session's turn.
type device interface {
	// use runs one call. The work reports whether it changed the record.
	use(ctx context.Context, work func(editor.Call, *record) (changed bool, err error)) error
	release() error
}

// Session is one process's dealings with one module. It is safe for concurrent use.
type Session struct {
	config Config
	editor *editor.Editor
	// turn is held during a call. It is a channel so that waiting can be cancelled.
	turn chan struct{}
	idle *time.Timer

	// mu guards the choice of device, which is made once.
	mu     sync.Mutex
	device device
}

// New returns a session. It touches no port or file until it is used.
func New(config Config) *Session {
	return &Session{config: config, editor: editor.New(config.Limits), turn: make(chan struct{}, 1)}
}

// choose returns the device, which stays the same from the first call that keeps it.
func (s *Session) choose(keep bool) (device, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.device != nil {
		return s.device, nil
	}
	var chosen device = &hardware{config: &s.config}
	switch s.config.Target.Kind {
	case port.Simulator:
		chosen = newSimulator(&s.config)
	case port.Auto:
		found, err := connected(s.config.System)
		if err != nil {
			return nil, fmt.Errorf("cannot tell whether a disting NT is connected: %w; --disting sim uses the simulator", err)
		}
		if chosen = (&hardware{config: &s.config, found: found}); len(found) == 0 {
			chosen = newSimulator(&s.config)
		}
	}
	if keep {
		s.device = chosen
	}
	return chosen, nil
}

// Status says whether the simulator is answering, and what every result should mention.
func (s *Session) Status() (simulated bool, notes []string) {
	chosen, _ := s.choose(false) // a call reports the error
	if h, ok := chosen.(*hardware); ok && len(h.found) > 1 {
		return false, []string{fmt.Sprintf("Several modules are connected (%s). This is the first; --disting midi:NAME chooses.", port.Join(h.found))}
	}
	if _, simulated = chosen.(*simulator); simulated && s.config.Target.Kind == port.Auto {
		if found, _ := connected(s.config.System); len(found) > 0 {
			notes = append(notes, fmt.Sprintf("A disting NT is now connected (%s), but this is still the simulator. Restart the server to edit the module.", found[0]))
		}
	}
	return simulated, notes
}

// Call is one use of the module.
type Call struct {
	*editor.Editor
	Simulated bool
}

// Run waits for its turn, connects and does the work. Edits are stored before it returns.
func Run[T any](ctx context.Context, s *Session, request Request, work func(Call) (T, error)) (result T, err error) {
	select {
	case s.turn <- struct{}{}:
	case <-ctx.Done():
		return result, ctx.Err()
	}
	defer s.endTurn()
	chosen, err := s.choose(true)
	if err != nil {
		return result, err
	}
	err = chosen.use(ctx, func(call editor.Call, r *record) (bool, error) {
		if earlier := r.answer(request); earlier != nil {
			return false, earlier.replay(request, &result)
		}
		call.History, call.Progress = &r.History, request.Progress
		if err := s.editor.Begin(ctx, call); err != nil {
			return false, err
		}
		simulated, notes := s.Status()
		for _, note := range notes {
			s.editor.Warn("%s", note)
		}
		commands, edits := call.Link.Commands(), len(r.History)
		var err error
		result, err = work(Call{Editor: s.editor, Simulated: simulated})
		if call.Link.Commands() == commands && len(r.History) == edits {
			return false, err
		}
		return true, errors.Join(err, r.remember(request, result, err, s.config.Requests))
	})
	return result, err
}

func (s *Session) endTurn() {
	if s.idle == nil {
		s.idle = time.AfterFunc(s.config.Idle, s.releaseIfIdle)
	} else {
		s.idle.Reset(s.config.Idle)
	}
	<-s.turn
}

// releaseIfIdle does nothing during a call, whose end sets the timer again.
func (s *Session) releaseIfIdle() {
	select {
	case s.turn <- struct{}{}:
		if err := s.release(); err != nil {
			s.config.Logger.Warn("closing the disting NT's port", "error", err)
		}
		<-s.turn
	default:
	}
}

func (s *Session) release() error {
	if s.device == nil {
		return nil
	}
	return s.device.release()
}

// Close frees the port.
func (s *Session) Close() error {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	if s.idle != nil {
		s.idle.Stop()
	}
	return s.release()
}
