package wire

import (
	"strconv"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// AppendHead starts a reply, up to the comma after its id.
func AppendHead(buf []byte, id jsonrpc.ID) []byte {
	buf = append(buf, `{"jsonrpc":"2.0","id":`...)
	switch id := id.Raw().(type) {
	case int64:
		buf = strconv.AppendInt(buf, id, 10)
	case string:
		buf = AppendString(buf, []byte(id))
	default:
		buf = append(buf, "null"...)
	}
	return append(buf, ',')
}

// AppendError appends a whole error reply.
func AppendError(buf []byte, id jsonrpc.ID, err *jsonrpc.Error) []byte {
	buf = append(AppendHead(buf, id), `"error":{"code":`...)
	buf = strconv.AppendInt(buf, err.Code, 10)
	buf = AppendString(append(buf, `,"message":`...), []byte(err.Message))
	if len(err.Data) > 0 {
		buf = append(append(buf, `,"data":`...), err.Data...)
	}
	return append(buf, "}}"...)
}

// AppendString appends text as a JSON string. Bytes that are not UTF-8 become U+FFFD.
func AppendString(buf, text []byte) []byte {
	if !utf8.Valid(text) {
		text = []byte(string([]rune(string(text))))
	}
	const hex = "0123456789abcdef"
	buf = append(buf, '"')
	start := 0
	for i, c := range text {
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		buf = append(buf, text[start:i]...)
		start = i + 1
		switch c {
		case '"', '\\':
			buf = append(buf, '\\', c)
		case '\n':
			buf = append(buf, '\\', 'n')
		default:
			buf = append(buf, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	return append(append(buf, text[start:]...), '"')
}
