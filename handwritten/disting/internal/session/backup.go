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

// backup holds each simulator's record, by file name. A real module's history
// is left out: it describes a module, and a moment, that a restore does not bring back.
type backup struct {
	Simulators map[string]json.RawMessage `json:"simulators"`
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

// Backup writes the simulators' presets, cards and histories.
func (s *Session) Backup(_ context.Context, w io.Writer) error {
	names, err := s.simulatorFiles()
	if err != nil {
		return err
	}
	b := backup{Simulators: map[string]json.RawMessage{}}
	for _, name := range names {
		// A file is only ever replaced whole, so reading needs no lock.
		file := recordFile{path: filepath.Join(s.config.dir(), name)}
		if _, err := file.load(); err != nil {
			return err
		}
		b.Simulators[name] = file.stored
	}
	return json.NewEncoder(w).Encode(b)
}

// Restore reads a backup. With replace, it is all that is left; without, it overwrites nothing.
func (s *Session) Restore(ctx context.Context, r io.Reader, replace bool, others func() error) error {
	var b backup
	if err := json.NewDecoder(r).Decode(&b); err != nil {
		return fmt.Errorf("the disting NT simulator's backup is damaged: %w", err)
	}
	for name, data := range b.Simulators {
		if !isSimulatorFile(name) {
			return fmt.Errorf("the disting NT simulator's backup is damaged: %q is not one of its files", name)
		}
		if _, err := parseRecord(data); err != nil {
			return fmt.Errorf("cannot restore %s: %w", name, err)
		}
	}
	names := slices.Collect(maps.Keys(b.Simulators))
	if replace {
		existing, err := s.simulatorFiles()
		if err != nil {
			return err
		}
		names = append(names, existing...)
	}
	slices.Sort(names)
	var files []*recordFile
	for _, name := range slices.Compact(names) {
		file := &recordFile{path: filepath.Join(s.config.dir(), name)}
		if err := file.lock(ctx, simulatorPatience); err != nil {
			return fmt.Errorf("cannot restore %s: %w", file.path, err)
		}
		defer file.unlock() //nolint:errcheck // the lock goes with the process
		if _, err := os.Stat(file.path); err == nil && !replace {
			return fmt.Errorf("the disting NT simulator already has data in %s; restore with --replace to overwrite it", file.path)
		}
		files = append(files, file)
	}
	return b.write(files, others)
}

// write stages every file before it replaces any, so that a full disk changes nothing.
func (b backup) write(files []*recordFile, others func() error) error {
	for _, file := range files {
		if data, ok := b.Simulators[filepath.Base(file.path)]; ok {
			if err := file.stage(data); err != nil {
				return err
			}
		}
	}
	if err := others(); err != nil {
		for _, file := range files {
			_ = os.Remove(file.staged()) // Not every file has one, and a leftover does no harm.
		}
		return err
	}
	var errs []error
	for _, file := range files {
		if _, ok := b.Simulators[filepath.Base(file.path)]; ok {
			errs = append(errs, file.commit())
		} else {
			errs = append(errs, os.Remove(file.path))
		}
	}
	return errors.Join(errs...)
}
