package port

import (
	"errors"
	"io"
)

func (m *coreMIDI) pairs() []duplex { return pair(m.online(m.sources), m.online(m.destinations)) }

// ListMIDI returns CoreMIDI's ports.
func (Native) ListMIDI() ([]MIDI, error) {
	m, err := loadCoreMIDI()
	if err != nil {
		return nil, err
	}
	return portsOf(m.pairs()), nil
}

// OpenMIDI connects to a source and its destination.
func (Native) OpenMIDI(wanted MIDI) (io.ReadWriteCloser, error) {
	m, err := loadCoreMIDI()
	if err != nil {
		return nil, err
	}
	ends, err := findPair(m.pairs(), wanted)
	if err != nil {
		return nil, err
	}
	p := &corePort{Inbox: NewInbox(), midi: m, ends: ends}
	m.inboxes.Store(ends.in, p.Inbox)
	if err := p.connect(); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

type corePort struct {
	*Inbox
	midi          *coreMIDI
	ends          duplex
	input, output uint32
}

func (p *corePort) connect() error {
	m := p.midi
	if err := status("MIDIInputPortCreate", m.inputPortCreate(m.client, m.portName, m.receive, 0, &p.input)); err != nil {
		return err
	}
	if err := status("MIDIOutputPortCreate", m.outputPortCreate(m.client, m.portName, &p.output)); err != nil {
		return err
	}
	return status("MIDIPortConnectSource", m.connectSource(p.input, p.ends.in, uintptr(p.ends.in)))
}

func (p *corePort) Write(data []byte) (int, error) {
	list := packetList(data)
	if err := status("MIDISend", p.midi.send(p.output, p.ends.out, &list[0])); err != nil {
		return 0, err
	}
	return len(data), nil
}

func (p *corePort) Close() error {
	err := p.Inbox.Close()
	for _, handle := range []uint32{p.input, p.output} {
		if handle != 0 {
			err = errors.Join(err, status("MIDIPortDispose", p.midi.portDispose(handle)))
		}
	}
	p.midi.inboxes.Delete(p.ends.in)
	return err
}
