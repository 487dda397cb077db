package wire

import (
	"bytes"
	"encoding/json"

	"github.com/tenon/tenon/gen/runtime/codec"
)

// Unquote returns the text of a valid JSON value if it is a string, and nil
// otherwise. The result may share memory with value.
func Unquote(value []byte) []byte {
	if len(value) < 2 || value[0] != '"' {
		return nil
	}
	if bytes.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1]
	}
	var text string
	if json.Unmarshal(value, &text) != nil {
		return nil
	}
	return []byte(text)
}

// Members calls each for every member of a JSON value, and reports whether it is a valid object.
func Members(object []byte, each func(key, value []byte)) bool {
	if !startsWith(object, '{') {
		return false
	}
	return codec.Scan(object, envelopeLevels, func(s *codec.Scanner) {
		s.Members(func(key []byte) { each(key, s.Value()) })
	}) == nil
}

// Member returns the value of an object's member, or nil.
func Member(object []byte, name string) (found []byte) {
	Members(object, func(key, value []byte) {
		if string(key) == name {
			found = value
		}
	})
	return found
}

func startsWith(data []byte, c byte) bool {
	data = bytes.TrimLeft(data, " \t\r\n")
	return len(data) > 0 && data[0] == c
}
