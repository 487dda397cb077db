package stdio

import (
	"bytes"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/tenon/tenon/gen/runtime/internal/protocol"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

// batch gathers the replies to one array of messages. A nil batch does nothing.
type batch struct {
	mu      sync.Mutex
	due     int
	replies [][]byte
	// room is how many more bytes the one line of replies may hold.
	room int
}

func (c *conn) handleBatch(line []byte) {
	messages, err := wire.Split(bytes.Clone(line))
	if params := c.pipe.Session.InitializeParams(); err == nil && (params == nil || params.ProtocolVersion > protocol.LastBatchVersion) {
		err = wire.InvalidRequest("a batch needs a session on protocol version %s or older; send each message on its own line", protocol.LastBatchVersion)
	}
	if err != nil {
		c.refuse(nil, jsonrpc.ID{}, err)
		return
	}
	gathered := &batch{due: 1, room: c.server.Engine.MaxResult}
	for _, message := range messages {
		if task := c.handle(message, gathered); task != nil {
			go func() {
				task()
				c.out.flush()
			}()
		}
	}
	gathered.done(c.out)
}

func (b *batch) expect() {
	if b != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.due++
	}
}

func (b *batch) add(id jsonrpc.ID, reply []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(reply) > b.room {
		reply = wire.AppendError(nil, id, wire.InvalidRequest("the request was run, but its reply would take the batch over --max-result; send smaller batches"))
	}
	b.room -= len(reply) + len(",")
	b.replies = append(b.replies, reply)
}

// done counts one reply in, and sends them all after the last.
func (b *batch) done(out *writer) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.due--; b.due == 0 && len(b.replies) > 0 {
		out.add(func(buf []byte) []byte {
			return append(append(append(buf, '['), bytes.Join(b.replies, []byte(","))...), ']')
		})
	}
}
