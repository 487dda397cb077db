package sysex

const (
	// GUIDLength is the length of an algorithm's id, spaces included.
	GUIDLength = 4
	// MaxSpecifications is how many specifications an [Add] carries.
	MaxSpecifications = 3
	// NewPresetName is what [NewPreset] calls the preset.
	NewPresetName = "Init"
)

// Command changes the module. None is acknowledged: only a query shows whether it acted.
type Command interface {
	Request
	isCommand()
}

type command struct{}

func (command) isCommand() {}

// The commands.
type (
	// Wake dismisses the screensaver.
	Wake struct{ command }
	// ShowView switches the screen: 0 parameters, 1 algorithm, 2 overview, 3 meters.
	ShowView struct {
		command
		View int
	}
	// Add puts an algorithm after the last slot.
	Add struct {
		command
		GUID           string
		Specifications [MaxSpecifications]int
	}
	// Remove deletes a slot; later ones move down.
	Remove struct {
		command
		Slot int
	}
	// LoadPreset reads a file from the SD card.
	LoadPreset struct {
		command
		Append bool
		Path   string
	}
	// NewPreset empties the preset.
	NewPreset struct{ command }
	// SavePreset writes the preset to a file of its name.
	SavePreset struct {
		command
		Option int
	}
	// Move takes a slot to another place.
	Move struct {
		command
		From, To int
	}
	// LoadPlugin makes a plug-in ready to add.
	LoadPlugin struct {
		command
		GUID string
	}
	// SetValue writes a raw value.
	SetValue struct {
		command
		Slot, Number, Value int
	}
	// NamePreset renames the preset.
	NamePreset struct {
		command
		Name string
	}
	// Focus shows a parameter on the screen.
	Focus struct {
		command
		Slot, Number int
	}
	// MapCV replaces a CV mapping, in the layout of the Version that the module reported.
	MapCV struct {
		command
		Slot, Number, Version int
		CV                    CV
	}
	// MapMIDI replaces a MIDI mapping.
	MapMIDI struct {
		command
		Slot, Number, Version int
		MIDI                  MIDI
	}
	// MapI2C replaces an I2C mapping.
	MapI2C struct {
		command
		Slot, Number, Version int
		I2C                   I2C
	}
	// NameSlot renames a slot.
	NameSlot struct {
		command
		Slot int
		Name string
	}
	// SetText writes a text parameter.
	SetText struct {
		command
		Slot, Number int
		Text         string
	}
)

// Options of [SavePreset]. The third, 0, asks on the module's screen.
const (
	NeverOverwrite  = 1
	AlwaysOverwrite = 2
)

func (*Wake) op() Op       { return 0x07 }
func (*ShowView) op() Op   { return 0x20 }
func (*Add) op() Op        { return 0x32 }
func (*Remove) op() Op     { return 0x33 }
func (*LoadPreset) op() Op { return 0x34 }
func (*NewPreset) op() Op  { return 0x35 }
func (*SavePreset) op() Op { return 0x36 }
func (*Move) op() Op       { return 0x37 }
func (*LoadPlugin) op() Op { return 0x38 }
func (*SetValue) op() Op   { return 0x46 }
func (*NamePreset) op() Op { return 0x47 }
func (*Focus) op() Op      { return 0x4A }
func (*MapCV) op() Op      { return 0x4D }
func (*MapMIDI) op() Op    { return 0x4E }
func (*MapI2C) op() Op     { return 0x4F }
func (*NameSlot) op() Op   { return 0x51 }
func (*SetText) op() Op    { return 0x53 }

// newCommand returns an empty command of that kind, or nil.
func newCommand(op Op) Command {
	for _, c := range []Command{
		&Wake{}, &ShowView{}, &Add{}, &Remove{}, &LoadPreset{}, &NewPreset{}, &SavePreset{}, &Move{}, &LoadPlugin{},
		&SetValue{}, &NamePreset{}, &Focus{}, &MapCV{}, &MapMIDI{}, &MapI2C{}, &NameSlot{}, &SetText{}, &SetClock{},
	} {
		if c.op() == op {
			return c
		}
	}
	return nil
}

func (*Wake) layout(*coder)           {}
func (*NewPreset) layout(*coder)      {}
func (m *ShowView) layout(c *coder)   { c.u7(&m.View) }
func (m *Remove) layout(c *coder)     { c.u7(&m.Slot) }
func (m *SavePreset) layout(c *coder) { c.u7(&m.Option) }
func (m *LoadPlugin) layout(c *coder) { c.guid(&m.GUID) }
func (m *NamePreset) layout(c *coder) { c.str(&m.Name) }
func (m *Focus) layout(c *coder)      { c.address(&m.Slot, &m.Number) }

// Some editors send only as many specifications as the algorithm has.
func (m *Add) layout(c *coder) {
	c.guid(&m.GUID)
	for i := 0; i < MaxSpecifications && c.tail(3, true); i++ {
		c.s16(&m.Specifications[i])
	}
}

func (m *LoadPreset) layout(c *coder) {
	c.bits(flag(&m.Append))
	c.str(&m.Path)
}

func (m *Move) layout(c *coder) {
	c.u7(&m.From)
	c.u7(&m.To)
}

func (m *SetValue) layout(c *coder) {
	c.address(&m.Slot, &m.Number)
	c.s16(&m.Value)
}

func (m *NameSlot) layout(c *coder) {
	c.u7(&m.Slot)
	c.str(&m.Name)
}

func (m *SetText) layout(c *coder) {
	c.address(&m.Slot, &m.Number)
	c.str(&m.Text)
}

func (m *MapCV) layout(c *coder) {
	c.address(&m.Slot, &m.Number)
	c.u7(&m.Version)
	m.CV.layout(c, m.Version)
}

func (m *MapMIDI) layout(c *coder) {
	c.address(&m.Slot, &m.Number)
	c.u7(&m.Version)
	m.MIDI.layout(c, m.Version)
}

func (m *MapI2C) layout(c *coder) {
	c.address(&m.Slot, &m.Number)
	c.u7(&m.Version)
	m.I2C.layout(c, m.Version)
}

func (c *coder) address(slot, number *int) {
	c.u7(slot)
	c.s16(number)
}
