package install

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

type table = map[string]any

func parseTOML(text string) (table, error) {
	parsed := table{}
	return parsed, toml.Unmarshal([]byte(text), &parsed)
}

// lookUp returns the table at path, or nil.
func lookUp(from table, path ...string) table {
	for _, key := range path {
		from, _ = from[key].(table)
	}
	return from
}

func (c Client) mergeTOML(text string, entry Entry) (string, error) {
	before, err := parseTOML(text)
	if err != nil {
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := located.Position()
			err = fmt.Errorf("line %d, column %d: %w", line, column, err)
		}
		return "", fmt.Errorf("it is not valid TOML (%w); correct it and try again", err)
	}
	if lookUp(before, c.key, entry.Name)["url"] != nil {
		return "", remoteError(entry.Name)
	}
	document := tomlDocument{statements: statements(text), newline: newline(text)}
	header := document.needTable(c.key, entry.Name)
	document.set(header, "args", quoteAll(entry.Args))
	document.set(header, "command", quote(entry.Command))
	c.mergeTOMLVariables(&document, lookUp(before, c.key, entry.Name), entry)
	text = strings.Join(document.statements, "")
	if _, err := parseTOML(text); err != nil {
		return "", fmt.Errorf("it writes %s inline or with dotted keys; give each server a [%[1]s.NAME] table and try again", c.key)
	}
	return text, nil
}

func (c Client) mergeTOMLVariables(document *tomlDocument, before table, entry Entry) {
	dropped := slices.Concat(entry.Unset, entry.Referenced)
	header := document.findTable(c.key, entry.Name)
	listed := texts(before["env_vars"])
	kept := slices.DeleteFunc(slices.Clone(listed), func(name string) bool { return slices.Contains(dropped, name) })
	if kept = append(kept, entry.Referenced...); !slices.Equal(kept, listed) {
		document.set(header, "env_vars", quoteAll(kept))
	}

	old, values := lookUp(before, "env"), table{}
	maps.Copy(values, old)
	for _, name := range dropped {
		delete(values, name)
	}
	for name, value := range entry.Secrets {
		values[name] = value
	}
	if len(old)+len(values) == 0 || reflect.DeepEqual(old, values) {
		return
	}
	// However the variables were written, they end in a table of their own.
	document.remove(header, "env")
	header = document.needTable(c.key, entry.Name, "env")
	for _, name := range dropped {
		document.remove(header, name)
	}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(values))) {
		document.set(header, name, quote(fmt.Sprint(values[name])))
	}
}

func (c Client) tomlArgs(text, name string) []string {
	parsed, _ := parseTOML(text)
	return texts(lookUp(parsed, c.key, name)["args"])
}

func texts(list any) (all []string) {
	values, _ := list.([]any)
	for _, value := range values {
		all = append(all, fmt.Sprint(value))
	}
	return all
}

// tomlDocument is TOML edited as text, so that its comments and layout survive.
type tomlDocument struct {
	statements []string
	newline    string
}

// statements splits valid TOML into headers, settings, comments and blank
// lines. A setting is as many lines as it takes to parse.
func statements(text string) []string {
	var all []string
	pending := ""
	for line := range strings.Lines(text) {
		pending += line
		if _, err := parseTOML(pending); err == nil {
			all, pending = append(all, pending), ""
		}
	}
	return all
}

func isHeader(statement string) bool { return strings.HasPrefix(strings.TrimSpace(statement), "[") }

// findTable returns the index of a table's header, or -1.
func (d *tomlDocument) findTable(path ...string) int {
	return slices.IndexFunc(d.statements, func(statement string) bool {
		parsed, _ := parseTOML(statement)
		found := lookUp(parsed, path...)
		return isHeader(statement) && found != nil && len(found) == 0
	})
}

// needTable adds a table if there is none.
func (d *tomlDocument) needTable(path ...string) int {
	if index := d.findTable(path...); index >= 0 {
		return index
	}
	if last := len(d.statements) - 1; last >= 0 && strings.TrimSpace(d.statements[last]) != "" {
		d.insert(last+1, "")
	}
	d.insert(len(d.statements), "["+tomlKey(path...)+"]")
	return len(d.statements) - 1
}

func tomlKey(path ...string) string {
	path = slices.Clone(path)
	for i, name := range path {
		if !isPlain(name) {
			path[i] = quote(name)
		}
	}
	return strings.Join(path, ".")
}

func (d *tomlDocument) insert(index int, line string) {
	if index > 0 && !strings.HasSuffix(d.statements[index-1], "\n") {
		d.statements[index-1] += d.newline
	}
	d.statements = slices.Insert(d.statements, index, line+d.newline)
}

// set gives a key its value in the table whose header is at that index.
func (d *tomlDocument) set(header int, key, value string) {
	setting := tomlKey(key) + " = " + value
	wanted, _ := parseTOML(setting)
	for i := header + 1; i < len(d.statements) && !isHeader(d.statements[i]); i++ {
		old := d.statements[i]
		parsed, _ := parseTOML(old)
		if parsed[key] == nil {
			continue
		}
		if !reflect.DeepEqual(parsed, wanted) {
			indent := old[:len(old)-len(strings.TrimLeft(old, " \t"))]
			d.statements[i] = indent + setting + trailer(old)
		}
		return
	}
	d.insert(header+1, setting)
}

// remove takes a key out of the table whose header is at that index.
func (d *tomlDocument) remove(header int, key string) {
	for i := header + 1; i < len(d.statements) && !isHeader(d.statements[i]); i++ {
		if parsed, _ := parseTOML(d.statements[i]); parsed[key] != nil {
			d.statements[i] = ""
		}
	}
	d.statements = slices.DeleteFunc(d.statements, func(statement string) bool { return statement == "" })
}

// trailer returns what follows a setting's value: its comment and its line's end.
func trailer(setting string) string {
	end := len(setting)
	for i, c := range setting {
		if c != '#' {
			continue
		}
		if _, err := parseTOML(setting[:i]); err == nil {
			end = i
			break
		}
	}
	return setting[len(strings.TrimRight(setting[:end], " \t\r\n")):]
}
