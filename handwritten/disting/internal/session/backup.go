package session

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// backupPart is one of the JSON values of a backup. A simulator's record, by file name, comes before
// its card's blobs. A real module's history is left out: it describes a moment that a restore does not bring back.
type backupPart struct {
	Simulators map[string]json.RawMessage `json:"simulators,omitempty"`
	Ref        string                     `json:"ref,omitempty"`
	Data       []byte                     `json:"data,omitempty"`
}

func isSimulatorFile(name string) bool {
	return strings.HasPrefix(name, simulatorPrefix) && strings.HasSuffix(name, ".json") && !strings.ContainsAny(name, "/\\:\x00")
}

func (s *Session) simulatorFiles() ([]string, error) {
	entries, err := os.ReadDir(s.config.dir())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if isSimulatorFile(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// IsEmpty reports that no simulator has been edited.
func (s *Session) IsEmpty(context.Context) (bool, error) {
	names, err := s.simulatorFiles()
	return len(names) == 0, err
}

// Backup writes the simulators' presets, cards and histories. It fails if any is damaged.
func (s *Session) Backup(ctx context.Context, w io.Writer) error {
	names, err := s.simulatorFiles()
	if err != nil || len(names) == 0 {
		return errors.Join(err, json.NewEncoder(w).Encode(backupPart{}))
	}
	for _, name := range names {
		if err := (&recordFile{path: filepath.Join(s.config.dir(), name)}).copy(ctx, w); err != nil {
			return err
		}
	}
	return nil
}

// copy writes a simulator's parts of a backup.
func (f *recordFile) copy(ctx context.Context, w io.Writer) error {
	// Where no lock can be made, as in a read-only folder, no one writes either.
	if err := f.lock(ctx, simulatorPatience); errors.Is(err, errTaken) {
		return fmt.Errorf("cannot read %s: %w", f.path, err)
	}
	defer f.unlock() //nolint:errcheck // the lock goes with the process
	r, err := f.load()
	if err != nil {
		return err
	}
	out := json.NewEncoder(w)
	if err := out.Encode(backupPart{Simulators: map[string]json.RawMessage{filepath.Base(f.path): f.stored}}); err != nil || r.Simulator == nil {
		return err
	}
	return r.Simulator.SD.EachBlob(func(ref string, data []byte) error { return out.Encode(backupPart{Ref: ref, Data: data}) })
}

// restoring is a simulator that is locked for a restore. If it has no data, it is to be deleted.
type restoring struct {
	*recordFile
	data []byte
	// before are the blobs that it had, and after those that the backup's card uses.
	before, after map[string]bool
}

// restore is the simulators that a restore touches, by file name.
type restore struct {
	dir        string
	replace    bool
	simulators map[string]*restoring
}

// Restore reads a backup. With replace, it is all that is left; without, it overwrites nothing.
func (s *Session) Restore(ctx context.Context, in io.Reader, replace bool, others func() error) (err error) {
	job := restore{dir: s.config.dir(), replace: replace, simulators: map[string]*restoring{}}
	committed := false
	defer func() {
		for _, r := range job.simulators {
			if committed && err == nil {
				r.blobs().remove(r.blobs().except(r.after))
			} else if !committed {
				r.blobs().remove(r.blobs().except(r.before))
			}
			_ = r.unlock() // The lock goes with the process.
		}
	}()
	if replace {
		names, err := s.simulatorFiles()
		for i := 0; i < len(names) && err == nil; i++ {
			_, err = job.open(ctx, names[i])
		}
		if err != nil {
			return err
		}
	}
	if err := job.read(ctx, json.NewDecoder(in)); err != nil {
		return err
	}
	return commit(slices.Collect(maps.Values(job.simulators)), func() error {
		err := others()
		committed = err == nil
		return err
	})
}

func (job restore) open(ctx context.Context, name string) (*restoring, error) {
	if !isSimulatorFile(name) {
		return nil, fmt.Errorf("the disting NT simulator's backup is damaged: %q is not one of its files", name)
	} else if r := job.simulators[name]; r != nil {
		return r, nil
	}
	r := &restoring{recordFile: &recordFile{path: filepath.Join(job.dir, name)}, before: map[string]bool{}, after: map[string]bool{}}
	if err := r.lock(ctx, simulatorPatience); err != nil {
		return nil, fmt.Errorf("cannot restore %s: %w", r.path, err)
	}
	for _, ref := range r.blobs().except(nil) {
		r.before[ref] = true
	}
	job.simulators[name] = r
	if _, err := os.Stat(r.path); err == nil && !job.replace {
		return nil, fmt.Errorf("the disting NT simulator already has data in %s; restore with --replace to overwrite it", r.path)
	}
	return r, nil
}

// read writes the blobs as they come, since none counts until a record names it.
func (job restore) read(ctx context.Context, in *json.Decoder) (err error) {
	var current *restoring
	for first := true; first || in.More(); first = false {
		var part backupPart
		if err = in.Decode(&part); err == nil && part.Ref != "" && (current == nil || !isBlob(part.Ref, part.Data)) {
			err = errChecksum
		}
		if err != nil {
			return fmt.Errorf("the disting NT simulator's backup is damaged: %w", err)
		}
		if part.Ref != "" {
			if err := current.blobs().write(part.Ref, part.Data); err != nil {
				return err
			}
		}
		for _, name := range slices.Sorted(maps.Keys(part.Simulators)) {
			if current, err = job.open(ctx, name); err != nil {
				return err
			}
			current.data = part.Simulators[name]
		}
	}
	for name, r := range job.simulators {
		if err := r.verify(); err != nil {
			return fmt.Errorf("cannot restore %s: %w", name, err)
		}
	}
	return nil
}

func (r *restoring) verify() error {
	if r.data == nil {
		return nil
	}
	parsed, err := parseRecord(r.data, r.blobs())
	if err != nil || parsed.Simulator == nil {
		return err
	}
	return parsed.Simulator.SD.EachBlob(func(ref string, _ []byte) error {
		r.after[ref] = true
		return nil
	})
}

// commit writes every record, and calls others, before it replaces any, so that a full disk changes nothing.
func commit(simulators []*restoring, others func() error) error {
	if len(simulators) == 0 {
		return others()
	}
	r, rest := simulators[0], func() error { return commit(simulators[1:], others) }
	if r.data != nil {
		return writePrivate(r.path, r.data, rest)
	} else if err := rest(); err != nil {
		return err
	}
	return os.Remove(r.path)
}
