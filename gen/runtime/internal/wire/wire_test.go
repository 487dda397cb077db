package wire

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// FuzzParse holds the scanner against encoding/json.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a","arguments":{"b":[1.5e+3,-0,true,null,"\u00e9\n"]}}}`,
		` { "params" : [ ] , "\u0069d" : "x\"" , "method" : "m" , "jsonrpc" : "2.0" } `, `{"jsonrpc":"2.0","id":1,"result":{}}`,
		`{"a":01}`, `{"a":1.}`, `{"a":"\x"}`, `{"a":"\u12"}`, `{"a":tru}`, `{"a":1,}`, `[1,]`, `{"a"}`, "\"\x01\"", "{}\x00", `-`, ``,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		message, err := Parse(data)
		if err != nil {
			if reply := AppendError(nil, message.ID, err); !json.Valid(reply) {
				t.Fatalf("the reply is not JSON: %q", reply)
			}
			if strings.Contains(err.Message, "limit") {
				return
			}
		}
		if valid := err == nil || err.Code != jsonrpc.CodeParseError; valid != (json.Valid(data) && utf8.Valid(data)) {
			t.Fatalf("got %v, but encoding/json disagrees", err)
		}
		var members, params map[string]json.RawMessage
		if err != nil || json.Unmarshal(data, &members) != nil {
			return
		}
		_ = json.Unmarshal(members["params"], &params)
		if !bytes.Equal(message.Params, members["params"]) || !bytes.Equal(message.Arguments, params["arguments"]) {
			t.Errorf("got params %s and arguments %s", message.Params, message.Arguments)
		}
	})
}

func FuzzAppendString(f *testing.F) {
	f.Add([]byte("a\"\\\n\r\x00\x7f é \xff\xfe"))
	f.Fuzz(func(t *testing.T, text []byte) {
		var got string
		if err := json.Unmarshal(AppendString(nil, text), &got); err != nil || got != string([]rune(string(text))) {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestArgumentsGetAll128Levels(t *testing.T) {
	for levels, ok := range map[int]bool{128: true, 129: false} {
		arguments := strings.Repeat(`{"a":`, levels) + "1" + strings.Repeat("}", levels)
		message, err := Parse([]byte(`{"jsonrpc":"2.0","method":"m","params":{"arguments":` + arguments + `},"id":5}`))
		if (err == nil) != ok || message.ID.Raw() != int64(5) {
			t.Errorf("%d levels: id %v, error %v", levels, message.ID.Raw(), err)
		}
	}
}

func TestSplitBoundsABatch(t *testing.T) {
	for size, ok := range map[int]bool{0: false, 1: true, 1000: true, 1001: false} {
		messages, err := Split([]byte("[" + strings.TrimSuffix(strings.Repeat("{},", size), ",") + "]"))
		if (err == nil) != ok || ok && len(messages) != size {
			t.Errorf("%d messages: got %d, %v", size, len(messages), err)
		}
	}
}
