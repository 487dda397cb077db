package sysex

import "strconv"

// BusesOf returns the buses of a module that does not count them itself.
func BusesOf(firmware Version) Buses {
	if firmware.Before(1, 15, 0) {
		return Buses{Inputs: 12, Outputs: 8, Aux: 8}
	}
	return Buses{Inputs: 12, Outputs: 8, Aux: 44}
}

// Count returns the number of the last bus.
func (b Buses) Count() int { return b.Inputs + b.Outputs + b.Aux }

// Label names a bus as the module's screen does.
func (b Buses) Label(bus int) string {
	switch {
	case bus <= 0:
		return "None"
	case bus <= b.Inputs:
		return "Input " + strconv.Itoa(bus)
	case bus <= b.Inputs+b.Outputs:
		return "Output " + strconv.Itoa(bus-b.Inputs)
	case bus <= b.Count():
		return "Aux " + strconv.Itoa(bus-b.Inputs-b.Outputs)
	case bus == b.Count()+1:
		return "ES-5 L"
	case bus == b.Count()+2:
		return "ES-5 R"
	default:
		return "Bus " + strconv.Itoa(bus)
	}
}

// Labels returns every bus's label by number, starting with None.
func (b Buses) Labels() []string {
	labels := make([]string, b.Count()+1)
	for bus := range labels {
		labels[bus] = b.Label(bus)
	}
	return labels
}
