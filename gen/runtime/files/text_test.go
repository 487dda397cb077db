package files_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime/files"
)

func TestText(t *testing.T) {
	long := strings.Repeat("a", 2000)
	for _, c := range []struct{ data, encoding, text, readAs string }{
		{"", "", "", ""},
		{long + "é", "", long + "é", ""},
		{"\xef\xbb\xbfé", "", "é", ""},
		{"\xff\xfe\xe9\x00", "", "é", ""},
		{"\xfe\xff\x00\xe9", "windows-1251", "é", ""},
		{"\xe9\x00", "UTF-16LE", "é", ""},
		{long + "\x80", "", long + "€", "windows-1252"},
		{"\x80", "cp1252", "€", ""},
		{`<meta charset="koi8-r">é`, "", `<meta charset="koi8-r">é`, ""},
	} {
		if text, readAs, err := files.Text([]byte(c.data), c.encoding); text != c.text || readAs != c.readAs || err != nil {
			t.Errorf("%.20q as %q: got %.20q, %q, %v", c.data, c.encoding, text, readAs, err)
		}
	}
	if _, _, err := files.Text([]byte("a"), "klingon"); err == nil || !strings.Contains(err.Error(), `unknown encoding "klingon"`) {
		t.Errorf("got %v", err)
	}
}

func ExampleText() {
	data := []byte("\xcf\xeb\xe0\xed")
	fmt.Println(files.Text(data, "windows-1251"))
	fmt.Println(files.Text(data, ""))
	// Output:
	// План  <nil>
	// Ïëàí windows-1252 <nil>
}
