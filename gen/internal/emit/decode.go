package emit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/schema"
)

func (w *writer) declareDecoder(f *jen.File, t *ir.Type) {
	var body code
	switch {
	case t.Family != nil:
		w.declareFamilyParser(f, t)
		return
	case t.Kind == ir.Enum:
		body = code{goCode("*v =").Add(codec("Enum")).Call(goCode("d, " + t.Name + "Values"))}
	case t.Kind == ir.Struct:
		body = w.decodeStruct(t)
	case t.Tag != "":
		body = w.decodeTagged(t)
	default:
		body = w.decodeUntagged(t)
	}
	declare(f, fmt.Sprintf("Decode%s reads and validates one [%[1]s].", t.Name),
		jen.Func().Id("Decode"+t.Name).Params(decoderParam(), goCode("v *"+t.Name)).Block(w.withRest(t, body, 0)...))
}

// decoder names the function that decodes a type, declaring one if the type has no name.
func (w *writer) decoder(t *ir.Type) *jen.Statement {
	if t.Named() {
		return w.qualified(t, "Decode"+t.Name)
	}
	if w.decoders[t] == "" {
		w.decoders[t] = w.private("decode" + t.Schema.Name)
		declaration := jen.Func().Id(w.decoders[t]).Params(decoderParam(), goCode("v *").Add(w.goType(t))).Block(w.decode(t, "*v", 0)...)
		w.helpers = append(w.helpers, declaration)
	}
	return goCode(w.decoders[t])
}

// withRest follows the reading of a value by the checks that its type does not make.
func (w *writer) withRest(t *ir.Type, read code, depth int) code {
	if t.Rest == nil {
		return read
	}
	mark := nested("mark", depth)
	return slices.Concat(code{goCode(mark + " := d.Mark()")}, read, code{call("d.Also", goCode(mark), w.check(t.Rest))})
}

var scalarMethods = map[ir.Kind]string{ir.String: "String", ir.Bool: "Bool", ir.Int: "Int", ir.Uint: "Uint", ir.Float: "Float", ir.Number: "Number"}

// decode reads a value into target, which holds its zero value.
func (w *writer) decode(t *ir.Type, target string, depth int) code {
	var read code
	switch {
	case t.Named():
		return code{w.decoder(t).Call(goCode("d"), addressOf(target))}
	case t.Kind == ir.Raw && (t.Schema == nil || !t.Schema.Asserts()):
		return code{goCode(target + " = d.Raw(nil)")}
	case t.Kind == ir.Raw:
		return code{goCode(target + " =").Add(call("d.Raw", w.check(t.Schema)))}
	case t.Kind == ir.Custom:
		return code{codec("Convert").Call(goCode("d"), addressOf(target), w.check(t.Schema), codec("Read"+t.Conversion()))}
	case t.Scalar():
		read = append(code{goCode(target + " = d." + scalarMethods[t.Kind] + "()")}, w.scalarRules(t, target)...)
	case t.Kind == ir.Nullable:
		value := w.decodePointer(t.Elem, target, depth+1)
		if t.Elem.Kind == ir.Union {
			value = w.decode(t.Elem, target, depth+1)
		}
		read = append(w.reinterpret(t.Schema), jen.If(call("d.NotNull", kindSet(t.Elem.Schema.Kinds()), str(t.Schema.Describe()))).Block(value...))
	case t.Kind == ir.Array:
		item := nested("item", depth)
		read = code{
			goCode(target + " =").Add(w.goType(t)).Values(),
			eachItem(t.Schema, depth, append(code{goCode(item+" :=").Add(codec("Grow")).Call(goCode("&"+nested("items", depth)), addressOf(target))}, w.decode(t.Elem, "*"+item, depth+1)...)),
		}
	case t.Kind == ir.Map:
		read = code{w.newMap(t.Elem, target), w.eachMember(t.Schema, nil, depth, w.decodeEntry(t.Elem, target, depth))}
	}
	return w.withRest(t, read, depth)
}

// decodePointer reads a value into a new variable, and points target at it.
func (w *writer) decodePointer(t *ir.Type, target string, depth int) code {
	if t.Scalar() {
		return w.withRest(t, append(code{goCode(target + " = new(d." + scalarMethods[t.Kind] + "())")}, w.scalarRules(t, "*"+target)...), depth)
	}
	return append(code{goCode(target + " =").Add(codec("New")).Types(w.goType(t)).Call(goCode("d"))}, w.decode(t, "*"+target, depth)...)
}

func (w *writer) newMap(elem *ir.Type, target string) jen.Code {
	return goCode(target + " =").Add(codec("NewMap")).Types(w.goType(elem)).Call(goCode("d"))
}

// decodeEntry reads the current member into a map.
func (w *writer) decodeEntry(t *ir.Type, target string, depth int) code {
	m, key, value := nested("m", depth), nested("key", depth), nested("value", depth)
	entry := operand(target) + "[" + key + "]"
	return slices.Concat(hiding(t.Schema), code{
		goCode(key + " := string(" + m + ".Key)"),
		jen.If(goCode("_, repeated := "+entry+"; repeated")).Block(call(m+".Repeated"), jen.Continue()),
		jen.Var().Id(value).Add(w.goType(t)),
	}, w.decode(t, value, depth+1), code{codec("Put").Call(goCode("d, " + target + ", " + key + ", " + value))})
}

func (w *writer) decodeStruct(t *ir.Type) code {
	names := shapeNames(t.Schema)
	var cases code
	for _, field := range t.Fields {
		target := "v." + field.GoName
		var read code
		switch {
		case field.Const != nil:
			read = code{call("d.Const", str(field.Const.JSON()))}
		case field.Pointer():
			read = w.decodePointer(field.Type, target, 1)
		case isOpt(field):
			read = append(code{goCode(target + ".Set = true")}, w.decode(field.Type, target+".Value", 1)...)
		default:
			read = w.decode(field.Type, target, 1)
		}
		cases = append(cases, memberCase(t.Schema, field.Name, fieldGuard(t.Schema, names, field.Name), read))
	}
	other := code{call("m.Unknown")}
	if extra := "v." + t.Extra; t.Elem != nil {
		create := jen.If(goCode(extra + " == nil")).Block(w.newMap(t.Elem, extra))
		other = append(code{jen.If(call("m.NearMiss")).Block(jen.Continue()), create}, w.decodeEntry(t.Elem, extra, 0)...)
	} else if t.Extra != "" {
		other = code{call("m.Keep", addressOf(extra))}
	}
	return code{w.eachMember(t.Schema, names, 0, byKey(cases, other))}
}

// decodeVariant reads one variant into *v.
func (w *writer) decodeVariant(v *ir.Variant) code {
	if v.Pointer() {
		return code{goCode("x :=").Add(codec("New")).Types(goCode(v.GoName)).Call(goCode("d")), w.decoder(v.Type).Call(goCode("d, x")), goCode("*v = x")}
	}
	member := map[ir.Form]string{ir.Itself: "x", ir.Defined: v.GoName + "(x)", ir.Wrapped: v.GoName + "{Value: x}"}[v.Form]
	return slices.Concat(code{jen.Var().Id("x").Add(w.goType(v.Type))}, w.decode(v.Type, "x", 1), code{goCode("*v = " + member)})
}

func (w *writer) decodeTagged(t *ir.Type) code {
	var tags, cases code
	for i, v := range t.Variants {
		tags, cases = append(tags, str(v.Tag)), append(cases, jen.Case(jen.Lit(i)).Block(w.decodeVariant(v)...))
	}
	name := w.private("tagsOf" + t.Name)
	w.helpers = append(w.helpers, jen.Var().Id(name).Op("=").Index().String().Add(rows(tags...)))
	return code{jen.Switch(call("d.Tag", str(t.Tag), goCode(name))).Block(cases...)}
}

// decodeUntagged goes by the value's JSON type, and tries variants only where several have that type.
func (w *writer) decodeUntagged(t *ir.Type) code {
	var cases code
	for _, kind := range jsonKinds {
		candidates := slices.DeleteFunc(slices.Clone(t.Variants), func(v *ir.Variant) bool { return v.Schema.Kinds()&kind.kinds == 0 })
		if len(candidates) == 1 {
			cases = append(cases, jen.Case(codec(kind.name)).Block(w.decodeVariant(candidates[0])...))
		} else if len(candidates) > 1 {
			arguments := code{jen.Lit(t.Exclusive)}
			var chosen code
			for i, v := range candidates {
				arguments, chosen = append(arguments, w.branch(v.Schema)), append(chosen, jen.Case(jen.Lit(i)).Block(w.decodeVariant(v)...))
			}
			cases = append(cases, jen.Case(codec(kind.name)).Block(jen.Switch(goCode("d.Choose").Add(argumentRows(arguments...))).Block(chosen...)))
		}
	}
	var kinds schema.Kinds
	for _, v := range t.Variants {
		kinds |= v.Schema.Kinds()
	}
	return append(w.reinterpret(t.Schema), jen.Switch(call("d.Expect", kindSet(kinds), str(t.Schema.Describe()))).Block(cases...))
}

// reinterpret repairs a string such as "5", where the schema takes some strings but not that one, and other values too.
func (w *writer) reinterpret(s *schema.Schema) code {
	kinds := s.Kinds()
	if kinds&schema.String == 0 || kinds == schema.String || takesEveryString(s) {
		return nil
	}
	return code{call("d.Reinterpret", kindSet(kinds&^schema.String), w.branch(s))}
}

func takesEveryString(s *schema.Schema) bool {
	s = s.Flat()
	if s.Kinds()&schema.String == 0 || s.Only(schema.String).Without("type", "anyOf", "oneOf").Asserts() {
		return false
	}
	branches := slices.Concat(s.Get("anyOf").List, s.Get("oneOf").List)
	return len(branches) == 0 || slices.ContainsFunc(branches, takesEveryString)
}

func (w *writer) declareFamilyParser(f *jen.File, t *ir.Type) {
	var cases code
	for i, v := range t.Variants {
		cases = append(cases, jen.Case(goCode(t.Family.Constants[i].GoName)).Block(w.decodeVariant(v)...))
	}
	cases = append(cases, jen.Default().Block(goCode("d.Skip()"), call("d.Refuse", str("the configuration of a known "+cmp.Or(t.Family.Schema.Text("title"), t.Family.Name)))))
	declare(f, fmt.Sprintf("Parse%s reads and validates the configuration of the named member. The warnings and the error are those of [codec.Unmarshal].", t.Name),
		jen.Func().Id("Parse"+t.Name).Params(goCode("name "+t.Family.Name), goCode("data []byte"), goCode("opts").Add(codec("Options"))).
			Params(goCode("config "+t.Name+", warnings []string, err error")).Block(
			goCode("decode :=").Func().Params(decoderParam(), goCode("v *"+t.Name)).Block(jen.Switch(goCode("name")).Block(cases...)),
			goCode("warnings, err =").Add(codec("Unmarshal")).Call(goCode("data, &config, decode, opts")),
			jen.Return(goCode("config, warnings, err")),
		))
}
