package sim

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/handwritten/disting/internal/card"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// SetEjected takes the SD card out, or puts it back.
func (m *Module) SetEjected(ejected bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.ejected = ejected
}

// SetSaveFolder changes the module's setting for where presets are saved.
func (m *Module) SetSaveFolder(folder string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.saveFolder = folder
}

// answerCard returns nil for a request that this firmware does not answer.
func (m *Module) answerCard(request *sysex.CardRequest) *sysex.CardReply {
	hasRescan := !m.catalogue.Firmware.Before(1, 13, 0)
	switch {
	case m.catalogue.Firmware.Before(1, 10, 0):
		return nil
	case request.Action == sysex.Rescan:
		if hasRescan && !m.ejected {
			m.scanPlugins()
		}
		return nil
	case m.ejected:
		return &sysex.CardReply{Failed: true, Reason: "no SD card"}
	case request.Action == sysex.Remount:
		if m.scanScripts(); !hasRescan {
			m.scanPlugins()
		}
	}
	reply, err := m.state.SD.answer(request)
	if err != nil {
		reply = sysex.CardReply{Failed: true, Reason: ascii(err.Error())}
	}
	return &reply
}

func (m *Module) scanScripts() {
	sd := m.state.SD
	m.state.Scripts = sd.names(card.Scripts, ".lua")
	for _, folder := range sd.names(card.Scripts, "") {
		for _, name := range sd.names(path.Join(card.Scripts, folder), ".lua") {
			m.state.Scripts = append(m.state.Scripts, path.Join(folder, name))
		}
	}
}

// scanPlugins cannot run a plug-in's code, so each file becomes a plain effect named after it.
func (m *Module) scanPlugins() {
	m.state.Installed, m.entries = nil, nil
	for _, name := range m.state.SD.names(card.Plugins, ".o") {
		file := path.Join(card.Plugins, name)
		m.state.Installed = append(m.state.Installed, Plugin{File: file, Silent: m.state.SD.find(file, false).Size == 0})
	}
}

// library is the catalogue's algorithms, and then the card's plug-ins.
func (m *Module) library() []algorithm {
	if m.entries == nil {
		m.entries = slices.Clip(m.catalogue.algorithms)
		for _, p := range m.state.Installed {
			const threeDigits = 36 * 36 * 36
			guid := fmt.Sprintf("P%03s", strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(strings.ToLower(p.File)))%threeDigits), 36))
			a := m.catalogue.define(guid, strings.TrimSuffix(path.Base(p.File), path.Ext(p.File)), effect)
			a.Plugin, a.File, a.silent = true, p.File, p.Silent
			m.entries = append(m.entries, a)
		}
	}
	return m.entries
}

// choose gives each file chooser its range. A preset names its files, so a choice stays when others come and go.
func (m *Module) choose(s *running) {
	shared := true
	for number, p := range s.parameters {
		if p.files == nil {
			continue
		}
		if shared {
			s.parameters, shared = slices.Clone(s.parameters), false
		}
		names := p.files(m.state, s.Slot)
		at := slices.Index(names, s.chosen(p.key))
		if at < 0 && len(names) > 0 {
			at = min(max(s.Values[number], 0), len(names)-1)
			put(&s.Data, p.key, marshal(names[at]))
		}
		s.Values[number] = max(at, 0)
		s.parameters[number].Max = min(max(len(names)-1, 0), math.MaxInt16)
		s.parameters[number].text = func(raw int) string {
			if raw >= len(names) {
				return ""
			}
			return names[raw]
		}
	}
}

func (s *Slot) chosen(key string) (name string) {
	_ = json.Unmarshal(s.Data[key], &name) // It is empty until there is a choice.
	return name
}

// stock puts a few sounds and a script on a new card.
func (c *Card) stock() {
	files := map[string][]byte{
		card.Samples + "/Drums/Clap.wav": wave(1), card.Samples + "/Drums/Hat.wav": wave(2),
		card.Samples + "/Drums/Kick.wav": wave(3), card.Samples + "/Drums/Snare.wav": wave(4),
		card.Wavetables + "/Bright.wav": wave(5), card.Wavetables + "/Warm.wav": wave(6),
		card.Scripts + "/through.lua": []byte("return { name = 'Through' }\n"),
	}
	for folder, count := range map[string]int{"Ambient": 5, "Bass": 4, "Breaks": 24} {
		for n := range count {
			files[fmt.Sprintf("%s/%s/%[2]s %02d.wav", card.Samples, folder, n+1)] = wave(n)
		}
	}
	for name, data := range files {
		_ = c.put(name, data) // The card is empty.
	}
}

// wave is a mono WAV file of one sample.
func wave(level int) []byte {
	const header = "RIFF\x26\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x80\xBB\x00\x00\x00\x77\x01\x00\x02\x00\x10\x00data\x02\x00\x00\x00"
	return binary.LittleEndian.AppendUint16([]byte(header), uint16(level))
}
