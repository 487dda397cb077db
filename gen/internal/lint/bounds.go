package lint

import "github.com/tenon/tenon/gen/internal/schema"

var bounds = []struct {
	low, high string
	of        schema.Kinds
}{
	{"minimum", "maximum", schema.Number},
	{"exclusiveMinimum", "exclusiveMaximum", schema.Number},
	{"minLength", "maxLength", schema.String},
	{"minItems", "maxItems", schema.Array},
	{"minProperties", "maxProperties", schema.Object},
}

func checkBounds(at place, report report) {
	for _, bound := range bounds {
		for _, name := range []string{bound.low, bound.high} {
			if keyword := at.Get(name); at.Has(name) && !keyword.Implied && at.Declared()&bound.of == 0 {
				report(keyword.Pos, "%s does not apply to this type", name)
			}
		}
		low, high := at.Value(bound.low), at.Value(bound.high)
		if low != nil && high != nil && schema.Rat(low).Cmp(schema.Rat(high)) > 0 {
			report(low.Pos, "%s is above %s", bound.low, bound.high)
		}
	}
}
