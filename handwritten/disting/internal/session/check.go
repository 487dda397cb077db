package session

import (
	"context"
	"fmt"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/handwritten/disting/internal/port"
)

// Check lists the ports, and tries the module or the simulator that calls would use.
func (s *Session) Check(ctx context.Context) []runtime.Finding {
	return []runtime.Finding{s.checkPorts(), s.checkModule(ctx)}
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
	finding := runtime.Finding{Subject: "disting NT", Fix: "Mend that, name another port with --disting, or use the simulator with --disting sim."}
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
		finding.Fix = "Mend the catalogue, or leave --disting-catalogue out."
		if err = trial.loadCatalogue(); err == nil {
			finding.Fix = "Restore a backup, or move the file away to start afresh."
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
