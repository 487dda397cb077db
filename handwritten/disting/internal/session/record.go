package session

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/tenon/tenon/handwritten/disting/internal/editor"
	"github.com/tenon/tenon/handwritten/disting/internal/sim"
)

// recordVersion numbers the stored format. A file of a later one is refused.
const recordVersion = 1

// record is all that is stored about one module. The simulator's state shares
// a file with its history so that a crash cannot put the two out of step.
type record struct {
	Version   int            `json:"version"`
	Simulator *sim.State     `json:"simulator,omitempty"`
	History   editor.History `json:"history,omitempty"`
	Requests  []answered     `json:"requests,omitempty"`
}

func parseRecord(data []byte) (*record, error) {
	var r record
	err := json.Unmarshal(data, &r)
	switch {
	case r.Version > recordVersion:
		return nil, errors.New("it was written by a newer Tenon; upgrade this one")
	case err != nil:
		return nil, fmt.Errorf("it is damaged (%w); restore a backup, or move it away to start afresh", err)
	case r.Version < 1:
		return nil, errors.New("it is damaged (it has no version); restore a backup, or move it away to start afresh")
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

var errTaken = errors.New("another tenon process is using it")

// lock waits for the file's turn. The system frees the lock of a process that dies.
func (f *recordFile) lock(ctx context.Context, patience time.Duration) error {
	const retry = 2 * time.Millisecond
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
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
		return &record{Version: recordVersion}, nil
	}
	if err == nil && (f.cached == nil || !bytes.Equal(data, f.stored)) {
		f.stored = data
		f.cached, err = parseRecord(data)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", f.path, err)
	}
	return f.cached, nil
}

func (f *recordFile) save(r *record) error {
	f.cached = nil
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	if err := f.stage(data); err != nil {
		return err
	}
	if err := f.commit(); err != nil {
		return err
	}
	f.cached, f.stored = r, data
	return nil
}

// staged has a fixed name, so that what a crash leaves is overwritten. The lock makes that safe.
func (f *recordFile) staged() string { return f.path + ".new" }

func (f *recordFile) stage(data []byte) error {
	file, err := os.OpenFile(f.staged(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(f.staged()))
	}
	return nil
}

func (f *recordFile) commit() error {
	if err := os.Rename(f.staged(), f.path); err != nil {
		return err
	}
	// Syncing the folder makes the rename outlast a power cut. Windows can't, and needn't.
	if dir, err := os.Open(filepath.Dir(f.path)); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
	return nil
}
