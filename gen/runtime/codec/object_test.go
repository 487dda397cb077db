package codec

import (
	"fmt"
	"strings"
	"testing"
)

func TestOpenObjects(t *testing.T) {
	keepAll := func(d *Decoder) (extra Extra) {
		for m := d.Object(&Shape{Names: []string{"id", "mass"}}); m.Next(); {
			m.Keep(&extra)
		}
		return extra
	}
	for text, want := range map[string]string{
		`{"a":[1e308,1e-999,"1e999"]}`: "<nil>",
		`{"a":{"b":[-1e999]}}`:         "/a/b/0: found -1e999; expected a number between",
		`5`:                            `expected an object, whose fields are "id", "mass"`,
	} {
		if _, err := read(text, keepAll); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
