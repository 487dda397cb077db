package rig

import (
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// Terminal is a rig on the far side of a pseudo-terminal.
type Terminal struct {
	*Rig
	// Path is where the port is while it is plugged in.
	Path string

	master, slave *os.File
	served        sync.WaitGroup
}

// Terminal plugs the rig in, until the test ends.
func (r *Rig) Terminal() *Terminal {
	t := &Terminal{Rig: r, Path: filepath.Join(r.tb.TempDir(), "port")}
	t.Plug()
	r.tb.Cleanup(t.Unplug)
	return t
}

// Plug makes the port appear at Path.
func (t *Terminal) Plug() {
	t.tb.Helper()
	must := func(err error) {
		t.tb.Helper()
		if err != nil {
			t.tb.Fatal(err)
		}
	}
	// Keeping the slave open here lets the master outlive each client.
	blocking, slave, err := pty.Open()
	must(err)
	defer blocking.Close()
	settings, err := unix.IoctlGetTermios(int(slave.Fd()), unix.TCGETS)
	must(err)
	settings.Iflag, settings.Oflag, settings.Lflag = 0, 0, 0
	must(unix.IoctlSetTermios(int(slave.Fd()), unix.TCSETS, settings))
	// Only a file that does not block can be closed during a read.
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	must(err)
	must(syscall.SetNonblock(fd, true))
	master := os.NewFile(uintptr(fd), "master")
	must(os.Symlink(slave.Name(), t.Path))
	t.master, t.slave = master, slave
	t.served.Go(func() {
		t.serve(master, func(data []byte) { _, _ = master.Write(data) }) // a failed write is a lost reply
	})
}

// Pull cuts the cable. Unlike Unplug, a [Fault] may call it.
func (t *Terminal) Pull() {
	_ = os.Remove(t.Path)
	_ = t.master.Close()
	_ = t.slave.Close()
}

// Unplug takes the port away, if it is there.
func (t *Terminal) Unplug() {
	t.Pull()
	t.served.Wait()
}

// Device returns the terminal that Path points to.
func (t *Terminal) Device() string { return t.slave.Name() }
