package emit

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/schema"
)

func (w *writer) declareEncoder(f *jen.File, t *ir.Type) {
	var body code
	switch t.Kind {
	case ir.Enum:
		body = code{goCode("e.String(string(*v))")}
	case ir.Struct:
		body = w.encodeStruct(t)
	case ir.Union:
		body = w.encodeUnion(t)
	}
	declare(f, fmt.Sprintf("Encode%s writes one [%[1]s].", t.Name), jen.Func().Id("Encode"+t.Name).Params(encoderParam(), goCode("v *"+t.Name)).Block(w.tested(t, "*v", 0, body)...))
}

// encoder names the function that encodes a type, declaring one if the type has no name.
func (w *writer) encoder(t *ir.Type) *jen.Statement {
	if t.Named() {
		return w.qualified(t, "Encode"+t.Name)
	}
	if w.encoders[t] == "" {
		w.encoders[t] = w.private("encode" + t.Schema.Name)
		declaration := jen.Func().Id(w.encoders[t]).Params(encoderParam(), goCode("v *").Add(w.goType(t))).Block(w.encode(t, "*v", 0)...)
		w.helpers = append(w.helpers, declaration)
	}
	return goCode(w.encoders[t])
}

// encode writes value, which is addressable, and tests it against its schema.
func (w *writer) encode(t *ir.Type, value string, depth int) code {
	var write code
	switch t.Kind {
	case ir.Enum, ir.Struct, ir.Union:
		return code{w.encoder(t).Call(goCode("e"), addressOf(value))}
	case ir.Nullable:
		present := "*" + value
		if t.Elem.Kind == ir.Union {
			present = value
		}
		return code{jen.If(goCode(value + " == nil")).Block(writeText("null")).Else().Block(w.encode(t.Elem, present, depth)...)}
	case ir.Raw:
		write = code{call("e.Raw", goCode(value))}
	case ir.Custom:
		write = code{w.encodeCustom(t, value)}
	case ir.Array:
		i := nested("i", depth)
		write = code{
			writeText("["),
			jen.For(goCode(i + " := range " + value)).Block(append(code{call("e.Item")}, w.encode(t.Elem, operand(value)+"["+i+"]", depth+1)...)...),
			writeText("]"),
		}
	case ir.Map:
		write = code{writeText("{"), w.encodeEntries(t, value, depth), writeText("}")}
	default:
		write = code{call("e."+scalarMethods[t.Kind], goCode(value))}
	}
	return w.tested(t, value, depth, write)
}

func (w *writer) encodeCustom(t *ir.Type, value string) jen.Code {
	arguments := code{goCode("e"), addressOf(value)}
	if writesText(t) {
		write := codec("WriteText").Call(arguments...)
		if rules := w.stringRules("e", t.Schema, "value"); len(rules) > 0 {
			return jen.If(goCode("value :=").Add(write), goCode("e.Checking()")).Block(rules...)
		}
		return write
	}
	if t.Conversion() == "Any" {
		arguments = append(arguments, kindSet(t.Schema.Kinds()))
	}
	return codec("Write" + t.Conversion()).Call(arguments...)
}

// writesText reports whether an imported type is always a string on the wire.
func writesText(t *ir.Type) bool { return t.Conversion() == "Any" && t.Schema.Kinds() == schema.String }

func writeText(text string) jen.Code { return call("e.Literal", str(text)) }

// encodeEntries writes a map, or a struct's additional properties.
func (w *writer) encodeEntries(t *ir.Type, entries string, depth int) jen.Code {
	key, value := nested("key", depth), nested("value", depth)
	body := code{goCode(value + " := " + operand(entries) + "[" + key + "]"), call("e.Key", goCode(key))}
	if keys := t.Schema.Get("propertyNames").Sub; t.Kind == ir.Map && keys != nil && onlyStringRules(keys) {
		body = append(body, w.stringRules("e", keys.Flat(), key)...)
	}
	if len(t.Fields) > 0 {
		body = append(body, call("e.Unnamed", goCode(key), goCode(w.declaredNames(t))))
	}
	return jen.For(goCode("_, " + key + " := range").Add(codec("Keys")).Call(goCode(entries))).Block(append(body, w.encode(t.Elem, value, depth+1)...)...)
}

func (w *writer) declaredNames(t *ir.Type) string {
	return strings.TrimPrefix(w.shape(t.Schema, shapeNames(t.Schema)), "&") + ".Names"
}

func (w *writer) encodeStruct(t *ir.Type) code {
	body := code{writeText("{")}
	for _, field := range t.Fields {
		body = append(body, w.encodeField(field)...)
	}
	switch extra := "v." + t.Extra; {
	case t.Elem != nil:
		body = append(body, w.encodeEntries(t, extra, 0))
	case t.Extra != "" && len(t.Fields) > 0:
		body = append(body, call("e.Extra", goCode(extra), goCode(w.declaredNames(t)+"...")))
	case t.Extra != "":
		body = append(body, call("e.Extra", goCode(extra)))
	}
	return append(body, writeText("}"))
}

func (w *writer) encodeField(field *ir.Field) code {
	value := "v." + field.GoName
	var conditions []string
	switch {
	case field.Required:
	case isOpt(field):
		conditions, value = []string{value + ".Set"}, value+".Value"
	case field.Pointer():
		conditions, value = []string{value + " != nil"}, "*"+value
	default:
		conditions = []string{value + " != nil"}
	}
	if field.Schema.Secret() {
		conditions = append(conditions, fmt.Sprintf("e.Secret(%q, %t)", field.Name, field.Schema.WriteOnly()))
	}
	write := code{call("e.Key", str(field.Name))}
	if field.Const != nil {
		write = append(write, writeText(field.Const.JSON()))
	} else {
		write = append(write, w.encode(field.Type, value, 0)...)
	}
	if conditions == nil {
		return write
	}
	return code{jen.If(goCode(strings.Join(conditions, " && "))).Block(write...)}
}

func (w *writer) encodeUnion(t *ir.Type) code {
	var cases code
	for _, v := range t.Variants {
		var write code
		switch {
		case v.Pointer():
			write = w.encode(v.Type, "*x", 1)
		case v.Form == ir.Itself:
			write = w.encode(v.Type, "x", 1)
		case v.Form == ir.Wrapped:
			write = w.encode(v.Type, "x.Value", 1)
		default:
			write = append(code{goCode("value :=").Add(w.goType(v.Type)).Call(goCode("x"))}, w.encode(v.Type, "value", 1)...)
		}
		cases = append(cases, jen.Case(goCode(variantType(v))).Block(write...))
	}
	cases = append(cases, jen.Default().Block(call("e.Fail", str("no "+t.Name+" was given"))))
	return code{jen.Switch(goCode("x := (*v).(type)")).Block(cases...)}
}
