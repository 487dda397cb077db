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

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/replay"
	"github.com/tenon/tenon/handwritten/disting/internal/client"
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

// effect is what a call did to the record.
type effect int

const (
	untouched effect = iota
	changed
	// rehearsed is a change to the simulator that must not be kept.
	rehearsed
)

// device is a module or the simulator. Its methods are called during the session's turn.
type device interface {
	use(ctx context.Context, work func(editor.Call, *record) (effect, error)) error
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

// Request describes a call to [Run].
type Request struct {
	// ID, unless empty, makes a repeat return the first result. The result must then work with encoding/json.
	ID string
	// Arguments tell a repeat from another call that reuses the ID.
	Arguments any
	// Rehearse has the simulator forget the call. It does nothing on a module.
	Rehearse bool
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
	simulated, notes := s.Status()
	rehearsal, e := request.Rehearse && simulated, s.editor
	if rehearsal {
		e = editor.New(s.config.Limits)
	}
	err = chosen.use(ctx, func(call editor.Call, r *record) (did effect, err error) {
		call.History, call.Author = &r.History, runtime.PrincipalOf(ctx).Subject
		call.Progress = func(done, total int, what string) { runtime.Progress(ctx, float64(done), float64(total), what) }
		result, err = replay.Once(ctx, requestLog{r, s.config.Requests}, request.ID, request.Arguments, func() (result T, err error) {
			if err := e.Begin(ctx, call); err != nil {
				return result, err
			}
			for _, note := range notes {
				e.Warn("%s", note)
			}
			commands, edits := call.Link.Commands(), len(r.History)
			result, err = work(Call{Editor: e, Simulated: simulated})
			if call.Link.Commands() != commands || len(r.History) != edits || err == nil && request.ID != "" {
				did = changed
			}
			if did == changed && err != nil {
				err = replay.Acted(err)
			} else if err != nil && runtime.CodeOf(err) == "" && call.Link.Err() == nil && !errors.Is(err, client.ErrNoReply) {
				// The module is there, and the call was turned down before any command: that is no news to the operator.
				err = runtime.CodeInvalidArguments.Wrap(err)
			}
			return result, err
		})
		if rehearsal {
			did = rehearsed
		}
		return did, err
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
