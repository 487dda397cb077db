//go:build unix

package files

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAFileKeepsItsOwner(t *testing.T) {
	path := filepath.Join(t.TempDir(), "private")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Chown(path, 1234, 5678); err != nil {
		t.Skip("only root can give a file away:", err)
	}
	if err := Replace(path, 0o644, func(io.Writer) error { return nil }); err != nil {
		t.Fatal(err)
	}
	var after syscall.Stat_t
	if err := syscall.Stat(path, &after); err != nil || after.Uid != 1234 || after.Gid != 5678 || after.Size != 0 {
		t.Errorf("got %d bytes of %d:%d, %v", after.Size, after.Uid, after.Gid, err)
	}
}
