package codec

import "fmt"

// Items steps through an array. Call Next until it returns false, reading one value each time.
type Items struct {
	// Index is that of the item about to be read.
	Index int

	d           *Decoder
	start       int
	least, most int
	done        bool
}

// Array begins an array of least to most items; -1 is no bound.
func (d *Decoder) Array(least, most int) Items {
	if d.Expect(Array, "an array") == 0 {
		return Items{done: true}
	}
	items := Items{Index: -1, d: d, start: d.pos, least: least, most: most}
	d.enter()
	return items
}

// Next reports whether there is another item. Those past the bound are counted, not read.
func (it *Items) Next() bool {
	if it.done {
		return false
	}
	d := it.d
	for it.Index++; d.more(']', it.Index == 0); it.Index++ {
		if it.most < 0 || it.Index < it.most || !d.enforcing() {
			return true
		}
		d.Skip()
	}
	if n := it.Index; (n < it.least || (it.most >= 0 && n > it.most)) && d.counts() {
		d.record(it.start, fmt.Sprintf("found %s; expected %s", plural(n, "item"), span(it.least, it.most, "item")))
	}
	it.done = true
	return false
}

// Unique requires the items of the array at mark to differ.
func (d *Decoder) Unique(mark Mark) {
	seen := map[string]int{}
	defer func(before int) { d.allocated = before }(d.allocated)
	d.eachItem(mark, func(index int) {
		start := d.pos
		text := string(d.canonical(nil))
		if first, repeated := seen[text]; !repeated {
			seen[text] = index
			d.spend(entryBytes*(sizeOf[string]()+sizeOf[int]()) + len(text))
		} else if d.counts() {
			d.record(start, fmt.Sprintf("%s, the same as item %d; items must be unique", d.found(start), first))
		}
	})
}

// Contains requires from least to most items of the array at mark to pass a branch.
func (d *Decoder) Contains(mark Mark, least, most int, branch Branch) {
	n := 0
	isArray := d.eachItem(mark, func(int) {
		if d.try(d.pos, branch, false) == 0 {
			n++
		}
		d.Skip()
	})
	if isArray && (n < least || (most >= 0 && n > most)) && d.counts() {
		d.record(mark.offset, fmt.Sprintf("found %s like this: %s; expected %s", plural(n, "item"), branch.Want, span(least, most, "item")))
	}
}

// eachItem reads the value at mark again, if it is an array.
func (d *Decoder) eachItem(mark Mark, read func(index int)) (isArray bool) {
	if !d.is(mark, Array) {
		return false
	}
	d.reread(mark.offset, func(*Decoder) {
		for items := d.Array(0, -1); items.Next(); {
			d.next()
			read(items.Index)
		}
	})
	return true
}
