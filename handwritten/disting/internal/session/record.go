package session

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/tenon/tenon/gen/runtime/files"
	"github.com/tenon/tenon/gen/runtime/replay"
	"github.com/tenon/tenon/handwritten/disting/internal/editor"
	"github.com/tenon/tenon/handwritten/disting/internal/sim"
)

// recordVersion numbers the stored format. A file of a later one is refused.
// Version 1 is a bare record with no checksum, and becomes version 2 at its next write.
const recordVersion = 2

// record is all that is stored about one module. The simulator's state shares
// a file with its history so that a crash cannot put the two out of step.
type record struct {
	Simulator *sim.State      `json:"simulator,omitempty"`
	History   editor.History  `json:"history,omitempty"`
	Requests  []replay.Record `json:"requests,omitempty"`
}

// requestLog keeps the latest requests in a record.
type requestLog struct {
	*record
	limit int
}

func (l requestLog) Find(key string) (*replay.Record, error) {
	if at := slices.IndexFunc(l.Requests, func(r replay.Record) bool { return r.Key == key }); at >= 0 {
		return &l.Requests[at], nil
	}
	return nil, nil
}

func (l requestLog) Keep(r replay.Record) error {
	l.Requests = append(l.Requests, r)
	l.Requests = slices.Delete(l.Requests, 0, max(len(l.Requests)-l.limit, 0))
	return nil
}

// seal returns the file that holds a record's JSON.
func seal(body []byte) []byte {
	return fmt.Appendf(nil, `{"version":%d,"sha256":"%x","record":%s}`, recordVersion, sha256.Sum256(body), body)
}

var errChecksum = errors.New("its checksum does not match")

func damaged(cause error) error {
	return fmt.Errorf("it is damaged (%w); restore a backup, or move it away to start afresh", cause)
}

func parseRecord(data []byte, blobs sim.Blobs) (*record, error) {
	var file struct {
		Version int
		Record  json.RawMessage
	}
	switch err := json.Unmarshal(data, &file); {
	case file.Version > recordVersion:
		return nil, errors.New("it was written by a newer Tenon; upgrade this one")
	case err != nil:
		return nil, damaged(err)
	case file.Version == 1 && file.Record == nil:
	case !bytes.Equal(seal(file.Record), data):
		return nil, damaged(errChecksum)
	default:
		data = file.Record
	}
	var r record
	err := json.Unmarshal(data, &r)
	if err == nil && r.Simulator != nil {
		err = r.Simulator.Open(blobs)
	}
	if err != nil {
		return nil, damaged(err)
	}
	return &r, nil
}

// recordFile is a record on disk, which processes take turns to use.
type recordFile struct {
	path string
	held *flock.Flock
	// cached is the record that stored encodes, kept to save parsing it on every call.
	cached *record
	stored []byte
}

func (f *recordFile) blobs() blobFolder {
	return blobFolder(strings.TrimSuffix(f.path, ".json") + ".card")
}

var errTaken = errors.New("another tenon process is using it")

// lock waits for the file's turn. The system frees the lock of a process that dies.
func (f *recordFile) lock(ctx context.Context, patience time.Duration) error {
	const retry = 2 * time.Millisecond
	if err := os.MkdirAll(filepath.Dir(f.path), privateFolder); err != nil {
		return err
	}
	waiting, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("%w, and has been for %v", errTaken, patience))
	defer cancel()
	lock := flock.New(f.path + ".lock")
	if locked, err := lock.TryLockContext(waiting, retry); !locked {
		if cause := context.Cause(waiting); cause != nil {
			return cause
		}
		return err
	}
	f.held = lock
	return nil
}

func (f *recordFile) unlock() error {
	held := f.held
	if f.held = nil; held == nil {
		return nil
	}
	return held.Close()
}

func (f *recordFile) load() (*record, error) {
	data, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		f.cached = nil
		return &record{}, nil
	}
	if err == nil && (f.cached == nil || !bytes.Equal(data, f.stored)) {
		f.stored = data
		f.cached, err = parseRecord(data, f.blobs())
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", f.path, err)
	}
	return f.cached, nil
}

// save writes the card's new blobs first, and deletes its old ones last: the file alone says which count.
func (f *recordFile) save(r *record) (err error) {
	f.cached = nil
	var replaced []string
	if r.Simulator != nil {
		if replaced, err = r.Simulator.SD.Flush(); err != nil {
			return err
		}
	}
	body, err := json.Marshal(r)
	if err != nil {
		return err
	}
	data := seal(body)
	if err := writePrivate(f.path, data, nil); err != nil {
		return err
	}
	f.cached, f.stored = r, data
	f.blobs().remove(replaced)
	return nil
}

const (
	privateFile   = 0o600
	privateFolder = 0o700
)

// writePrivate replaces a file, unless lastWord, if there is one, fails once the data is written.
func writePrivate(path string, data []byte, lastWord func() error) error {
	_ = os.Chmod(path, privateFile) // A replacement takes the mode of the file that is there, if one is.
	return files.Replace(path, privateFile, func(w io.Writer) error {
		if _, err := w.Write(data); err != nil || lastWord == nil {
			return err
		}
		return lastWord()
	})
}
