package session

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/handwritten/disting/internal/port"
)

const afresh = "Restore a backup, or move the file away to start afresh."

// Check lists the ports, and tries the module or the simulator that calls would use.
func (s *Session) Check(ctx context.Context) []runtime.Finding {
	return append([]runtime.Finding{s.checkPorts(), s.checkModule(ctx)}, s.checkFiles(ctx)...)
}

// checkFiles reads all that is stored, whichever module is in use, and reports what is damaged.
func (s *Session) checkFiles(ctx context.Context) (findings []runtime.Finding) {
	entries, _ := os.ReadDir(s.config.dir()) // There may be no folder yet.
	for _, entry := range entries {
		path := filepath.Join(s.config.dir(), entry.Name())
		if filepath.Ext(path) != ".json" {
			continue
		}
		file := &recordFile{path: path}
		var err error
		if isSimulatorFile(filepath.Base(path)) {
			err = file.copy(ctx, io.Discard)
		} else {
			_, err = file.load()
		}
		if err != nil {
			findings = append(findings, runtime.Finding{Subject: "disting NT files", Detail: err.Error(), Fix: afresh})
		}
	}
	return findings
}

func (s *Session) checkPorts() runtime.Finding {
	finding := runtime.Finding{Subject: "MIDI ports", OK: true, Detail: "none on USB"}
	ports, err := s.config.System.ListMIDI()
	if err != nil {
		finding.OK, finding.Detail = false, err.Error()
		finding.Fix = "Use a serial MIDI adapter with --disting serial:PATH, or the simulator with --disting sim."
	} else if len(ports) > 0 {
		finding.Detail = port.Join(ports)
	}
	// Serial ports are only a hint, so failing to list them is no fault.
	if paths, _ := s.config.System.ListSerial(); len(paths) > 0 {
		finding.Detail += "; serial: " + strings.Join(paths, ", ")
	}
	return finding
}

func (s *Session) checkModule(ctx context.Context) runtime.Finding {
	finding := runtime.Finding{Subject: "disting NT", Fix: "Fix that, name another port with --disting, or use the simulator with --disting sim."}
	chosen, err := s.choose(true)
	switch chosen := chosen.(type) {
	case *hardware:
		finding.Detail, err = Run(ctx, s, Request{}, func(c Call) (string, error) {
			return fmt.Sprintf("%s answers, with firmware %s", chosen, c.Firmware()), nil
		})
	case *simulator:
		finding.Detail = "the simulator, stored in " + chosen.file.path
		if s.config.Target.Kind == port.Auto {
			finding.Detail = "none is connected, so calls go to " + finding.Detail + ". Plug one in by USB, or give --disting"
		}
		// A simulator of its own keeps this from creating anything, or disturbing a call.
		trial := newSimulator(&s.config)
		finding.Fix = "Fix the catalogue, or leave --disting-catalogue out."
		if err = trial.loadCatalogue(); err == nil {
			finding.Fix = afresh
			_, err = trial.file.load()
		}
	}
	if err != nil {
		finding.Detail = err.Error()
		return finding
	}
	finding.OK, finding.Fix = true, ""
	return finding
}
