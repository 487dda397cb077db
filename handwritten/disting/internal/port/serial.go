package port

import (
	"errors"
	"io"
	"io/fs"

	"go.bug.st/serial"
)

// ListSerial returns the paths of the serial ports.
func (Native) ListSerial() ([]string, error) { return serial.GetPortsList() }

// OpenSerial opens a serial port as 8N1, and discards what it has already received.
func (Native) OpenSerial(path string, baud int) (io.ReadWriteCloser, error) {
	p, err := serial.Open(path, &serial.Mode{BaudRate: baud})
	if err != nil {
		return nil, serialError(err)
	}
	if err := p.ResetInputBuffer(); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return serialPort{p}, nil
}

func serialError(err error) error {
	portErr, known := errors.AsType[*serial.PortError](err)
	switch {
	case errors.Is(err, fs.ErrNotExist), known && portErr.Code() == serial.PortNotFound:
		return errors.New("there is no such port; plug the adapter in, or check the path")
	case known && portErr.Code() == serial.PortBusy:
		return ErrBusy
	case known && portErr.Code() == serial.PermissionDenied:
		return ErrForbidden
	default:
		return err
	}
}

type serialPort struct{ serial.Port }

// Write goes on after a short write, which the library reports without an error.
func (p serialPort) Write(data []byte) (int, error) {
	written := 0
	for written < len(data) {
		n, err := p.Port.Write(data[written:])
		if err != nil {
			return written, err
		}
		written += n
	}
	return written, nil
}

// Close drops unsent bytes first, or a stalled port would wait for them.
func (p serialPort) Close() error {
	_ = p.ResetOutputBuffer() // fails on a port that was unplugged, which still has to be closed
	return p.Port.Close()
}
