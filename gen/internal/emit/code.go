package emit

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"
)

// code is a run of statements.
type code = []jen.Code

// goCode is Go that names nothing imported.
func goCode(text string) *jen.Statement { return jen.Id(text) }

func call(function string, args ...jen.Code) *jen.Statement { return jen.Id(function).Call(args...) }
func codec(name string) *jen.Statement                      { return jen.Qual(codecPath, name) }
func runtimeName(name string) *jen.Statement                { return jen.Qual(runtimePath, name) }
func bind(name string) *jen.Statement                       { return jen.Qual(bindPath, name) }
func ctxParam() *jen.Statement                              { return jen.Id("ctx").Qual("context", "Context") }
func decoderParam() *jen.Statement                          { return jen.Id("d").Op("*").Add(codec("Decoder")) }
func encoderParam() *jen.Statement                          { return jen.Id("e").Op("*").Add(codec("Encoder")) }

// addressOf takes the address of an expression, undoing a dereference.
func addressOf(target string) *jen.Statement {
	if pointer, dereferenced := strings.CutPrefix(target, "*"); dereferenced {
		return goCode(pointer)
	}
	return goCode("&" + target)
}

// operand wraps a dereference in parentheses, so that it can be indexed.
func operand(target string) string {
	if strings.HasPrefix(target, "*") {
		return "(" + target + ")"
	}
	return target
}

// nested names a variable so that it does not hide its like in an enclosing loop.
func nested(name string, depth int) string {
	if depth == 0 {
		return name
	}
	return name + strconv.Itoa(depth+1)
}

// str is a string literal, in back quotes where that is easier to read.
func str(s string) *jen.Statement {
	if strings.ContainsAny(s, `"\`) && strconv.CanBackquote(s) {
		return goCode("`" + s + "`")
	}
	return jen.Lit(s)
}

func strs(values []string) code {
	literals := make(code, len(values))
	for i, value := range values {
		literals[i] = str(value)
	}
	return literals
}

// rows is a composite literal's body with one element a line.
func rows(elements ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, elements...)
}

// argumentRows is a call's arguments, one a line.
func argumentRows(elements ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "(", Close: ")", Separator: ",", Multi: true}, elements...)
}

func keyed(key string, value jen.Code) *jen.Statement { return jen.Id(key).Op(":").Add(value) }

// commentText wraps any text as line comments.
func commentText(text string) string {
	text = strings.Map(func(r rune) rune {
		if r != '\n' && !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, strings.TrimSpace(text))
	var lines []string
	for paragraph := range strings.SplitSeq(text, "\n") {
		line := "//"
		for word := range strings.FieldsSeq(paragraph) {
			if len(line)+len(word) > 100 && line != "//" {
				lines, line = append(lines, line), "//"
			}
			if line == "//" && word == "+build" {
				word = `"+build"` // or the line would be read as a build constraint
			}
			line += " " + word
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// commented puts text, if there is any, above a declaration.
func commented(text string, declaration jen.Code) *jen.Statement {
	if strings.TrimSpace(text) == "" {
		return jen.Add(declaration)
	}
	return jen.Comment(commentText(text)).Line().Add(declaration)
}

func declare(f *jen.File, comment string, declaration jen.Code) {
	f.Add(commented(comment, declaration)).Line()
}

// literal writes one of the catalogue's values as Go, leaving out zero fields.
func literal(value any) *jen.Statement { return literalOf(reflect.ValueOf(value), true) }

func literalOf(v reflect.Value, typed bool) *jen.Statement {
	var elements code
	switch v.Kind() {
	case reflect.String:
		return str(v.String())
	case reflect.Bool:
		return jen.Lit(v.Bool())
	case reflect.Int64:
		return goCode(strconv.FormatInt(v.Int(), 10))
	case reflect.Slice:
		for _, item := range v.Seq2() {
			elements = append(elements, literalOf(item, false))
		}
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			elements = append(elements, str(key.String()).Op(":").Add(literalOf(v.MapIndex(key), false)))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if !v.Field(i).IsZero() {
				elements = append(elements, keyed(v.Type().Field(i).Name, literalOf(v.Field(i), true)))
			}
		}
	}
	body := jen.Values(elements...)
	if len(elements) > 1 {
		body = rows(elements...)
	}
	if !typed {
		return body
	}
	return reflectedType(v.Type()).Add(body)
}

func reflectedType(t reflect.Type) *jen.Statement {
	switch {
	case t.Kind() == reflect.Slice:
		return jen.Index().Add(reflectedType(t.Elem()))
	case t.PkgPath() == "":
		return goCode(t.String())
	}
	return jen.Qual(t.PkgPath(), t.Name())
}
