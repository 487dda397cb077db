package live

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos"
	"github.com/tenon/tenon/handwritten/internal/cosmos/reducer"
)

// outcome is the reply to a command. After a refusal, NextState is the state as it was.
type outcome[Event any] struct {
	Error     string        `json:"error,omitempty"`
	NextState *shared.State `json:"nextState,omitempty"`
	Events    []Event       `json:"events"`
	Warnings  []string      `json:"warnings,omitempty"`
}

type unknownCommand struct {
	Type    string          `json:"type"`
	Command json.RawMessage `json:"command"`
}

func (s *Server) command(w http.ResponseWriter, r *http.Request) error {
	body, err := readBody(w, r)
	if err != nil {
		return err
	}
	var command shared.Command
	warnings, err := codec.Unmarshal(body, &command, shared.DecodeCommand, codec.Options{Repair: !s.strict})
	if err != nil && namesUnknownType(body, err) {
		return refuseCommand(s, w, r, http.StatusBadRequest, err, unknownCommand{"unknownCommand", body})
	} else if err != nil {
		return err
	}

	options := cosmos.SendOptions{IncludeState: wantsState(r), RequestID: requestID(r), ExpectedVersion: expectedVersion(r)}
	done, err := s.universes.Send(r.Context(), r.PathValue("id"), []shared.Command{command}, options)
	var rejection *reducer.Rejection
	if errors.As(err, &rejection) {
		return refuseCommand(s, w, r, http.StatusUnprocessableEntity, err, rejection.Event)
	} else if err != nil {
		return err
	}
	setVersion(w, done.Version)
	return reply(w, http.StatusOK, outcome[shared.Event]{
		NextState: done.State,
		Events:    append([]shared.Event{}, done.Events...),
		Warnings:  append(warnings, done.Warnings...),
	})
}

// namesUnknownType reports whether a command failed to decode because its type is a name, but not one of ours.
func namesUnknownType(body []byte, err error) bool {
	var invalid *codec.Error
	var command struct{ Type string }
	return errors.As(err, &invalid) && slices.ContainsFunc(invalid.Faults, func(f codec.Fault) bool { return f.Pointer == "/type" }) &&
		json.Unmarshal(body, &command) == nil && strings.TrimSpace(command.Type) != ""
}

func refuseCommand[Event any](s *Server, w http.ResponseWriter, r *http.Request, status int, cause error, event Event) error {
	body := outcome[Event]{Error: cause.Error(), Events: []Event{event}}
	if wantsState(r) {
		stored, err := s.universes.Get(r.Context(), r.PathValue("id"))
		if err != nil {
			return err
		}
		body.NextState = &stored.State
	}
	return reply(w, status, body)
}
