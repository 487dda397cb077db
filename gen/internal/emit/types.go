package emit

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/schema"
)

func (w *writer) declareType(f *jen.File, t *ir.Type) {
	switch t.Kind {
	case ir.Enum:
		w.declareEnum(f, t)
	case ir.Struct:
		w.declareStruct(f, t)
	case ir.Union:
		w.declareUnion(f, t)
	}
	if len(t.Examples()) == 0 {
		return
	}
	var examples code
	for _, example := range t.Examples() {
		examples = append(examples, codec("MustUnmarshal").Call(str(example.JSON()), w.decoder(t)))
	}
	declare(f, t.Name+"Examples returns the spec's examples.",
		jen.Func().Id(t.Name+"Examples").Params().Index().Id(t.Name).Block(jen.Return(jen.Index().Id(t.Name).Add(rows(examples...)))))
}

func typeComment(t *ir.Type) string {
	// With no extension, a spec generates the same code whether it is YAML or JSON.
	file := t.Schema.Pos.File
	return fmt.Sprintf("%s comes from %s.\n\n%s", t.Name, strings.TrimSuffix(file, path.Ext(file)), t.Schema.Text("description"))
}

func (w *writer) declareEnum(f *jen.File, t *ir.Type) {
	var constants, names code
	for _, c := range t.Constants {
		constants = append(constants, commented(c.Description, jen.Id(c.GoName).Id(t.Name).Op("=").Add(str(c.Value))))
		names = append(names, jen.Id(c.GoName))
	}
	declare(f, typeComment(t), jen.Type().Id(t.Name).String())
	declare(f, "The values of ["+t.Name+"].", jen.Const().Defs(constants...))
	declare(f, t.Name+"Values lists them in the spec's order.", jen.Var().Id(t.Name+"Values").Op("=").Index().Id(t.Name).Add(rows(names...)))
}

// deprecation is the paragraph that Go's tools look for in a doc comment.
func deprecation(deprecated bool, kind string) string {
	if !deprecated {
		return ""
	}
	return "\n\nDeprecated: the spec marks this " + kind + " as deprecated."
}

var taggable = regexp.MustCompile(`^[\w$.@][\w$.@-]*$`)

func (w *writer) declareStruct(f *jen.File, t *ir.Type) {
	var fields code
	for _, field := range t.Fields {
		if field.Const != nil {
			continue
		}
		declaration := jen.Id(field.GoName).Add(w.fieldType(field))
		tags := map[string]string{}
		maps.Copy(tags, field.Tags)
		if taggable.MatchString(field.Name) {
			if tags["json"] = field.Name; !field.Required {
				tags["json"] += ",omitzero"
			}
		}
		fields = append(fields, commented(field.Schema.Text("description")+deprecation(field.Deprecated(), "property"), declaration.Tag(tags)))
	}
	if t.Extra != "" {
		extra := codec("Extra")
		if t.Elem != nil {
			extra = jen.Map(jen.String()).Add(w.goType(t.Elem))
		}
		fields = append(fields, commented(t.Extra+" holds the properties that the schema does not name.", jen.Id(t.Extra).Add(extra).Tag(map[string]string{"json": "-"})))
	}
	declare(f, typeComment(t), jen.Type().Id(t.Name).Struct(fields...))
	declare(f, "MarshalJSON encodes the value in the spec's order.", jen.Func().Params(goCode("v "+t.Name)).Id("MarshalJSON() ([]byte, error)").Block(
		jen.Return(codec("Marshal").Call(goCode("&v"), w.encoder(t)))))
	declare(f, "UnmarshalJSON decodes and validates the value.", jen.Func().Params(goCode("v *"+t.Name)).Id("UnmarshalJSON(data []byte) error").Block(
		jen.Return(codec("UnmarshalExact").Call(goCode("data, v"), w.decoder(t)))))
	if t.Schema.HoldsSecret() && !slices.ContainsFunc(t.Fields, func(f *ir.Field) bool { return f.GoName == "LogValue" }) {
		declare(f, "LogValue keeps the value's secrets out of logs.", jen.Func().Params(goCode("v "+t.Name)).Id("LogValue()").Qual("log/slog", "Value").Block(
			jen.Return(jen.Qual("log/slog", "StringValue").Call(codec("Masked").Call(goCode("&v"), w.encoder(t))))))
	}
	for _, field := range t.Fields {
		if field.Default != nil {
			w.declareDefault(f, t, field)
		}
	}
}

func (w *writer) declareDefault(f *jen.File, t *ir.Type, field *ir.Field) {
	value := "v." + field.GoName
	absent := value + " == nil"
	if isOpt(field) {
		absent, value = "!"+value+".Set", value+".Value"
	} else if field.Pointer() {
		value = "*" + value
	}
	declare(f, fmt.Sprintf("%sOrDefault returns %[1]s, or %s if it is absent. The receiver may be nil.", field.GoName, field.Default.JSON()),
		jen.Func().Params(goCode("v *"+t.Name)).Id(field.GoName+"OrDefault").Params().Add(w.goType(field.Type)).Block(
			jen.If(goCode("v == nil || "+absent)).Block(jen.Return(w.defaultValue(field))),
			jen.Return(goCode(value)),
		))
}

func (w *writer) defaultValue(field *ir.Field) *jen.Statement {
	switch value := field.Default; field.Type.Kind {
	case ir.String, ir.Enum, ir.Number:
		return str(value.Text)
	case ir.Int, ir.Uint:
		return goCode(schema.Rat(value).Num().String())
	case ir.Bool, ir.Float:
		return goCode(value.Text)
	}
	return codec("MustUnmarshal").Call(str(field.Default.JSON()), w.decoder(field.Type))
}

// variantType is the type that implements the union.
func variantType(v *ir.Variant) string {
	if v.Pointer() {
		return "*" + v.GoName
	}
	return v.GoName
}

func (w *writer) declareUnion(f *jen.File, t *ir.Type) {
	methods, tagType := code{call("is" + t.Name)}, "string"
	comment := typeComment(t)
	if t.Family != nil {
		tagType = t.Family.Name
		comment = fmt.Sprintf("%s is the configuration of one [%s].", t.Name, tagType)
	}
	if t.TagMethod() != "" {
		methods = append(code{commented(t.TagMethod()+" says which variant it is.", call(t.TagMethod()).Id(tagType))}, methods...)
	}
	var names []string
	for _, v := range t.Variants {
		names = append(names, "["+variantType(v)+"]")
	}
	declare(f, strings.TrimSpace(comment)+"\n\nIt is one of "+schema.Alternatives(names)+".", jen.Type().Id(t.Name).Interface(methods...))
	for _, v := range t.Variants {
		w.declareVariant(f, t, v)
		receiver := jen.Func().Params(goCode(variantType(v)))
		declare(f, "", receiver.Clone().Id("is"+t.Name).Params().Block())
		if t.TagMethod() != "" {
			declare(f, fmt.Sprintf("%s returns %q.", t.TagMethod(), v.Tag), receiver.Clone().Id(t.TagMethod()).Params().Id(tagType).Block(jen.Return(str(v.Tag))))
		}
	}
	w.declareVisitor(f, t)
	if t.Registry != nil {
		declare(f, fmt.Sprintf("%s describes each variant of [%s], in the spec's order.", t.RegistryName(), t.Name),
			jen.Var().Id(t.RegistryName()).Op("=").Add(literal(t.Registry)))
	}
}

func (w *writer) declareVariant(f *jen.File, union *ir.Type, v *ir.Variant) {
	if v.Form == ir.Itself {
		return
	}
	underlying := w.goType(v.Type)
	if v.Form == ir.Wrapped {
		underlying = jen.Struct(jen.Id("Value").Add(underlying))
	}
	declare(f, fmt.Sprintf("%s is a [%s] that is %s.\n\n%s", v.GoName, union.Name, v.Schema.Describe(), v.Schema.Text("description")), jen.Type().Id(v.GoName).Add(underlying))
	declare(f, "MarshalJSON encodes the value.", jen.Func().Params(goCode("v "+v.GoName)).Id("MarshalJSON() ([]byte, error)").Block(
		jen.Return(codec("Marshal").Call(goCode("new("+union.Name+"(v))"), w.encoder(union)))))
}

func (w *writer) declareVisitor(f *jen.File, t *ir.Type) {
	var methods, cases code
	for _, v := range t.Variants {
		methods = append(methods, goCode(fmt.Sprintf("Visit%s(%s) (R, error)", v.Label, variantType(v))))
		cases = append(cases, jen.Case(goCode(variantType(v))).Block(jen.Return(call("visitor.Visit"+v.Label, goCode("v")))))
	}
	declare(f, fmt.Sprintf("%sVisitor handles every variant of [%[1]s], so a new one does not compile until it is handled.", t.Name),
		jen.Type().Id(t.Name+"Visitor[R any]").Interface(methods...))
	declare(f, fmt.Sprintf("Visit%s calls the visitor's method for v. It fails if v is nil.", t.Name),
		jen.Func().Id(fmt.Sprintf("Visit%s[R any](v %[1]s, visitor %[1]sVisitor[R]) (R, error)", t.Name)).Block(
			jen.Switch(goCode("v := v.(type)")).Block(cases...),
			goCode("var none R"),
			jen.Return(goCode("none"), jen.Qual("errors", "New").Call(str("no "+t.Name+" was given"))),
		))
}
