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
