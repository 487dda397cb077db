package sysex

// The mapping versions at which the layout or its meaning changed.
const (
	MappingWithTypes     = 2
	mappingWithWideI2C   = 3
	MappingWithSource    = 4
	mappingWithPage      = 5
	MappingWithPitchBend = 7
	// NewestMapping is the last version whose layout is known. Later ones are read as it, and never written.
	NewestMapping = 7
)

// Sources of a [CV] mapping. The outputs of slot s are FirstSlotSource+s.
const (
	OwnInputs = iota
	ModuleInputs
	FirstSlotSource
)

// Types of a [MIDI] mapping.
const (
	ControlChange = iota
	NoteMomentary
	NoteToggle
	WideLowFirst
	WideHighFirst
	PitchBend
	ChannelPressure
)

// Mapping is everything that controls one parameter. Its JSON form is stored, in the undo history.
type Mapping struct {
	Version int  `json:"version,omitzero"`
	CV      CV   `json:"cv,omitzero"`
	MIDI    MIDI `json:"midi,omitzero"`
	I2C     I2C  `json:"i2c,omitzero"`
	// PerformancePage is in version 5 only.
	PerformancePage int `json:"performancePage,omitzero"`
}

// CV adds voltage × Delta / Volts to a parameter, unless Bus is 0.
type CV struct {
	Source   int  `json:"source,omitzero"`
	Bus      int  `json:"bus,omitzero"`
	Unipolar bool `json:"unipolar,omitzero"`
	Gate     bool `json:"gate,omitzero"`
	// Reserved keeps the flags that have no known meaning, to write them back.
	Reserved int `json:"reserved,omitzero"`
	Volts    int `json:"volts,omitzero"`
	Delta    int `json:"delta,omitzero"`
}

// MIDI sets a parameter between Min and Max.
type MIDI struct {
	CC        int  `json:"cc,omitzero"`
	Enabled   bool `json:"enabled,omitzero"`
	Symmetric bool `json:"symmetric,omitzero"`
	// Aftertouch stands for [ChannelPressure] before [MappingWithPitchBend].
	Aftertouch bool `json:"aftertouch,omitzero"`
	// Channel counts from 0.
	Channel  int  `json:"channel,omitzero"`
	Relative bool `json:"relative,omitzero"`
	Reserved int  `json:"reserved,omitzero"`
	Type     int  `json:"type,omitzero"`
	Min      int  `json:"min,omitzero"`
	Max      int  `json:"max,omitzero"`
}

// I2C sets a parameter between Min and Max.
type I2C struct {
	CC        int  `json:"cc,omitzero"`
	Enabled   bool `json:"enabled,omitzero"`
	Symmetric bool `json:"symmetric,omitzero"`
	Min       int  `json:"min,omitzero"`
	Max       int  `json:"max,omitzero"`
}

// Active reports whether anything controls the parameter.
func (m Mapping) Active() bool { return m.InUse() != Mapping{} }

// InUse returns the blocks that control the parameter, without what the others still hold.
func (m Mapping) InUse() (used Mapping) {
	if m.CV.Bus != 0 {
		used.CV = m.CV
	}
	if m.MIDI.Enabled {
		used.MIDI = m.MIDI
	}
	if m.I2C.Enabled {
		used.I2C = m.I2C
	}
	return used
}

func (m *Mapping) layout(c *coder) {
	c.u7(&m.Version)
	m.CV.layout(c, m.Version)
	m.MIDI.layout(c, m.Version)
	m.I2C.layout(c, m.Version)
	if m.Version == mappingWithPage {
		c.u7(&m.PerformancePage)
	}
}

func (m *CV) layout(c *coder, version int) {
	if version >= MappingWithSource {
		c.u7(&m.Source)
	}
	c.u7(&m.Bus)
	c.bits(flag(&m.Unipolar), flag(&m.Gate), number(&m.Reserved, 5))
	c.u7(&m.Volts)
	c.s16(&m.Delta)
}

func (m *MIDI) layout(c *coder, version int) {
	c.u7(&m.CC)
	c.bits(flag(&m.Enabled), flag(&m.Symmetric), flag(&m.Aftertouch), number(&m.Channel, 4))
	if version >= MappingWithTypes {
		c.bits(flag(&m.Relative), number(&m.Reserved, 1), number(&m.Type, 5))
	}
	c.s16(&m.Min)
	c.s16(&m.Max)
}

func (m *I2C) layout(c *coder, version int) {
	low, high := m.CC&0x7F, m.CC>>7
	c.u7(&low)
	if version >= mappingWithWideI2C {
		c.u7(&high)
	}
	m.CC = high<<7 | low
	c.bits(flag(&m.Enabled), flag(&m.Symmetric))
	c.s16(&m.Min)
	c.s16(&m.Max)
}
