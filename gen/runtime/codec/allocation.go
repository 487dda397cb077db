package codec

import (
	"bytes"
	"fmt"
	"unsafe"
)

// MaxAllocation is how many bytes of Go values one document may decode to.
// A message's size does not bound that: the two bytes {} can stand for a struct of any size.
const MaxAllocation = 320 << 20

// exactAbove is the size from which a list's items are counted first, so that it is allocated once or refused at once.
const exactAbove = 8 << 20

// entryBytes is what an entry of a growing map costs, for each byte of its key and value.
const entryBytes = 4

// spend counts an allocation, and reports whether the read goes on. What was stored or is being sent has no limit.
func (d *Decoder) spend(size int) bool {
	if d.allocated += size; d.allocated > MaxAllocation {
		d.overspent()
	}
	return d.broken == nil
}

func (d *Decoder) overspent() {
	if d.opts.Trusted || d.result {
		d.allocated = 0
		return
	}
	d.abort(fmt.Sprintf("this holds so many values that reading it would take over %d MiB of memory, which is the limit; send it in smaller parts", MaxAllocation>>20))
}

func sizeOf[T any]() int {
	var zero T
	return int(unsafe.Sizeof(zero))
}

// libraryBytes is what a library may allocate to read text into maps and slices of any value.
func libraryBytes(text []byte) int {
	count := func(token string) int { return bytes.Count(text, []byte(token)) }
	return 4*len(text) + 400*count("{") + 100*(count("[")+count(",")+count(":"))
}

// New allocates a value.
func New[T any](d *Decoder) *T {
	d.spend(sizeOf[T]())
	return new(T)
}

// NewMap allocates an empty map.
func NewMap[V any](d *Decoder) map[string]V {
	d.spend(48)
	return map[string]V{}
}

// Put adds an entry to a map.
func Put[V any](d *Decoder, m map[string]V, key string, value V) {
	const group = 8 // the first entry brings room for so many
	entries := entryBytes
	if len(m) == 0 {
		entries = group
	} else if len(m) < group {
		entries = 0
	}
	if d.spend(entries*(sizeOf[string]()+sizeOf[V]()) + len(key)) {
		m[key] = value
	}
}

// Grow appends a zero item to the list that items is being read into, and returns its address.
func Grow[T any](items *Items, list *[]T) *T {
	n := len(*list)
	if n == cap(*list) {
		// Past 256 items append grows by a quarter, and would copy a long list five times over.
		room := max(1, 2*n)
		if room*sizeOf[T]() > exactAbove {
			room = n + items.remaining()
		}
		if !items.d.spend(room * sizeOf[T]()) {
			return new(T)
		}
		*list = append(make([]T, 0, room), *list...)
	}
	*list = (*list)[:n+1]
	return &(*list)[n]
}

// remaining counts the item that is about to be read, and those after it that will be.
func (it *Items) remaining() int {
	scan, n := Decoder{buf: it.d.buf, pos: it.d.pos}, 1
	for scan.Skip(); scan.more(']', false); scan.Skip() {
		n++
	}
	if it.most >= 0 && it.d.enforcing() {
		return min(n, it.most-it.Index)
	}
	return n
}
