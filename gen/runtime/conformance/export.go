package conformance

import (
	"encoding/json"
	"math/rand/v2"
)

// Sample returns a value, the same for the same seed, that most likely fits a self-contained schema.
func Sample(schema string, seed uint64) json.RawMessage {
	s := newSampler(schema, rand.New(rand.NewPCG(seed, 1)))
	value, _ := json.Marshal(s.sample(s.root, 0)) // it is made of what JSON holds
	return value
}
