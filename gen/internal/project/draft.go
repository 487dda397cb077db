package project

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/tenon/tenon/gen/internal/emit"
	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/specfile"
	"github.com/tenon/tenon/gen/internal/tree"
)

// LoadDraft reads the spec in dir as it would be with files written, so that a change can be judged before it is made.
// A file whose content is nil is removed.
func LoadDraft(dir string, files emit.Files) (*ir.Model, error) {
	draft, spec := fstest.MapFS{}, os.DirFS(filepath.Join(dir, SpecDir))
	err := fs.WalkDir(spec, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		data, err := fs.ReadFile(spec, name)
		draft[name] = &fstest.MapFile{Data: data}
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for name, data := range files {
		if below, inSpec := strings.CutPrefix(name, SpecDir+"/"); inSpec && data == nil {
			delete(draft, below)
		} else if inSpec {
			draft[below] = &fstest.MapFile{Data: data}
		}
	}
	return ir.Load(draft, SpecDir)
}

// AddToolset returns tenon.yaml with one more toolset, and all else in it as it was.
func AddToolset(dir, name string) (emit.Files, error) {
	for _, extension := range []string{".yaml", ".yml", ".json"} {
		file := path.Join(SpecDir, "tenon"+extension)
		data, err := os.ReadFile(filepath.Join(dir, file))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		text, err := withToolset(file, data, name)
		if strings.Contains(string(data), "\r\n") {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		return emit.Files{file: []byte(text)}, err
	}
	return nil, fmt.Errorf("there is no %s/tenon.yaml in %s; run this in a project's folder, or make one with tenongen init", SpecDir, absolute(dir))
}

func withToolset(file string, data []byte, name string) (string, error) {
	root, err := specfile.Parse(file, data)
	if err != nil {
		return "", err
	}
	source, _ := specfile.Text(file, data) // Parse has read it
	names := root.Get("toolsets").Strings()
	if slices.Contains(names, name) {
		return string(source), nil
	}
	want := root.Clone().Set("toolsets", tree.NewStrings(append(names, name)...))
	for _, text := range insertions(string(source), root, name) {
		if got, err := specfile.Parse(file, []byte(text)); err == nil && tree.Equal(got, want) {
			return text, nil
		}
	}
	if path.Ext(file) == ".json" {
		return want.Pretty() + "\n", nil
	}
	return "", fmt.Errorf("%s: cannot add to the list of toolsets as it is written; add %s to it yourself, and run this again", root.Get("toolsets").Pos, name)
}

// insertions are the edits that may add a name to the list, for each way of writing one.
func insertions(source string, root *tree.Node, name string) []string {
	lines := strings.Split(source, "\n")
	list, item := root.Get("toolsets"), strings.TrimSpace(specfile.YAML(tree.NewString(name)))
	if list == nil {
		return []string{strings.TrimRight(source, "\n") + "\ntoolsets: [" + item + "]\n"}
	}
	line := list.Pos.Line
	prefix := "  - "
	if len(list.Items) > 0 {
		last := list.Items[len(list.Items)-1].Pos
		line, prefix = last.Line, string([]rune(lines[last.Line-1])[:last.Column-1])
	}
	edits := []string{strings.Join(slices.Insert(slices.Clone(lines), line, prefix+item), "\n")}
	before := len(strings.Join(lines[:line-1], "\n"))
	if end := strings.Index(source[before:], "]"); end >= 0 {
		head := strings.TrimRight(source[:before+end], " \n,")
		for _, added := range []string{item, ", " + item, `"` + name + `"`, `, "` + name + `"`} {
			edits = append(edits, head+added+source[len(head):])
		}
	}
	return edits
}

// Merge returns the files of all the sets.
func Merge(sets ...emit.Files) emit.Files {
	all := emit.Files{}
	for _, set := range sets {
		maps.Copy(all, set)
	}
	return all
}
