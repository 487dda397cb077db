package session

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// blobFolder holds the large files and folders of a simulator's SD card. A blob's name is its
// checksum and a random suffix, so each has one owner and can be deleted without counting references.
type blobFolder string

const blobSuffix = 8

func blobPrefix(data []byte) string { return fmt.Sprintf("%x-", sha256.Sum256(data)) }

// isBlob also vouches that ref is a plain file name.
func isBlob(ref string, data []byte) bool {
	suffix, matches := strings.CutPrefix(ref, blobPrefix(data))
	return matches && len(suffix) == blobSuffix && !strings.ContainsFunc(suffix, func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') })
}

func (b blobFolder) path(ref string) string { return filepath.Join(string(b), filepath.Base(ref)) }

func (b blobFolder) Get(ref string) ([]byte, error) {
	data, err := os.ReadFile(b.path(ref))
	if err == nil && !isBlob(ref, data) {
		err = fmt.Errorf("%s: %w", b.path(ref), errChecksum)
	}
	if err != nil {
		return nil, fmt.Errorf("the simulator's SD card is damaged (%w); restore a backup", err)
	}
	return data, nil
}

func (b blobFolder) Put(data []byte) (string, error) {
	ref := blobPrefix(data) + rand.Text()[:blobSuffix]
	return ref, b.write(ref, data)
}

func (b blobFolder) write(ref string, data []byte) error {
	if err := os.MkdirAll(string(b), privateFolder); err != nil {
		return err
	}
	return writePrivate(b.path(ref), data, nil)
}

func (b blobFolder) remove(refs []string) {
	for _, ref := range refs {
		_ = os.Remove(b.path(ref)) // A leftover only takes room.
	}
}

// except lists the blobs that are not among those kept.
func (b blobFolder) except(kept map[string]bool) (refs []string) {
	entries, _ := os.ReadDir(string(b)) // There may be no folder yet.
	for _, entry := range entries {
		if !kept[entry.Name()] {
			refs = append(refs, entry.Name())
		}
	}
	return refs
}
