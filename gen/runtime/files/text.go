package files

import (
	"fmt"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// Text turns a file's bytes into text. The encoding is a name that browsers
// know, such as "windows-1251"; a byte-order mark overrides it. Without either,
// what is not UTF-8 is read as windows-1252, and readAs says so: tell the caller.
func Text(data []byte, encoding string) (text, readAs string, err error) {
	label := encoding
	if label == "" && utf8.Valid(data) { // the library would judge by the first kilobyte alone
		label = "utf-8"
	} else if label == "" {
		label = "windows-1252"
	}
	decoder, name, known := charset.DetermineEncoding(data, fmt.Sprintf("text/plain; charset=%q", label))
	if !known {
		return "", "", engine.InvalidArguments.Errorf(`unknown encoding %.40q; give one such as "utf-8", "windows-1251" or "shift_jis"`, encoding)
	}
	if encoding == "" && name == "windows-1252" {
		readAs = name
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(decoder.NewDecoder()), data)
	return string(decoded), readAs, err
}
