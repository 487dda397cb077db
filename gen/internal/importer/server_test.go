package importer

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestAServersListIsBounded(t *testing.T) {
	var endless strings.Builder
	for id := 1; id <= 1002; id++ {
		fmt.Fprintf(&endless, `{"id":%d,"result":{"tools":[],"nextCursor":"more"}}`+"\n", id)
	}
	for want, output := range map[string]string{
		"more than 1000 pages":         endless.String(),
		"limit of 64 MiB":              strings.Repeat("x", 64<<20+1),
		"without answering initialize": "Listening on stdio\n",
	} {
		if _, err := connect("server", io.Discard, strings.NewReader(output)).list(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
