package editor

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tenon/tenon/handwritten/disting/internal/client"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// explain tells a module that has stopped answering from one that has lost the slot or parameter asked about.
func (e *Editor) explain(ctx context.Context, index int, err error) error {
	if !errors.Is(err, client.ErrNoReply) {
		return err
	}
	if !e.call.Link.Alive(ctx) {
		return err
	}
	return fmt.Errorf("the module is there but does not answer about slot %d, which may have been %w; read the preset again", index, errChanged)
}

// describe asks what a parameter is now. If the cache had it otherwise, none of the slot's is trusted.
func (e *Editor) describe(ctx context.Context, s *slot, number int) (p *Parameter, changed bool, err error) {
	info, err := ask[sysex.Parameter](ctx, e, sysex.AskParameter, s.index, number)
	if err != nil {
		return nil, false, e.explain(ctx, s.index, err)
	}
	if cached := s.parameters[number]; cached != nil {
		if cached.Parameter == info {
			return cached, false, nil
		}
		e.empty(s, len(s.parameters))
		changed = true
	}
	p = &Parameter{Parameter: info, Number: number, kind: kindOf(info.Unit, e.firmware)}
	if p.kind == plain || p.kind == gain {
		if p.Suffix, err = e.suffix(ctx, info.Unit); err != nil {
			return nil, false, err
		}
	}
	s.parameters[number] = p
	return p, changed, nil
}

// describeAll fills the gaps in a slot's cache.
func (e *Editor) describeAll(ctx context.Context, s *slot) error {
	for number, p := range s.parameters {
		if p != nil {
			continue
		}
		if _, _, err := e.describe(ctx, s, number); err != nil {
			return err
		}
	}
	return nil
}

func (e *Editor) suffix(ctx context.Context, unit int) (string, error) {
	if unit == 0 {
		return "", nil
	}
	if e.units == nil {
		units, _, err := askOptional[sysex.Strings](ctx, e, sysex.AskUnits, 0, 0)
		if err != nil {
			return "", err
		}
		e.units = append(sysex.Strings{}, units...)
	}
	if unit > len(e.units) {
		return "", nil
	}
	return strings.TrimSpace(e.units[unit-1]), nil
}

// label gives an enum its labels, or none if the module has none to give.
// Bus lists are most of the traffic and are all alike, so each is fetched once.
func (e *Editor) label(ctx context.Context, s *slot, p *Parameter) error {
	if !p.IsEnum() || e.breaksLabels(s, p) {
		return nil
	}
	isBus := p.IO&(sysex.IOInput|sysex.IOOutput) != 0
	if labels, known := e.busLabels[p.Max]; known && isBus {
		p.Labels = labels
		return nil
	}
	reply, _, err := askOptional[sysex.Strings](ctx, e, sysex.AskLabels, s.index, p.Number)
	if err != nil {
		return err
	}
	labels := make([]string, len(reply))
	for i, label := range reply {
		labels[i] = strings.TrimSpace(label)
	}
	if p.Labels = labels; strings.Join(labels, "") == "" {
		p.Labels = nil
	}
	if isBus && len(labels) > max(p.Max, 1) && labels[1] == e.buses.Label(1) {
		e.busLabels[p.Max] = labels
	}
	return nil
}

// breaksLabels reports the one query that firmware 1.12.0 answers with a broken frame.
func (e *Editor) breaksLabels(s *slot, p *Parameter) bool {
	return s.GUID == "maco" && p.Number == 1 && !e.firmware.Before(1, 12, 0) && e.firmware.Before(1, 12, 1)
}

// pageNames returns the page that each parameter is on, as far as the module says.
func (e *Editor) pageNames(ctx context.Context, s *slot) (map[int]string, error) {
	pages, _, err := askOptional[sysex.Pages](ctx, e, sysex.AskPages, s.index, 0)
	names := map[int]string{}
	for _, page := range pages {
		for _, number := range page.Numbers {
			names[number] = page.Name
		}
	}
	return names, err
}
