package port

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// ListMIDI returns ALSA's raw MIDI devices.
func (Native) ListMIDI() ([]MIDI, error) { return listALSA(os.DirFS("/proc/asound")) }

func listALSA(proc fs.FS) ([]MIDI, error) {
	cards, err := fs.ReadFile(proc, "cards")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot list the sound cards: %w", err)
	}
	// " 1 [NT             ]: USB-Audio - disting NT"
	cardLine := regexp.MustCompile(`(?m)^ *(\d+) \[.*?\]: .*? - (.*)$`)
	var ports []MIDI
	for _, card := range cardLine.FindAllStringSubmatch(string(cards), -1) {
		devices, err := fs.Glob(proc, "card"+card[1]+"/midi[0-9]*")
		if err != nil {
			return nil, err
		}
		for _, device := range devices {
			address := "/dev/snd/midiC" + card[1] + "D" + strings.TrimPrefix(path.Base(device), "midi")
			ports = append(ports, MIDI{Name: strings.TrimSpace(card[2]), Address: address})
		}
	}
	return ports, nil
}

// OpenMIDI opens a raw MIDI device. A port that has no address is named by its path.
func (Native) OpenMIDI(m MIDI) (io.ReadWriteCloser, error) {
	device := cmp.Or(m.Address, m.Name)
	if info, err := os.Stat(device); err == nil && info.Mode()&fs.ModeCharDevice == 0 {
		return nil, fmt.Errorf("%s is not a MIDI device", device)
	}
	// Without O_NONBLOCK, opening a busy port would wait for it.
	file, err := os.OpenFile(device, os.O_RDWR|unix.O_NONBLOCK|unix.O_NOCTTY, 0)
	switch {
	case errors.Is(err, unix.EBUSY), errors.Is(err, unix.EAGAIN):
		return nil, ErrBusy
	case errors.Is(err, fs.ErrPermission):
		return nil, ErrForbidden
	case err != nil:
		return nil, err
	}
	growInputBuffer(file)
	return file, nil
}

// rawMIDIParams is the kernel's struct snd_rawmidi_params.
type rawMIDIParams struct {
	stream               int32
	bufferSize, availMin uintptr
	_                    [20]byte
}

// growInputBuffer makes room for a whole screenshot. If it fails, reading promptly has to do.
func growInputBuffer(file *os.File) {
	const input, readWrite = 1, 3 << 30
	params := rawMIDIParams{stream: input, bufferSize: 64 << 10, availMin: 1}
	request := readWrite | unsafe.Sizeof(params)<<16 | 'W'<<8 | 0x10
	// File.Fd would make reads block, and Close could then not interrupt them.
	if conn, err := file.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) {
			_, _, _ = unix.Syscall(unix.SYS_IOCTL, fd, request, uintptr(unsafe.Pointer(&params)))
		})
	}
}
