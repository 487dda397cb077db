package codec

import "fmt"

// Keep adds a member that an open object does not name to extra, with a warning.
func (m *Members) Keep(extra *Extra) {
	d, name := m.d, string(m.Key)
	// Looking for a repeat among very many keys would take quadratic time; they are all kept.
	if len(*extra) < 64 && extra.Get(name) != nil {
		m.Repeated()
		return
	}
	if m.NearMiss() || !d.spend(entryBytes*sizeOf[Member]()+len(name)) {
		return
	}
	d.keeping = true
	*extra = append(*extra, Member{Name: name, Value: d.Raw(nil)})
	d.keeping = false
	d.note(noteKey{shape: m.shape, name: name}, m.start)
}

// comparisonBytes is what looking for a misspelling costs, and so bounds its time too.
const comparisonBytes = 1024

// NearMiss refuses and consumes a member that an open object does not name, if it looks like one that it does and that is not allowed.
func (m *Members) NearMiss() (refused bool) {
	d, shape := m.d, m.shape
	if refuses := shape.RefuseNearMiss || (d.opts.RefuseNearMisses && !shape.KeepNearMiss); !refuses || d.result || !d.enforcing() {
		return false
	}
	key := noteKey{shape: shape, name: string(m.Key)}
	near, known := d.notes.misspellings[key]
	if !known && d.spend(comparisonBytes) {
		if d.notes.misspellings == nil {
			d.notes.misspellings = map[noteKey]string{}
		}
		// A write refuses whatever a read would have said "did you mean" to.
		if near = misspelling(key.name, shape.Names); near == "" && !shape.RefuseNearMiss {
			near = Nearest(key.name, shape.Names)
		}
		d.notes.misspellings[key] = near
	}
	if near == "" {
		return false
	}
	if d.Skip(); d.count() {
		d.recordMember(m.start, key.name, fmt.Sprintf("is not a known field; did you mean %q?", near))
	}
	return true
}
