package importing

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tenon/tenon/gen/runtime/codec"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/course/internal/words"
)

const (
	manifestName = "manifest.json"
	packageName  = "skuilder.json"
)

// ReadPath reads a static export, given its folder or its manifest, or a file that holds a list of documents.
func ReadPath(path string) (*Batch, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("/path: cannot open %s: %w. Give the absolute path of the export's folder, without ~ or file://", words.Quote(path), errors.Unwrap(err))
	}
	dir, name := filepath.Dir(path), filepath.Base(path)
	if info.IsDir() {
		dir, name = path, packageName
		if _, err := os.Stat(filepath.Join(dir, manifestName)); err == nil {
			name = manifestName
		} else if _, err := os.Stat(filepath.Join(dir, packageName)); err != nil {
			return nil, fmt.Errorf("/path: %s has no %s, so it is not a static export", path, manifestName)
		}
	}
	// The root keeps a manifest from naming files outside its folder.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	e := &export{Batch: &Batch{places: map[string]int{}}, root: root, budget: spec.LimitImportBytes}
	if err := e.read(name); err != nil {
		return nil, fmt.Errorf("nothing was imported: %w", err)
	}
	return e.Batch, e.err()
}

type export struct {
	*Batch
	root *os.Root
	// budget is the bytes that may still be read.
	budget int64
}

func (e *export) read(name string) error {
	file, err := e.load(name)
	if manifest := file.Get("content.manifest").Str; manifest != "" {
		name = beside(name, manifest)
		file, err = e.load(name)
	}
	if err != nil {
		return err
	}
	if file.Get("chunks").IsArray() {
		return e.readManifest(name, file)
	}
	for _, list := range []gjson.Result{file, file.Get("rows"), file.Get("docs")} {
		if list.IsArray() {
			_, err := e.addAll(name, list)
			return err
		}
	}
	return fmt.Errorf("%s is neither a manifest, with chunks, nor a list of documents", name)
}

func beside(file, relative string) string {
	relative = filepath.FromSlash(strings.ReplaceAll(relative, `\`, "/"))
	if filepath.IsAbs(relative) {
		return relative
	}
	return filepath.Join(filepath.Dir(file), relative)
}

func (e *export) readManifest(name string, manifest gjson.Result) error {
	for i, chunk := range manifest.Get("chunks").Array() {
		if chunk.Get("path").Str == "" {
			return fmt.Errorf("%s: /chunks/%d has no path", name, i)
		}
		path := beside(name, chunk.Get("path").Str)
		list, err := e.load(path)
		if err != nil {
			return err
		}
		if !list.IsArray() {
			return fmt.Errorf("%s is not a list of documents", path)
		}
		count, err := e.addAll(path, list)
		if err != nil {
			return err
		}
		if promised := chunk.Get("documentCount"); promised.Exists() && promised.Int() != int64(count) {
			e.warnings = append(e.warnings, fmt.Sprintf("%s has %s, but %s says %d", path, words.Count(count, "document"), name, promised.Int()))
		}
	}
	_, inChunk := e.places[content.ConfigID]
	if config := manifest.Get("courseConfig"); config.IsObject() && !inChunk {
		e.add(jsondoc.With(config.Raw, "_id", jsondoc.Of(content.ConfigID)), func() string { return name + ": /courseConfig" })
	}
	return nil
}

func (e *export) addAll(name string, list gjson.Result) (count int, err error) {
	if err := e.admit(int(list.Get("#").Int())); err != nil {
		return 0, err
	}
	for _, doc := range list.ForEach {
		e.add(doc.Raw, func() string { return fmt.Sprintf("%s: /%d", name, count) })
		count++
	}
	return count, nil
}

// load reads a JSON file, in UTF-8 or with a byte order mark.
func (e *export) load(name string) (gjson.Result, error) {
	info, err := e.root.Stat(name)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return gjson.Result{}, fmt.Errorf("%s is missing from %s", name, e.root.Name())
	case err != nil:
		return gjson.Result{}, fmt.Errorf("%s must be a readable file inside %s: %w", name, e.root.Name(), err)
	case !info.Mode().IsRegular():
		return gjson.Result{}, fmt.Errorf("%s is not a regular file", name)
	}
	if e.budget -= info.Size(); e.budget < 0 {
		return gjson.Result{}, fmt.Errorf("%s takes the export past the limit of %d bytes", name, spec.LimitImportBytes)
	}
	file, err := e.root.Open(name)
	if err != nil {
		return gjson.Result{}, err
	}
	defer file.Close()
	var text strings.Builder
	if _, err := io.Copy(&text, transform.NewReader(file, unicode.BOMOverride(transform.Nop))); err != nil {
		return gjson.Result{}, fmt.Errorf("%s: %w", name, err)
	}
	if err := checkJSON(text.String()); err != nil {
		return gjson.Result{}, fmt.Errorf("%s %w", name, err)
	}
	return gjson.Parse(text.String()), nil
}

func checkJSON(text string) error {
	switch {
	case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
		return errors.New("is not UTF-8 text; save it as that")
	case jsondoc.Depth(text) > codec.MaxDepth:
		return fmt.Errorf("nests deeper than %d levels", codec.MaxDepth)
	case gjson.Valid(text):
		return nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		return fmt.Errorf("is not JSON at line %d: %w", 1+strings.Count(text[:syntax.Offset], "\n"), syntax)
	}
	return errors.New("is not JSON")
}
