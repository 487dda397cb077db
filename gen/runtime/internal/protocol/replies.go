package protocol

import (
	"encoding/json"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// WithCode is for clients: it lets [errors.Is] find the code in a server's error reply.
func WithCode(err error) error {
	refused, ok := errors.AsType[*jsonrpc.Error](err)
	if !ok {
		return err
	}
	var failure engine.Failure
	_ = json.Unmarshal(refused.Data, &failure) // another server's data may be anything
	if refused.Code == codeResourceNotFound {
		failure.Code = engine.NotFound
	}
	if failure.Code == "" {
		return err
	}
	return failure.Code.Wrap(err)
}
