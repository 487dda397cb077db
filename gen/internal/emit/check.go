package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/tenon/tenon/gen/internal/schema"
)

// check names a function that consumes one value and checks it against a
// schema, keeping nothing. It serves the keywords and values that no Go type expresses.
func (w *writer) check(s *schema.Schema) *jen.Statement { return goCode(w.checkName(s)) }

func (w *writer) checkName(s *schema.Schema) string {
	s = s.Flat().Identity
	if !s.Asserts() {
		s = nil
	}
	if w.checks[s] == "" {
		body := code{call("d.Skip")}
		if s == nil {
			w.checks[s] = w.private("checkNothing")
		} else {
			w.checks[s] = w.private("check" + s.Name)
			body = w.checkBody(s)
		}
		w.helpers = append(w.helpers, jen.Func().Id(w.checks[s]).Params(decoderParam()).Block(body...))
	}
	return w.checks[s]
}

func (w *writer) branch(s *schema.Schema) *jen.Statement {
	name := w.checkName(s)
	return codec("Branch").Values(keyed("ID", str(w.pkg.Name+"."+name)), keyed("Want", str(s.Distinguish())), keyed("Check", goCode(name)))
}

func (w *writer) checkBody(s *schema.Schema) code {
	if s.Kinds() == 0 {
		return code{call("d.Forbid")}
	}
	if s.NeedsLibrary() {
		name := w.private("schemaOf" + s.Name)
		w.helpers = append(w.helpers, jen.Var().Id(name).Op("=").Qual(dynamicPath, "Schema").Add(rows(keyed("Source", str(s.Exact().JSON())), keyed("Formats", jen.True()))))
		var read jen.Code = call("d.Skip")
		if s.HoldsSecret() {
			read = w.run(s.Without("unevaluatedProperties", "unevaluatedItems", "$ref")) // only compiled checks find secrets
		}
		return code{goCode("mark := d.Mark()"), read, call("d.Delegate", goCode("mark, "+name+".Validate"))}
	}
	var cases code
	for _, kind := range jsonKinds {
		if s.Kinds()&kind.kinds == 0 {
			continue
		}
		if read := w.checkKind(s, kind.kinds); read != nil {
			cases = append(cases, jen.Case(codec(kind.name)).Block(read...))
		}
	}
	body := code{call("d.Skip")}
	if len(cases) > 0 || s.Kinds() != schema.Any {
		cases = append(cases, jen.Case(jen.Lit(0)).Block(jen.Return()), jen.Default().Block(body...))
		body = code{jen.Switch(call("d.Expect", kindSet(s.Kinds()), str(s.Describe()))).Block(cases...)}
	}
	if whole := w.checkWhole(s); len(whole) > 0 {
		return slices.Concat(code{goCode("mark := d.Mark()")}, body, whole)
	}
	return body
}

// checkKind reads a value of one kind. It is nil if the schema says nothing of that kind.
func (w *writer) checkKind(s *schema.Schema, kind schema.Kinds) code {
	switch kind {
	case schema.String:
		if rules := w.stringRules("d", s, "s"); len(rules) > 0 {
			return append(code{goCode("s := d.String()")}, rules...)
		}
	case schema.Number:
		if rules := exactNumberRules(s); len(rules) > 0 {
			return append(code{call("d.Number")}, rules...)
		}
	case schema.Array:
		if s.Has("items", "prefixItems", "minItems", "maxItems") {
			return code{eachItem(s, 0, w.checkItem(s))}
		}
	case schema.Object:
		if s.Has("properties", "patternProperties", "additionalProperties", "propertyNames", "required", "minProperties", "maxProperties") {
			return code{w.eachMember(s, shapeNames(s), 0, w.checkMember(s))}
		}
	}
	return nil
}

// run checks the next value against a schema, which may be nil.
func (w *writer) run(s *schema.Schema) jen.Code {
	if s == nil || !s.Flat().Asserts() {
		return call("d.Skip")
	}
	return w.check(s).Call(goCode("d"))
}

func (w *writer) checkItem(s *schema.Schema) code {
	rest := w.run(s.Get("items").Sub)
	var cases code
	for i, item := range s.Get("prefixItems").List {
		cases = append(cases, jen.Case(jen.Lit(i)).Block(w.run(item)))
	}
	if len(cases) == 0 {
		return code{rest}
	}
	return code{jen.Switch(goCode("items.Index")).Block(append(cases, jen.Default().Block(rest))...)}
}

func (w *writer) checkMember(s *schema.Schema) code {
	names, additional, patterns := shapeNames(s), s.Get("additionalProperties").Sub, s.Get("patternProperties").Named
	tracked := len(patterns) > 0 && additional != nil
	var other code
	switch {
	case tracked:
		other = code{goCode("additional = true"), call("d.Skip")}
	case s.Closed():
		other = code{call("m.Unknown")}
	default:
		other = append(hiding(additional), w.run(additional))
	}
	var cases code
	for i, name := range names {
		guard, read := call("m.Field", jen.Lit(i)), other
		if property := s.Property(name); property != nil {
			if read = (code{w.run(property)}); len(patterns) == 0 {
				guard = fieldGuard(s, names, name)
			}
		}
		cases = append(cases, memberCase(s, name, guard, read))
	}
	if len(patterns) == 0 {
		return byKey(cases, other)
	}
	body := code{goCode("key, value := string(m.Key), d.Mark()")}
	var claim, last code
	if tracked {
		body, claim = append(body, goCode("additional := false")), code{goCode("additional = false")}
		last = code{jen.If(goCode("additional")).Block(call("d.Also", goCode("value"), w.check(additional)))}
	}
	body = append(body, byKey(cases, other)...)
	for _, pattern := range patterns {
		body = append(body, jen.If(goCode(w.pattern(pattern.Name, s.Name+"Key")+".Matches(key)")).Block(
			slices.Concat(claim, code{call("d.Also", goCode("value"), w.check(pattern.Schema))})...))
	}
	return append(body, last...)
}

// checkWhole applies the keywords that need the whole value, at mark.
func (w *writer) checkWhole(s *schema.Schema) code {
	var rules code
	mark := goCode("mark")
	also := func(sub *schema.Schema) code {
		if sub == nil {
			return nil
		}
		return code{call("d.Also", mark, w.check(sub))}
	}
	if values, listed := s.Values(); listed {
		arguments := code{mark}
		for _, value := range values {
			arguments = append(arguments, str(value.JSON()))
		}
		rules = append(rules, call("d.Among", arguments...))
	}
	for _, keyword := range s.Keywords {
		first := len(rules)
		switch keyword.Name {
		case "uniqueItems":
			if keyword.Value.True() {
				rules = append(rules, call("d.Unique", mark))
			}
		case "contains":
			rules = append(rules, call("d.Contains", mark, jen.Lit(s.Count("minContains", 1)), jen.Lit(s.Count("maxContains", -1)), w.branch(keyword.Sub)))
		case "dependentRequired":
			for _, member := range keyword.Value.Members {
				rules = append(rules, call("d.Depends", slices.Concat(code{mark, str(member.Key)}, strs(member.Value.Strings()))...))
			}
		case "dependentSchemas":
			for _, named := range keyword.Named {
				rules = append(rules, jen.If(call("d.Has", mark, str(named.Name))).Block(also(named.Schema)...))
			}
		case "allOf":
			for _, part := range keyword.List {
				rules = append(rules, also(part)...)
			}
		case "anyOf", "oneOf":
			arguments := code{mark, jen.Lit(keyword.Name == "oneOf")}
			for _, branch := range keyword.List {
				arguments = append(arguments, w.branch(branch))
			}
			rules = append(rules, goCode("d.Alternatives").Add(argumentRows(arguments...)))
		case "not":
			rules = append(rules, call("d.Not", mark, w.branch(keyword.Sub)))
		case "if":
			conditional := jen.If(call("d.Passes", mark, w.branch(keyword.Sub))).Block(also(s.Get("then").Sub)...)
			if s.Has("else") {
				conditional.Else().Block(also(s.Get("else").Sub)...)
			}
			rules = append(rules, conditional)
		}
		if len(rules) > first && excusesResults(s, keyword) {
			rules = append(rules[:first:first], jen.If(goCode("!d.InResult()")).Block(rules[first:]...))
		}
	}
	return rules
}

// excusesResults reports whether results are spared a rule. One that has secrets of its own must run, to find them.
func excusesResults(s *schema.Schema, rule schema.Keyword) bool {
	below := rule.Subschemas()
	if rule.Name == "if" {
		below = slices.Concat(below, s.Get("then").Subschemas(), s.Get("else").Subschemas())
	}
	return rule.OfRequests && !slices.ContainsFunc(below, (*schema.Schema).HoldsSecret)
}
