package sim

import (
	"cmp"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// A file or a listing that is larger than this is a blob of its own.
const (
	inlineFile    = 256
	inlineListing = 2048
)

var (
	errNoFile   = errors.New("no such file")
	errExists   = errors.New("already exists")
	errNotEmpty = errors.New("not empty")
	errFull     = errors.New("file too large")
)

// Blobs stores what is too large to keep in a [Card] itself. A blob never changes.
type Blobs interface {
	Get(ref string) ([]byte, error)
	Put(data []byte) (ref string, err error)
}

// Card is an SD card. Its JSON form is stored: a tree whose large files and
// folders are in [Blobs], so that a change rewrites only the folders above it.
type Card struct {
	Root node `json:"root"`
	// Clock is the time of the last write. Each is later, so that no two versions of a file look alike.
	Clock int64 `json:"clock"`

	blobs Blobs
	// replaced are the blobs that changes have made needless.
	replaced []string
	// named caches [Card.names] until the next change.
	named map[[2]string][]string
	err   error
}

// node is a file or a folder. Its content is the blob Ref, or else Data or Children.
type node struct {
	Name     string  `json:"name,omitzero"`
	Folder   bool    `json:"folder,omitzero"`
	Size     int64   `json:"size,omitzero"`
	Modified int64   `json:"modified,omitzero"`
	Ref      string  `json:"ref,omitzero"`
	Data     []byte  `json:"data,omitempty"`
	Children []*node `json:"children,omitempty"`

	// fetched caches a folder's blob.
	fetched []*node
}

func newCard() *Card { return &Card{Root: node{Folder: true}} }

// Attach says where the card's blobs are. A card that is never flushed needs none.
func (c *Card) Attach(blobs Blobs) { c.blobs = blobs }

// Err returns the first failure to read a blob. What the card has answered since is not to be trusted.
func (c *Card) Err() error { return c.err }

func (c *Card) fetch(ref string) []byte {
	data, err := c.blobs.Get(ref)
	c.err = cmp.Or(c.err, err)
	return data
}

// children are in the order of their names, in any case.
func (c *Card) children(n *node) []*node {
	if !n.Folder || n.Ref == "" {
		return n.Children
	}
	if n.fetched == nil {
		err := json.Unmarshal(c.fetch(n.Ref), &n.fetched)
		c.err = cmp.Or(c.err, err)
	}
	return n.fetched
}

func (c *Card) content(n *node) []byte {
	if n.Ref == "" {
		return n.Data
	}
	return c.fetch(n.Ref)
}

// own takes a node's content out of its blob, to change it.
func (c *Card) own(n *node) {
	if n.Ref == "" {
		return
	}
	if n.Folder {
		n.Children = c.children(n)
	} else {
		n.Data = c.content(n)
	}
	c.replaced, n.Ref, n.fetched = append(c.replaced, n.Ref), "", nil
}

func search(children []*node, name string) (int, bool) {
	return slices.BinarySearchFunc(children, strings.ToLower(name), func(n *node, name string) int { return cmp.Compare(strings.ToLower(n.Name), name) })
}

// find returns nil if there is nothing at a path. To change what it finds, it must own the way there.
func (c *Card) find(name string, change bool) *node {
	if change {
		c.named = nil
	}
	n := &c.Root
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '/' }) {
		children := c.children(n)
		at, found := search(children, part)
		if !found {
			return nil
		} else if change {
			c.own(n)
		}
		n = children[at]
	}
	if change {
		c.own(n)
	}
	return n
}

func (c *Card) insert(name string, n *node) error {
	parent := c.find(path.Dir(name), true)
	if parent == nil || !parent.Folder || name == "/" {
		return errNoFile
	}
	at, taken := search(parent.Children, path.Base(name))
	if taken {
		return errExists
	}
	n.Name, parent.Children = path.Base(name), slices.Insert(parent.Children, at, n)
	return nil
}

// detach takes a node that exists out of its folder.
func (c *Card) detach(name string) {
	parent := c.find(path.Dir(name), true)
	at, _ := search(parent.Children, path.Base(name))
	parent.Children = slices.Delete(parent.Children, at, at+1)
}

func (c *Card) now() int64 {
	_, offset := time.Now().Zone()
	c.Clock = max(c.Clock+2, time.Now().Unix()+int64(offset)) &^ 1
	return c.Clock
}

func (c *Card) makeFolder(name string) error {
	return c.insert(name, &node{Folder: true, Modified: c.now()})
}

func (c *Card) remove(name string) error {
	switch n := c.find(name, false); {
	case n == nil || n == &c.Root:
		return errNoFile
	case len(c.children(n)) > 0:
		return errNotEmpty
	case n.Ref != "":
		c.replaced = append(c.replaced, n.Ref)
	}
	c.detach(name)
	return nil
}

func (c *Card) rename(from, to string) error {
	n, parent, target := c.find(from, false), c.find(path.Dir(to), false), c.find(to, false)
	switch {
	case n == nil || n == &c.Root || parent == nil || !parent.Folder || strings.HasPrefix(strings.ToLower(to), strings.ToLower(from)+"/"):
		return errNoFile
	case target != nil && target != n:
		return errExists
	}
	c.detach(from)
	return c.insert(to, n)
}

// write appends whatever the offset, as the module's manual has it.
func (c *Card) write(name string, create bool, data []byte) error {
	if old := c.find(name, false); old != nil && old.Folder {
		return errExists
	} else if create {
		_ = c.remove(name) // There may be none.
		return c.insert(name, &node{Modified: c.now(), Data: data, Size: int64(len(data))})
	}
	n := c.find(name, true)
	if n == nil {
		return errNoFile
	} else if len(n.Data)+len(data) > sysex.MaxFileBytes {
		return errFull
	}
	n.Data = append(n.Data, data...)
	n.Size = int64(len(n.Data))
	return nil
}

// put writes a file and the folders that it needs.
func (c *Card) put(name string, data []byte) error {
	for at := range name {
		if at > 0 && name[at] == '/' && c.find(name[:at], false) == nil {
			_ = c.makeFolder(name[:at]) // The write fails if this does.
		}
	}
	return c.write(name, true, data)
}

// names lists the folders in a folder, or its files of that extension.
func (c *Card) names(folder, extension string) []string {
	names, known := c.named[[2]string{folder, extension}]
	if known {
		return names
	}
	if n := c.find(folder, false); n != nil {
		for _, child := range c.children(n) {
			if child.Folder == (extension == "") && strings.HasSuffix(strings.ToLower(child.Name), extension) {
				names = append(names, child.Name)
			}
		}
	}
	put(&c.named, [2]string{folder, extension}, slices.Clip(names))
	return slices.Clip(names)
}

func (c *Card) answer(r *sysex.CardRequest) (reply sysex.CardReply, err error) {
	name := path.Clean("/" + r.Path)
	switch reply.Action = r.Action; r.Action {
	case sysex.ListFolder, sysex.ReadFile:
		n := c.find(name, false)
		if n == nil || n.Folder != (r.Action == sysex.ListFolder) {
			return reply, errNoFile
		} else if !n.Folder {
			reply.Data = c.content(n)
		}
		for _, child := range c.children(n) {
			reply.Entries = append(reply.Entries, sysex.Entry{Name: child.Name, Folder: child.Folder, Size: child.Size, Modified: time.Unix(child.Modified, 0).UTC()})
		}
	case sysex.DeleteFile:
		err = c.remove(name)
	case sysex.WriteFile:
		err = c.write(name, r.Create, r.Data)
	case sysex.RenameFile:
		err = c.rename(name, path.Clean("/"+r.To))
	case sysex.MakeFolder:
		err = c.makeFolder(name)
	}
	return reply, cmp.Or(c.err, err)
}

// Flush moves what has changed and is large into blobs. Once the card itself is stored, the blobs that it returns can be deleted.
func (c *Card) Flush() (replaced []string, err error) {
	replaced, c.replaced = c.replaced, nil
	return replaced, c.flush(&c.Root)
}

func (c *Card) flush(n *node) (err error) {
	if n.Ref != "" {
		return nil
	}
	data, inline := n.Data, inlineFile
	if n.Folder {
		for _, child := range n.Children {
			if err := c.flush(child); err != nil {
				return err
			}
		}
		if data, err = json.Marshal(n.Children); err != nil {
			return err
		}
		inline = inlineListing
	}
	if len(data) > inline {
		if n.Ref, err = c.blobs.Put(data); err == nil {
			n.Data, n.Children = nil, nil
		}
	}
	return err
}

// EachBlob reads every blob that the card uses, and stops at the first error.
func (c *Card) EachBlob(visit func(ref string, data []byte) error) error {
	for nodes := []*node{&c.Root}; len(nodes) > 0 && c.err == nil; nodes = nodes[1:] {
		if ref := nodes[0].Ref; ref != "" {
			if data := c.fetch(ref); c.err == nil {
				if err := visit(ref, data); err != nil {
					return err
				}
			}
		}
		nodes = append(nodes, c.children(nodes[0])...)
	}
	return c.err
}
