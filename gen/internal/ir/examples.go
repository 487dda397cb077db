package ir

import (
	"sync"

	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/dynamic"
)

// Faults returns the ways in which a value breaks a schema.
func Faults(s *schema.Schema, value *tree.Node) []codec.Fault {
	return validator(s.Exact()).Validate([]byte(value.JSON()))
}

func validator(exact *tree.Node) *dynamic.Schema {
	return &dynamic.Schema{Source: exact.JSON(), Formats: true}
}

// exampleSet is values that a schema must allow.
type exampleSet struct {
	schema *schema.Schema
	values []*tree.Node
	// results lack what is writeOnly.
	results bool
}

func (set exampleSet) exact() *tree.Node {
	if set.results {
		return set.schema.ExactResult()
	}
	return set.schema.Exact()
}

// checkExamples holds every example against its schema. Compiling the schemas
// is most of the time that loading takes, so it runs on all cores.
func (b *builder) checkExamples() {
	for _, s := range b.resolver.All {
		b.examples = append(b.examples, exampleSet{schema: s, values: s.Value("examples").Elements()})
	}
	var mu sync.Mutex
	var wg sync.WaitGroup
	for _, set := range b.examples {
		if len(set.values) == 0 {
			continue
		}
		check := validator(set.exact()) // flattening is not safe to run side by side
		wg.Go(func() {
			for _, value := range set.values {
				for _, fault := range check.Validate([]byte(value.JSON())) {
					at, _, _ := value.Follow(fault.Pointer)
					mu.Lock()
					b.findings.Add(at.Pos, "invalid-example", "the example breaks its schema: %s", fault)
					mu.Unlock()
				}
			}
		})
	}
	wg.Wait()
}
