package emit

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/tenon/tenon/gen/internal/ir"
)

func (w *writer) declareEncoder(f *jen.File, t *ir.Type) {
	body := code{goCode("e.String(string(*v))")}
	switch t.Kind {
	case ir.Struct:
		body = w.encodeStruct(t)
	case ir.Union:
		body = w.encodeUnion(t)
	}
	declare(f, fmt.Sprintf("Encode%s writes one [%[1]s].", t.Name), jen.Func().Id("Encode"+t.Name).Params(encoderParam(), goCode("v *"+t.Name)).Block(body...))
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

// encode writes value, which is addressable.
func (w *writer) encode(t *ir.Type, value string, depth int) code {
	switch t.Kind {
	case ir.Enum, ir.Struct, ir.Union:
		return code{w.encoder(t).Call(goCode("e"), addressOf(value))}
	case ir.Raw:
		return code{call("e.Raw", goCode(value))}
	case ir.Nullable:
		present := "*" + value
		if t.Elem.Kind == ir.Union {
			present = value
		}
		return code{jen.If(goCode(value + " == nil")).Block(writeText("null")).Else().Block(w.encode(t.Elem, present, depth)...)}
	case ir.Array:
		i := nested("i", depth)
		return code{
			writeText("["),
			jen.For(goCode(i + " := range " + value)).Block(append(code{call("e.Item")}, w.encode(t.Elem, operand(value)+"["+i+"]", depth+1)...)...),
			writeText("]"),
		}
	case ir.Map:
		return code{writeText("{"), w.encodeEntries(t.Elem, value, depth), writeText("}")}
	}
	return code{call("e."+scalarMethods[t.Kind], goCode(value))}
}

func writeText(text string) jen.Code { return call("e.Literal", str(text)) }

func (w *writer) encodeEntries(t *ir.Type, entries string, depth int) jen.Code {
	key, value := nested("key", depth), nested("value", depth)
	return jen.For(goCode("_, " + key + " := range").Add(codec("Keys")).Call(goCode(entries))).Block(
		append(code{goCode(value + " := " + operand(entries) + "[" + key + "]"), call("e.Key", goCode(key))}, w.encode(t, value, depth+1)...)...)
}

func (w *writer) encodeStruct(t *ir.Type) code {
	body := code{writeText("{")}
	for _, field := range t.Fields {
		key, value := code{call("e.Key", str(field.Name))}, "v."+field.GoName
		present := value + " != nil"
		switch {
		case field.Const != nil:
			body = append(body, key[0], writeText(field.Const.JSON()))
			continue
		case field.Required:
			body = slices.Concat(body, key, w.encode(field.Type, value, 0))
			continue
		case field.Pointer():
			value = "*" + value
		case isOpt(field):
			present, value = value+".Set", value+".Value"
		}
		body = append(body, jen.If(goCode(present)).Block(append(key, w.encode(field.Type, value, 0)...)...))
	}
	if t.Elem != nil {
		body = append(body, w.encodeEntries(t.Elem, "v."+t.Extra, 0))
	} else if t.Extra != "" {
		body = append(body, call("e.Extra", goCode("v."+t.Extra)))
	}
	return append(body, writeText("}"))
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
