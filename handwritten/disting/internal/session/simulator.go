package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tenon/tenon/handwritten/disting/internal/client"
	"github.com/tenon/tenon/handwritten/disting/internal/editor"
	"github.com/tenon/tenon/handwritten/disting/internal/sim"
)

const (
	simulatorPrefix = "simulator"
	// simulatorPatience is how long a call waits for other processes' calls.
	simulatorPatience = 30 * time.Second
)

// ErrNotStored means that a call to the simulator came to nothing, because its outcome could not be written.
var ErrNotStored = errors.New("nothing was changed, because the simulator's state cannot be stored")

// simulator runs each call as a transaction on its file, so that every process sees the same module.
type simulator struct {
	config    *Config
	file      recordFile
	catalogue *sim.Catalogue
}

// newSimulator keeps a state for each catalogue file, since values are stored by parameter number.
func newSimulator(config *Config) *simulator {
	name := simulatorPrefix
	if base := filepath.Base(config.Catalogue); config.Catalogue != "" {
		name += "-" + strings.TrimSuffix(base, filepath.Ext(base))
	}
	return &simulator{config: config, file: recordFile{path: filepath.Join(config.dir(), name+".json")}}
}

func (s *simulator) use(ctx context.Context, work func(editor.Call, *record) (effect, error)) error {
	if err := s.loadCatalogue(); err != nil {
		return err
	}
	// Without a lock, as in a read-only data directory, the simulator can still be read.
	unwritable := s.file.lock(ctx, simulatorPatience)
	if errors.Is(unwritable, errTaken) || ctx.Err() != nil && unwritable != nil {
		return fmt.Errorf("cannot use the simulator: %w", unwritable)
	}
	defer s.file.unlock() //nolint:errcheck // the outcome is already stored, and the lock goes with the process
	r, err := s.file.load()
	if err != nil {
		return err
	}
	if r.Simulator == nil {
		r.Simulator = s.catalogue.NewState()
		r.Simulator.SD.Attach(s.file.blobs())
	}
	// If the work panics or cannot be stored, what it did to the record must not be seen again.
	cached := s.file.cached
	s.file.cached = nil
	link := client.New(sim.New(s.catalogue, r.Simulator).Connect(s.config.ID), s.config.ID)
	defer link.Close()
	did, err := work(editor.Call{Link: link, Instant: true}, r)
	if damage := r.Simulator.SD.Err(); damage != nil {
		return damage
	} else if did == untouched {
		s.file.cached = cached
	}
	if did != changed {
		return err
	}
	if unwritable == nil {
		unwritable = s.file.save(r)
	}
	if unwritable != nil {
		return fmt.Errorf("%w: %w; make room, or give --data a folder that can be written", ErrNotStored, unwritable)
	}
	return err
}

func (s *simulator) release() error { return nil }

func (s *simulator) loadCatalogue() error {
	if s.catalogue != nil {
		return nil
	}
	if s.config.Catalogue == "" {
		s.catalogue = sim.Builtin()
		return nil
	}
	data, err := readAtMost(s.config.Catalogue, s.config.CatalogueBytes)
	if err == nil {
		s.catalogue, err = sim.ParseCatalogue(data)
	}
	if err != nil {
		return fmt.Errorf("--disting-catalogue %s: %w", s.config.Catalogue, err)
	}
	return nil
}

func readAtMost(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("it is over the limit of %d bytes", limit)
	}
	return data, err
}
