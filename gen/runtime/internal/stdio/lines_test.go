package stdio

import (
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// FuzzLines holds the reader against a plain split, however the input arrives.
func FuzzLines(f *testing.F) {
	f.Add("one\r\n\ntoo long for it\nlast", uint8(4), true)
	f.Add("1234\r\n12345\n12345678", uint8(4), false)
	f.Add(strings.Repeat("a", 3*readSize)+"\nb\n", uint8(200), false)
	f.Fuzz(func(t *testing.T, input string, limit uint8, byteByByte bool) {
		const tooLong = "\n"
		var got, want []string
		for line := range strings.Lines(input) {
			if line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"); len(line) > int(limit) {
				line = tooLong
			}
			want = append(want, line)
		}
		reader := lineReader{in: iotest.DataErrReader(strings.NewReader(input)), limit: int(limit)}
		if byteByByte {
			reader.in = iotest.OneByteReader(reader.in)
		}
		for {
			line, skipped, err := reader.next()
			if err != nil {
				break
			}
			if skipped != nil {
				line = []byte(tooLong)
			}
			if got = append(got, string(line)); len(got) == 2 {
				reader.detach()
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
