//go:build unix

package files

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner stops root from taking a private file away from its user.
func keepOwner(file *os.File, old fs.FileInfo) {
	if owner, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(owner.Uid), int(owner.Gid)) // other users cannot give a file away
	}
}
