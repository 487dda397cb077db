package files

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAFailedWriteNamesTheFileAndKeepsIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kept")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}); err != nil {
		t.Fatal(err)
	}
	err := Replace(path, 0o600, func(w io.Writer) error {
		_, err := w.Write(make([]byte, 2<<20))
		return fmt.Errorf("filling: %w", err)
	})
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	if want := "cannot write " + path + ": file too large; nothing there was changed"; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
	kept, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(filepath.Dir(path)); string(kept) != "old" || len(files) != 1 {
		t.Errorf("it holds %.20q, among %v", kept, files)
	}
}
