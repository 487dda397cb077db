package live

import (
	"context"
	"errors"
	"net/http"
	"os"
	"slices"
	"time"
)

// events streams a universe's commands from now, or from the request's Last-Event-ID.
func (s *Server) events(w http.ResponseWriter, r *http.Request) error {
	ctx, id := r.Context(), r.PathValue("id")
	info, err := s.universes.Info(ctx, id)
	if err != nil {
		return err
	}
	sub := subscriber{Server: s, id: id, w: w, control: http.NewResponseController(w), at: position{version: info.Version}}
	// An id without data is no event, but lets a client that loses the stream before its first event resume.
	greeting := ":connected\n\nid: " + sub.at.String() + "\n\n"
	var first []step
	if last := r.Header.Get("Last-Event-ID"); last != "" {
		greeting = ":connected\n\n"
		at, issued, err := s.findPosition(ctx, id, last, info.Version)
		if err != nil {
			return err
		}
		if issued {
			sub.at = at
		} else {
			// The id is from another history, such as the one before a restore.
			snapshot, err := loadSnapshot(ctx, s.universes, id, info.Version)
			if err != nil {
				return err
			}
			first = []step{snapshot}
		}
	}

	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("X-Accel-Buffering", "no")
	if r.Method == http.MethodHead {
		return nil
	}
	f, leave := s.feeds.join(id, info.Version)
	defer leave()
	if err = sub.write([]byte(greeting)); err == nil {
		err = sub.send(first)
	}
	if err == nil {
		err = sub.follow(ctx, f)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		s.logger.Warn("dropped a subscriber that stopped reading", "universe", id, "client", r.RemoteAddr)
	}
	// However the stream ended, the client resumes from the last event that it has.
	return nil
}

// findPosition reads an event's id, and reports whether the universe's stream has had it.
func (s *Server) findPosition(ctx context.Context, id, eventID string, latest int64) (at position, issued bool, err error) {
	at, ok := parsePosition(eventID)
	if !ok || at.commands == 0 {
		return at, ok && at.version <= latest, nil
	}
	next, _, err := s.universes.Log(ctx, id, at.version, 1)
	return at, len(next) > 0 && at.commands < len(next[0].Commands), err
}

// subscriber is one stream, and how far it has got.
type subscriber struct {
	*Server
	id      string
	w       http.ResponseWriter
	control *http.ResponseController
	at      position
}

func (sub *subscriber) follow(ctx context.Context, f *feed) error {
	heartbeat := time.NewTicker(sub.heartbeat)
	defer heartbeat.Stop()
	for ctx.Err() == nil {
		news := f.after(sub.at.version)
		var err error
		switch {
		case len(news.steps) > 0:
			err = sub.send(news.steps)
		case news.ended:
			return nil
		case news.behind:
			err = sub.catchUp(ctx)
		default:
			select {
			case <-news.changed:
			case <-ctx.Done():
			case <-heartbeat.C:
				if err = sub.write([]byte(":heartbeat\n\n")); err == nil {
					err = sub.send(nil)
				}
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (sub *subscriber) catchUp(ctx context.Context) error {
	steps, _, err := loadSteps(ctx, sub.universes, sub.id, sub.at.version)
	if err != nil {
		return err
	}
	if len(steps) == 0 {
		return errRewound
	}
	return sub.send(steps)
}

// send writes steps, less the commands already sent, and flushes.
func (sub *subscriber) send(steps []step) error {
	for _, step := range steps {
		for _, event := range step.events[min(sub.at.commands, len(step.events)):] {
			if err := sub.write(event); err != nil {
				return err
			}
		}
		sub.at = position{version: step.version}
	}
	if err := sub.control.Flush(); err != nil {
		return err
	}
	// A deadline that passed while the stream was idle could not be extended.
	return sub.control.SetWriteDeadline(time.Time{})
}

// write gives each piece its own deadline, so that a big snapshot can take its time on a slow link.
func (sub *subscriber) write(text []byte) error {
	for piece := range slices.Chunk(text, 64<<10) {
		if err := sub.control.SetWriteDeadline(time.Now().Add(sub.patience)); err != nil {
			return err
		}
		if _, err := sub.w.Write(piece); err != nil {
			return err
		}
	}
	return nil
}
