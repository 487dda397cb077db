package port

import (
	"bytes"
	"fmt"
	"runtime"
	"sync"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"
)

const (
	frameworks   = "/System/Library/Frameworks/"
	encodingUTF8 = 0x08000100
)

// coreMIDI is the process's one CoreMIDI client, and the functions that it uses.
type coreMIDI struct {
	client uint32
	// receive is the read callback. Callbacks are never freed, so all ports share it.
	receive uintptr
	// inboxes holds the *Inbox of each open source.
	inboxes sync.Map

	portName, displayName, offline uintptr

	newString  func(allocator uintptr, text string, encoding uint32) uintptr
	readString func(text uintptr, buffer *byte, size int, encoding uint32) bool
	release    func(object uintptr)
	runLoop    func(mode uintptr, seconds float64, once bool) int32

	clientCreate     func(name, notify, context uintptr, client *uint32) int32
	inputPortCreate  func(client uint32, name, read, context uintptr, port *uint32) int32
	outputPortCreate func(client uint32, name uintptr, port *uint32) int32
	portDispose      func(port uint32) int32
	connectSource    func(port, source uint32, context uintptr) int32
	send             func(port, destination uint32, list *byte) int32
	stringProperty   func(object uint32, property uintptr, value *uintptr) int32
	integerProperty  func(object uint32, property uintptr, value *int32) int32
	sources          endpoints
	destinations     endpoints
}

type endpoints struct {
	count func() uint
	at    func(index uint) uint32
}

var loadCoreMIDI = sync.OnceValues(func() (*coreMIDI, error) {
	m := &coreMIDI{}
	err := bind("CoreFoundation.framework/CoreFoundation", map[string]any{
		"CFStringCreateWithCString": &m.newString,
		"CFStringGetCString":        &m.readString,
		"CFRelease":                 &m.release,
		"CFRunLoopRunInMode":        &m.runLoop,
	})
	if err != nil {
		return nil, err
	}
	err = bind("CoreMIDI.framework/CoreMIDI", map[string]any{
		"MIDIClientCreate":             &m.clientCreate,
		"MIDIInputPortCreate":          &m.inputPortCreate,
		"MIDIOutputPortCreate":         &m.outputPortCreate,
		"MIDIPortDispose":              &m.portDispose,
		"MIDIPortConnectSource":        &m.connectSource,
		"MIDISend":                     &m.send,
		"MIDIObjectGetStringProperty":  &m.stringProperty,
		"MIDIObjectGetIntegerProperty": &m.integerProperty,
		"MIDIGetNumberOfSources":       &m.sources.count,
		"MIDIGetSource":                &m.sources.at,
		"MIDIGetNumberOfDestinations":  &m.destinations.count,
		"MIDIGetDestination":           &m.destinations.at,
	})
	if err != nil {
		return nil, err
	}
	m.portName, m.displayName, m.offline = m.text("Tenon"), m.text("displayName"), m.text("offline")
	m.receive = purego.NewCallback(m.onPackets)
	created := make(chan error)
	go m.run(created)
	return m, <-created
})

func bind(framework string, functions map[string]any) error {
	library, err := purego.Dlopen(frameworks+framework, purego.RTLD_NOW|purego.RTLD_GLOBAL)
	if err != nil {
		return fmt.Errorf("cannot load %s: %w", framework, err)
	}
	for name, function := range functions {
		address, err := purego.Dlsym(library, name)
		if err != nil {
			return fmt.Errorf("cannot load %s: %w", name, err)
		}
		purego.RegisterFunc(function, address)
	}
	return nil
}

// run makes the client and serves its thread's run loop for the life of the
// process: without that, CoreMIDI never notices a device being plugged in.
func (m *coreMIDI) run(created chan<- error) {
	runtime.LockOSThread()
	err := status("MIDIClientCreate", m.clientCreate(m.portName, 0, 0, &m.client))
	created <- err
	if err != nil {
		return
	}
	const finished = 1 // the loop has nothing to wait on, and returns at once
	mode := m.text("kCFRunLoopDefaultMode")
	for {
		if m.runLoop(mode, 60, false) == finished {
			time.Sleep(time.Second / 4)
		}
	}
}

func (m *coreMIDI) onPackets(list unsafe.Pointer, _, source uintptr) {
	value, _ := m.inboxes.Load(uint32(source))
	if inbox, ok := value.(*Inbox); ok {
		eachPacket(list, runtime.GOARCH == "arm64", inbox.Push)
	}
}

func (m *coreMIDI) text(s string) uintptr { return m.newString(0, s, encodingUTF8) }

// online returns the names and handles of the endpoints that are plugged in.
func (m *coreMIDI) online(all endpoints) []endpoint {
	var found []endpoint
	for i := range all.count() {
		handle := all.at(i)
		var offline int32
		if m.integerProperty(handle, m.offline, &offline) == 0 && offline != 0 {
			continue
		}
		var name uintptr
		if m.stringProperty(handle, m.displayName, &name) != 0 || name == 0 {
			continue
		}
		var buffer [256]byte
		if m.readString(name, &buffer[0], len(buffer), encodingUTF8) {
			text, _, _ := bytes.Cut(buffer[:], []byte{0})
			found = append(found, endpoint{name: string(text), handle: handle})
		}
		m.release(name)
	}
	return found
}

func status(function string, code int32) error {
	if code != 0 {
		return fmt.Errorf("%s failed with CoreMIDI error %d", function, code)
	}
	return nil
}
