package port

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	callbackEvent = 0x50000
	headerDone    = 1
	// errAllocated is MMSYSERR_ALLOCATED. Some drivers say errNoMemory for a busy port instead.
	errAllocated = 4
	errNoMemory  = 7
)

var winmm = windows.NewLazySystemDLL("winmm.dll")

// midiHeader is MIDIHDR, which is packed: on 64-bit Windows its later pointers are not aligned.
type midiHeader struct {
	data             *byte
	length, recorded uint32
	_                uintptr
	flags            uint32
	_                [2]uint32
	_                [10]uintptr
}

// deviceCaps is the start that MIDIINCAPSW and MIDIOUTCAPSW share.
type deviceCaps struct {
	_    [2]uint32
	name [32]uint16
}

// call runs a winmm function that returns an MMRESULT.
//
//go:uintptrescapes
func call(function string, arguments ...uintptr) error {
	proc := winmm.NewProc(function)
	if err := proc.Find(); err != nil {
		return err
	}
	switch code, _, _ := proc.Call(arguments...); uint32(code) {
	case 0:
		return nil
	case errAllocated, errNoMemory:
		return ErrBusy
	default:
		return fmt.Errorf("%s failed with error %d", function, uint32(code))
	}
}

// callWithHeader runs a function that takes a device and a MIDIHDR.
func callWithHeader(function string, device uintptr, header *midiHeader) error {
	return call(function, device, uintptr(unsafe.Pointer(header)), unsafe.Sizeof(*header))
}

// devices lists one direction: "midiIn" or "midiOut".
func devices(direction string) []endpoint {
	count := winmm.NewProc(direction + "GetNumDevs")
	if count.Find() != nil { // a Windows without sound has no MIDI ports
		return nil
	}
	n, _, _ := count.Call()
	var found []endpoint
	for id := range uint32(n) {
		var caps deviceCaps
		if call(direction+"GetDevCapsW", uintptr(id), uintptr(unsafe.Pointer(&caps)), unsafe.Sizeof(caps)) == nil {
			found = append(found, endpoint{name: windows.UTF16ToString(caps.name[:]), handle: id})
		}
	}
	return found
}
