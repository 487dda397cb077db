package codec

import (
	"strings"
	"testing"
)

func TestChooseNamesTheBranchesThatAreEquallyClose(t *testing.T) {
	holding := func(value string) Branch {
		return Branch{ID: value, Want: "the object " + value, Check: func(d *Decoder) { d.Const(value) }}
	}
	branches := []Branch{holding(`{"k":1}`), holding(`{"k":2}`)}
	choose := func(d *Decoder) int {
		i := d.Choose(true, branches...)
		branches[i].Check(d)
		return i
	}
	if i, err := read(`{"k":2}`, choose); i != 1 || err != nil {
		t.Errorf("got %d, %v", i, err)
	}
	if _, err := read(`{"k":3}`, choose); err == nil || !strings.Contains(err.Error(), `expected the object {"k":1}, or the object {"k":2}`) {
		t.Errorf("got %v", err)
	}
}

func TestRereadingIsBounded(t *testing.T) {
	// Each level reads the next twice over, as allOf within allOf does.
	var twice Check
	levels := 0
	twice = func(d *Decoder) {
		if mark := d.Mark(); levels < 40 {
			levels++
			d.Skip()
			d.Also(mark, twice)
			d.Also(mark, twice)
			levels--
		} else {
			d.Skip()
		}
	}
	_, err := read(`"`+strings.Repeat("x", 1000)+`"`, func(d *Decoder) []byte { return d.Raw(twice) })
	if err == nil || !strings.Contains(err.Error(), "takes too long") {
		t.Errorf("got %v", err)
	}
}
