package live

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/generated/universe"
	"github.com/tenon/tenon/handwritten/internal/cosmos"
	"github.com/tenon/tenon/handwritten/internal/cosmos/repair"
)

// record is a universe as the editor knows it.
type record struct {
	ID        string        `json:"id"`
	Name      string        `json:"name"`
	State     *shared.State `json:"state,omitempty"`
	CreatedAt string        `json:"createdAt"`
	UpdatedAt string        `json:"updatedAt"`
	// Warnings say what a save repaired or overwrote.
	Warnings []string `json:"warnings,omitempty"`
}

func newRecord(info cosmos.Info, state *shared.State) record {
	const layout = "2006-01-02T15:04:05.000Z"
	return record{ID: info.ID, Name: info.Name, State: state, CreatedAt: info.CreatedAt.UTC().Format(layout), UpdatedAt: info.UpdatedAt.UTC().Format(layout)}
}

func replyRecord(w http.ResponseWriter, status int, stored cosmos.Record, warnings []string) error {
	body := newRecord(stored.Info, &stored.State)
	body.Warnings = warnings
	setVersion(w, stored.Version)
	return reply(w, status, body)
}

// setVersion gives the If-Match of a later write, and the Last-Event-ID that follows on from a reply with no gap.
func setVersion(w http.ResponseWriter, version int64) {
	w.Header().Set("Universe-Version", strconv.FormatInt(version, 10))
	w.Header().Set("ETag", fmt.Sprintf(`"%d"`, version))
	w.Header().Set("Cache-Control", "no-store")
}

// expectedVersion reads If-Match. It is nil if any version will do.
func expectedVersion(r *http.Request) *int64 {
	header := strings.TrimSpace(strings.Join(r.Header.Values("If-Match"), ","))
	if header == "" || header == "*" {
		return nil
	}
	// A proxy that compresses makes a tag weak. Of several, only the newest can match.
	newest := int64(-1)
	for tag := range strings.SplitSeq(header, ",") {
		if version, err := strconv.ParseInt(strings.Trim(tag, ` W/"`), 10, 64); err == nil {
			newest = max(newest, version)
		}
	}
	return &newest
}

// wantsState is false where the caller has asked to be spared whole states.
func wantsState(r *http.Request) bool { return r.URL.Query().Get("state") != "false" }

func (s *Server) list(w http.ResponseWriter, r *http.Request) error {
	infos, _, err := s.universes.List(r.Context(), false, 0, math.MaxInt32)
	if err != nil {
		return err
	}
	// One state is in memory at a time, so the reply has begun when a later one fails.
	w.Header().Set("Content-Type", jsonType)
	_, _ = w.Write([]byte("["))
	separator := ""
	for _, info := range infos {
		encoded, err := s.listed(r, info)
		if errors.Is(err, cosmos.ErrNotFound) {
			continue
		} else if err != nil {
			s.logger.Warn("request failed", "route", r.Pattern, "cause", err)
			panic(http.ErrAbortHandler)
		}
		_, _ = w.Write([]byte(separator))
		_, _ = w.Write(encoded)
		separator = ","
	}
	_, _ = w.Write([]byte("]"))
	return nil
}

func (s *Server) listed(r *http.Request, info cosmos.Info) ([]byte, error) {
	if !wantsState(r) {
		return json.Marshal(newRecord(info, nil))
	}
	stored, err := s.universes.Get(r.Context(), info.ID)
	if errors.Is(err, runtime.CodeTooLarge) {
		// The others can still be opened.
		unread := newRecord(info, nil)
		unread.Warnings = []string{err.Error()}
		return json.Marshal(unread)
	} else if err != nil {
		return nil, err
	}
	return json.Marshal(newRecord(stored.Info, &stored.State))
}

func (s *Server) scene(w http.ResponseWriter, r *http.Request) error {
	scene, err := s.universes.Scene(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, scene)
}

func (s *Server) get(w http.ResponseWriter, r *http.Request) error {
	if !wantsState(r) {
		info, err := s.universes.Info(r.Context(), r.PathValue("id"))
		if err != nil {
			return err
		}
		setVersion(w, info.Version)
		return reply(w, http.StatusOK, struct {
			record
			Version int64 `json:"version"`
		}{newRecord(info, nil), info.Version})
	}
	stored, err := s.universes.Get(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	return replyRecord(w, http.StatusOK, stored, nil)
}

func (s *Server) create(w http.ResponseWriter, r *http.Request) error {
	sent, err := readSave(w, r, nil)
	switch {
	case err != nil:
		return err
	case sent.name == nil:
		return errName
	case sent.state == nil:
		return errState
	}
	info, err := s.universes.Create(r.Context(), *sent.name, *sent.state, requestID(r))
	if err != nil {
		return err
	}
	stored, err := s.universes.Get(r.Context(), info.ID)
	if err != nil {
		return err
	}
	return replyRecord(w, http.StatusCreated, stored, sent.warnings)
}

func (s *Server) save(w http.ResponseWriter, r *http.Request) error {
	var unread error
	sent, err := readSave(w, r, func() shared.State {
		var stored cosmos.Record
		stored, unread = s.universes.Get(r.Context(), r.PathValue("id"))
		return stored.State
	})
	if err := cmp.Or(unread, err); err != nil {
		return err
	}
	stored, overwrote, err := s.universes.Save(r.Context(), r.PathValue("id"), sent.name, sent.state, expectedVersion(r))
	if err != nil {
		return err
	}
	if overwrote != "" {
		// The editor shows its user no warning.
		s.logger.Warn(overwrote, "universe", stored.ID)
		sent.warnings = append(sent.warnings, overwrote)
	}
	return replyRecord(w, http.StatusOK, stored, sent.warnings)
}

func (s *Server) delete(w http.ResponseWriter, r *http.Request) error {
	if _, err := s.universes.Delete(r.Context(), r.PathValue("id"), expectedVersion(r)); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func requestID(r *http.Request) string { return r.Header.Get("Idempotency-Key") }

var (
	errName  = &refusal{http.StatusBadRequest, "name must be a string that is not blank"}
	errState = &refusal{http.StatusBadRequest, "state must be an object; {} is an empty universe"}
)

// save is the body of a POST or a PUT, repaired. What was not sent is nil.
type save struct {
	name     *string
	state    *shared.PartialState
	warnings []string
}

func readSave(w http.ResponseWriter, r *http.Request, previous func() shared.State) (save, error) {
	var sent save
	fields, _, err := readObject(w, r)
	if err != nil {
		return sent, err
	}
	if text, ok := fields["name"]; ok {
		var name string
		if json.Unmarshal(text, &name) != nil || strings.TrimSpace(name) == "" {
			return sent, errName
		}
		sent.rename(strings.TrimSpace(name))
	}
	sent.noteUnknown(fields)
	if text, ok := fields["state"]; ok {
		if !bytes.HasPrefix(text, []byte("{")) {
			return sent, errState
		}
		state, repairs, err := repair.State(text, previous)
		sent.state, sent.warnings = &state, append(sent.warnings, repairs...)
		return sent, within("/state", err)
	}
	return sent, nil
}

// rename cuts a name to the length that the tools allow, so that their lists of universes can hold it.
func (s *save) rename(name string) {
	if utf8.RuneCountInString(name) > universe.LimitNameCharacters {
		name = fmt.Sprintf("%.*s", universe.LimitNameCharacters, name)
		s.warnings = append(s.warnings, fmt.Sprintf("cut the name to %d characters", universe.LimitNameCharacters))
	}
	s.name = &name
}

// noteUnknown warns of a field that no record has, such as a state sent without its wrapper.
func (s *save) noteUnknown(fields map[string]json.RawMessage) {
	unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(name string) bool {
		return slices.Contains([]string{"id", "name", "state", "createdAt", "updatedAt", "warnings"}, name)
	})
	if len(unknown) > 0 {
		s.warnings = append(s.warnings, fmt.Sprintf(`ignored %.200q: a save has only "name" and "state"`, strings.Join(unknown, ", ")))
	}
}

// readObject returns the fields of a request's body, and the whole of it.
func readObject(w http.ResponseWriter, r *http.Request) (fields map[string]json.RawMessage, body []byte, err error) {
	if body, err = readBody(w, r); err != nil {
		return nil, nil, err
	}
	var syntax *json.SyntaxError
	if err := json.Unmarshal(body, &fields); errors.As(err, &syntax) {
		return nil, nil, badRequest("the body is not JSON: %v, at byte %d", syntax, syntax.Offset)
	} else if err != nil || fields == nil {
		return nil, nil, badRequest("the body must be a JSON object")
	}
	return fields, body, nil
}
