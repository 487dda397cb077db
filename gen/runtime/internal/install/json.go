package install

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

func (c Client) mergeJSON(text string, entry Entry) (string, error) {
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	document := jsonDocument{text: text}
	if err := document.parse(); err != nil {
		// A file of only comments has yet to get its object.
		if document.text = strings.TrimRight(text, "\r\n") + newline(text) + "{}" + newline(text); document.parse() != nil {
			return "", fmt.Errorf("it is not valid JSON (%s); correct it and try again", strings.TrimPrefix(err.Error(), "hujson: "))
		}
	}
	for _, path := range [][]string{{}, {c.key}, {c.key, entry.Name}} {
		if err := document.needObject(path); err != nil {
			return "", err
		}
	}
	field := func(name string) []string { return []string{c.key, entry.Name, name} }
	if slices.ContainsFunc([]string{"url", "httpUrl", "serverUrl"}, func(name string) bool { return document.find(field(name)) != nil }) {
		return "", remoteError(entry.Name)
	}
	settings := [][2]string{{"type", `"stdio"`}, {"command", quote(entry.Command)}, {"args", quoteAll(entry.Args)}}
	if !c.typed {
		settings = settings[1:]
	}
	for _, setting := range settings {
		if err := document.set(field(setting[0]), setting[1]); err != nil {
			return "", err
		}
	}
	err := c.mergeJSONVariables(&document, entry)
	return document.text, err
}

func (c Client) mergeJSONVariables(document *jsonDocument, entry Entry) error {
	env, values := []string{c.key, entry.Name, "env"}, map[string]string{}
	for _, name := range entry.Unset {
		if err := document.remove(env, name); err != nil {
			return err
		}
	}
	maps.Copy(values, entry.Secrets)
	for _, name := range entry.Referenced {
		values[name] = fmt.Sprintf(c.reference, name)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if err := document.needObject(env); err != nil {
			return err
		}
		if err := document.set(append(env, name), quote(values[name])); err != nil {
			return err
		}
	}
	return nil
}

func (c Client) jsonArgs(text, name string) (args []string) {
	document := jsonDocument{text: text}
	if document.parse() != nil {
		return nil
	}
	if value := document.find([]string{c.key, name, "args"}); value != nil {
		_ = json.Unmarshal([]byte(minimized(text[value.StartOffset:value.EndOffset])), &args) // what is no string is no setting
	}
	return args
}

// jsonDocument is JSON with comments, edited as text so that its layout survives.
type jsonDocument struct {
	text string
	root hujson.Value
}

func (d *jsonDocument) parse() (err error) {
	// The parser wants a line comment ended, even at the end of the file.
	d.root, err = hujson.Parse([]byte(d.text + "\n"))
	return err
}

// find returns the value at path, or nil. Of two equal keys the last counts, as it does for clients.
func (d *jsonDocument) find(path []string) *hujson.Value {
	value := &d.root
	for _, key := range path {
		object, ok := value.Value.(*hujson.Object)
		if !ok {
			return nil
		}
		value = nil
		for i, member := range object.Members {
			if name, ok := member.Name.Value.(hujson.Literal); ok && name.String() == key {
				value = &object.Members[i].Value
			}
		}
		if value == nil {
			return nil
		}
	}
	return value
}

func (d *jsonDocument) needObject(path []string) error {
	value := d.find(path)
	switch {
	case value != nil && value.Value.Kind() == '{':
		return nil
	case len(path) == 0:
		return fmt.Errorf("it does not hold a JSON object")
	case value == nil || value.Value.Kind() == 'n':
		return d.set(path, "{}")
	}
	return fmt.Errorf("its %q is not an object; correct it and try again", strings.Join(path, "."))
}

// set gives path a value. Its parent must be an object.
func (d *jsonDocument) set(path []string, value string) error {
	old := d.find(path)
	switch {
	case old == nil:
		d.add(d.find(path[:len(path)-1]), quote(path[len(path)-1])+": "+value)
	case minimized(d.text[old.StartOffset:old.EndOffset]) != minimized(value):
		d.text = d.text[:old.StartOffset] + value + d.text[old.EndOffset:]
	}
	return d.parse()
}

// remove takes a member out of the object at path, if it is there.
func (d *jsonDocument) remove(path []string, key string) error {
	if d.find(append(slices.Clone(path), key)) == nil {
		return nil
	}
	object := d.find(path).Value.(*hujson.Object)
	object.Members = slices.DeleteFunc(object.Members, func(member hujson.ObjectMember) bool {
		return member.Name.Value.(hujson.Literal).String() == key
	})
	d.text = strings.TrimSuffix(d.root.String(), "\n")
	return d.parse()
}

func minimized(value string) string {
	text, _ := hujson.Minimize([]byte(value)) // both sides have been parsed or generated
	return string(text)
}

// add puts a member at the end of an object, after any comments there.
func (d *jsonDocument) add(object *hujson.Value, member string) {
	outer := d.indentAt(object.StartOffset)
	inner := outer + d.indentUnit()
	closer := object.EndOffset - 1
	head := strings.TrimRight(d.text[:closer], " \t\r\n")
	if members := object.Value.(*hujson.Object).Members; len(members) > 0 {
		last := members[len(members)-1]
		if indent := d.indentAt(last.Name.StartOffset); len(indent) > len(outer) {
			inner = indent
		}
		if hasTrailingComma := last.Value.AfterExtra != nil; hasTrailingComma {
			member += ","
		} else {
			head = head[:last.Value.EndOffset] + "," + head[last.Value.EndOffset:]
		}
	}
	d.text = head + newline(d.text) + inner + member + newline(d.text) + outer + d.text[closer:]
}

// indentAt returns the white space that starts the line holding offset.
func (d *jsonDocument) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (d *jsonDocument) indentUnit() string {
	if members := d.root.Value.(*hujson.Object).Members; len(members) > 0 {
		if indent := d.indentAt(members[0].Name.StartOffset); indent != "" {
			return indent
		}
	}
	return "  "
}
