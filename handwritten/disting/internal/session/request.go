package session

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// Request describes a call to [Run].
type Request struct {
	// ID, unless empty, makes a repeat return the first result. The result must then work with encoding/json.
	ID string
	// Tool and Arguments tell a repeat from another call that reuses the ID.
	Tool      string
	Arguments any
	Progress  func(done, total int)
}

// answered is the outcome of a request that sent the module a command. A failure
// is kept too: the command may have acted, and must not be sent again.
type answered struct {
	ID     string          `json:"id"`
	Digest string          `json:"digest"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  string          `json:"error,omitempty"`
}

func (r Request) digest() (string, error) {
	data, err := json.Marshal([]any{r.Tool, r.Arguments})
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:]), err
}

func (r *record) answer(request Request) *answered {
	at := slices.IndexFunc(r.Requests, func(a answered) bool { return a.ID == request.ID })
	if at < 0 {
		return nil
	}
	return &r.Requests[at]
}

func (a *answered) replay(request Request, result any) error {
	switch digest, err := request.digest(); {
	case err != nil:
		return err
	case digest != a.Digest:
		return fmt.Errorf("requestId %q was used for a different call; give each edit its own", a.ID)
	case a.Error != "":
		return errors.New(a.Error + " (the first result of this requestId; use a new one to try again)")
	}
	return json.Unmarshal(a.Result, result)
}

func (r *record) remember(request Request, result any, failure error, limit int) (err error) {
	if request.ID == "" {
		return nil
	}
	a := answered{ID: request.ID}
	if a.Digest, err = request.digest(); err != nil {
		return err
	}
	if failure != nil {
		a.Error = failure.Error()
	} else if a.Result, err = json.Marshal(result); err != nil {
		return err
	}
	r.Requests = append(r.Requests, a)
	r.Requests = slices.Delete(r.Requests, 0, max(len(r.Requests)-limit, 0))
	return nil
}
