package stdio

import (
	"errors"
	"log/slog"
	"strconv"
	"testing"
	"testing/synctest"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

func TestBoundsOnOpenCalls(t *testing.T) {
	for name, test := range map[string]struct {
		call              func(i int) call
		running, admitted int
	}{
		"writes":       {func(int) call { return call{turn: turn{state: "a"}} }, 1, 1 + 1024},
		"reads":        {func(int) call { return call{turn: turn{state: "a", shared: true}} }, 128, 128 + 1024},
		"no state":     {func(int) call { return call{} }, 128, 128 + 1024},
		"many states":  {func(i int) call { return call{turn: turn{state: strconv.Itoa(i)}} }, 2048, 2048},
		"big messages": {func(int) call { return call{size: 32 << 20} }, 4, 4},
	} {
		synctest.Test(t, func(t *testing.T) {
			table := newCalls(slog.New(slog.DiscardHandler))
			var open []*call
			var err error
			for i := 0; err == nil; i++ {
				c := test.call(i)
				c.id, _ = jsonrpc.MakeID(float64(i))
				c.ordered = true
				if err = table.admit(&c, func() {}); err == nil {
					open = append(open, &c)
				}
			}
			if running := len(open) - table.order.waiting; !errors.Is(err, errFull) || running != test.running || len(open) != test.admitted {
				t.Errorf("%s: %d running of %d admitted, then %v", name, running, len(open), err)
			}
			for _, c := range open {
				table.retire(c)
				table.release(c)
			}
			if len(table.order.states)+table.order.waiting+table.bytes+table.finite != 0 || table.stuck {
				t.Errorf("%s: something is left: %+v", name, table)
			}
		})
	}
}
