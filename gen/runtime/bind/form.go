package bind

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
)

// Ask has the user fill in a form. An answer holds only for the message that it was given to.
func Ask[V any](ctx context.Context, name, message, schema string, decode func(*codec.Decoder, *V)) (values V, accepted bool, err error) {
	key := fmt.Sprintf("%s-%.8x", name, sha256.Sum256([]byte(message)))
	answers, err := runtime.Ask(ctx, runtime.Form{Key: key, Message: message, Schema: json.RawMessage(schema)})
	if err != nil || !answers[0].Accepted {
		return values, false, err
	}
	answer := []byte(answers[0].Values)
	if len(answer) == 0 || string(answer) == "null" {
		answer = []byte("{}")
	}
	if _, err := codec.Unmarshal(answer, &values, decode, asText); err != nil {
		return values, false, fmt.Errorf("the user's answer to the form %s is not valid, so call again to ask again:\n%w", name, err)
	}
	return values, true, nil
}
