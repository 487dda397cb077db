// Package replay makes a write safe to repeat: a call that comes again with the
// same request id gets the first call's result, and changes nothing. Start at [Once].
package replay

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tenon/tenon/gen/runtime"
)

// ErrReused is wrapped in the error for a request id that comes back with other arguments.
var ErrReused = runtime.CodeInvalidArguments.Errorf("was already used with other arguments")

// Record is what is remembered of a request.
type Record struct {
	// Key is the request's [Request.Key], and Digest its [Request.Digest].
	Key    string `json:"id"`
	Digest string `json:"digest"`
	// Result is the write's result as JSON, unless it ended in an Error marked with [Acted].
	Result json.RawMessage `json:"result,omitempty"`
	Error  string          `json:"error,omitempty"`
	// Code is that of the Error, if it has one.
	Code runtime.Code `json:"code,omitempty"`
}

// Log stores records. To survive a crash it must keep them in the same
// transaction as the write, and that transaction must hold off a repeat that
// arrives meanwhile. [Memory] is a log for a server with no database.
type Log interface {
	// Find returns nil if there is no record with that key.
	Find(key string) (*Record, error)
	Keep(record Record) error
}

// Request identifies a write. The zero value is a call that gave no id.
type Request struct {
	// Key is the id within its caller's namespace, so that no caller can see or block another's request.
	Key string
	// Digest is the SHA-256 of the arguments, in hexadecimal.
	Digest string
	id     string
}

// NewRequest identifies a write by the caller in ctx. The arguments are
// whatever tells a repeat from another call, such as the tool's name and its
// input. Unless they are a []byte, they go through encoding/json.
func NewRequest(ctx context.Context, id string, arguments any) (Request, error) {
	if id == "" {
		return Request{}, nil
	}
	encoded, isBytes := arguments.([]byte)
	if !isBytes {
		var err error
		if encoded, err = json.Marshal(arguments); err != nil {
			return Request{}, fmt.Errorf("encoding the arguments of request %.100q: %w", id, err)
		}
	}
	request := Request{Key: id, Digest: digest(encoded), id: id}
	if subject := runtime.PrincipalOf(ctx).Subject; subject != "" {
		request.Key = digest([]byte(subject))[:32] + ":" + id
	}
	return request, nil
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Check returns an error that wraps [ErrReused] unless r repeats the request
// that had its key and that digest. It is for a write whose own rows are its
// record; [Once] calls it for all others.
func (r Request) Check(firstDigest string) error {
	if r.Digest == firstDigest {
		return nil
	}
	return fmt.Errorf("requestId %.100q %w, so nothing was done; give each new request an id of its own", r.id, ErrReused)
}

type acted struct{ error }

func (a acted) Unwrap() error { return a.error }

// Acted marks the failure of a write that may have taken effect all the same,
// as a command sent to a device may. [Once] remembers it, and does not try again.
func Acted(err error) error {
	if err == nil {
		return nil
	}
	return acted{err}
}

// Once calls write and keeps its result in log, the first time that the caller
// sends id. After that it returns the kept result. With an empty id it only
// calls write. A failure is not kept, unless it is marked with [Acted].
//
// The arguments are as for [NewRequest]. The result goes through encoding/json: keep it small.
func Once[T any](ctx context.Context, log Log, id string, arguments any, write func() (T, error)) (result T, err error) {
	if id == "" {
		return write()
	}
	request, err := NewRequest(ctx, id, arguments)
	if err != nil {
		return result, err
	}
	if memory, ok := log.(*Memory); ok {
		if err := memory.claim(ctx, request.Key); err != nil {
			return result, err
		}
		defer memory.release(request.Key)
	}
	first, err := log.Find(request.Key)
	if err != nil {
		return result, err
	}
	if first != nil {
		err = request.replay(first, &result)
		return result, err
	}

	record := Record{Key: request.Key, Digest: request.Digest}
	result, err = write()
	if _, mayHaveActed := errors.AsType[acted](err); mayHaveActed {
		if record.Error, record.Code = err.Error(), runtime.CodeOf(err); record.Code == runtime.CodeInternal {
			// Its words are the operator's, and a repeat would show them to the caller.
			record.Error, record.Code = "an internal error; the call may have taken effect", ""
		}
		return result, errors.Join(err, log.Keep(record))
	} else if err != nil {
		return result, err
	}
	if record.Result, err = encode(result); err != nil {
		return result, fmt.Errorf("encoding a result to store: %w", err)
	}
	return result, log.Keep(record)
}

func (r Request) replay(first *Record, result any) error {
	if err := r.Check(first.Digest); err != nil {
		return err
	}
	if first.Error != "" {
		err := errors.New(first.Error + " (the first result of this requestId; use a new one to try again)")
		if first.Code == "" {
			return err
		}
		return first.Code.Wrap(err)
	}
	if err := json.Unmarshal(first.Result, result); err != nil {
		return fmt.Errorf("request %.100q was already done, but its result cannot be read back: %w", r.id, err)
	}
	return nil
}

func encode(result any) (json.RawMessage, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false) // raw JSON within a result must come back byte for byte
	err := encoder.Encode(result)
	return bytes.TrimSpace(encoded.Bytes()), err
}
