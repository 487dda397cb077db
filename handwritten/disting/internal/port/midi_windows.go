package port

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	// The input buffers together hold two screenshots.
	inputBuffers = 32
	bufferBytes  = 1024
	pollMillis   = 50
	sendTimeout  = 2 * time.Second
)

func winPairs() []duplex { return pair(devices("midiIn"), devices("midiOut")) }

// ListMIDI returns the ports that the multimedia API has.
func (Native) ListMIDI() ([]MIDI, error) { return portsOf(winPairs()), nil }

// OpenMIDI opens an input and its output.
func (Native) OpenMIDI(wanted MIDI) (io.ReadWriteCloser, error) {
	ends, err := findPair(winPairs(), wanted)
	if err != nil {
		return nil, err
	}
	p := &winPort{Inbox: NewInbox()}
	if err := p.open(ends); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// winPort has the driver signal an event instead of calling back, since a
// callback may not hand a buffer back to the driver.
type winPort struct {
	*Inbox
	in, out  uintptr
	filled   windows.Handle
	headers  []*midiHeader
	pinned   runtime.Pinner
	closing  atomic.Bool
	receiver sync.WaitGroup
	sending  sync.Mutex
}

func (p *winPort) open(ends duplex) (err error) {
	if p.filled, err = windows.CreateEvent(nil, 0, 0, nil); err != nil {
		return err
	}
	if err := call("midiOutOpen", uintptr(unsafe.Pointer(&p.out)), uintptr(ends.out), 0, 0, 0); err != nil {
		return err
	}
	if err := call("midiInOpen", uintptr(unsafe.Pointer(&p.in)), uintptr(ends.in), uintptr(p.filled), 0, callbackEvent); err != nil {
		return err
	}
	for range inputBuffers {
		header := pinnedHeader(&p.pinned, make([]byte, bufferBytes))
		if err := callWithHeader("midiInPrepareHeader", p.in, header); err != nil {
			return err
		}
		p.headers = append(p.headers, header)
		if err := callWithHeader("midiInAddBuffer", p.in, header); err != nil {
			return err
		}
	}
	p.receiver.Go(p.receive)
	return call("midiInStart", p.in)
}

func pinnedHeader(pinner *runtime.Pinner, data []byte) *midiHeader {
	header := &midiHeader{data: &data[0], length: uint32(len(data))}
	pinner.Pin(header)
	pinner.Pin(header.data)
	return header
}

func (h *midiHeader) done() bool { return atomic.LoadUint32(&h.flags)&headerDone != 0 }

// receive empties the buffers in the order in which the driver fills them, and hands each back.
func (p *winPort) receive() {
	defer p.Inbox.Close()
	for next := 0; !p.closing.Load(); {
		header := p.headers[next]
		if !header.done() {
			if _, err := windows.WaitForSingleObject(p.filled, pollMillis); err != nil {
				return
			}
			continue
		}
		p.Push(unsafe.Slice(header.data, min(header.recorded, header.length)))
		header.recorded = 0
		atomic.AndUint32(&header.flags, ^uint32(headerDone))
		if callWithHeader("midiInAddBuffer", p.in, header) != nil {
			return
		}
		next = (next + 1) % len(p.headers)
	}
}

func (p *winPort) Write(data []byte) (int, error) {
	p.sending.Lock()
	defer p.sending.Unlock()
	if p.closing.Load() {
		return 0, io.ErrClosedPipe
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	header := pinnedHeader(&pinner, bytes.Clone(data))
	if err := callWithHeader("midiOutPrepareHeader", p.out, header); err != nil {
		return 0, err
	}
	err := callWithHeader("midiOutLongMsg", p.out, header)
	for start := time.Now(); err == nil && !header.done(); time.Sleep(time.Millisecond) {
		if time.Since(start) > sendTimeout {
			err = errors.Join(errors.New("the MIDI driver did not send the message"), call("midiOutReset", p.out))
		}
	}
	if err = errors.Join(err, callWithHeader("midiOutUnprepareHeader", p.out, header)); err != nil {
		return 0, err
	}
	return len(data), nil
}

func (p *winPort) Close() error {
	if p.closing.Swap(true) {
		return nil
	}
	p.sending.Lock()
	defer p.sending.Unlock()
	// No buffer may be handed back after the reset.
	if p.filled != 0 {
		_ = windows.SetEvent(p.filled) // failing that, the receiver wakes by itself
	}
	p.receiver.Wait()
	errs := []error{p.Inbox.Close()}
	if p.in != 0 {
		errs = append(errs, call("midiInReset", p.in))
		for _, header := range p.headers {
			errs = append(errs, callWithHeader("midiInUnprepareHeader", p.in, header))
		}
		errs = append(errs, call("midiInClose", p.in))
	}
	if p.out != 0 {
		errs = append(errs, call("midiOutClose", p.out))
	}
	if p.filled != 0 {
		errs = append(errs, windows.CloseHandle(p.filled))
	}
	p.pinned.Unpin()
	return errors.Join(errs...)
}
