package importing

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/files"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/words"
)

const (
	manifestName = "manifest.json"
	packageName  = "skuilder.json"
)

// folder is a static export's. It keeps a manifest from naming files outside it.
type folder struct {
	*files.Dir
	// manifest is where the paths inside it start from.
	manifest string
	// budget is the bytes of JSON that may still be read.
	budget int64
}

// readFolder reads a static export, given its folder.
func (b *Batch) readFolder(ctx context.Context, dir string) error {
	return b.within(ctx, dir, func() error {
		for _, name := range []string{manifestName, packageName} {
			if file, err := b.folder.load(name); err == nil {
				return b.read(name, file)
			} else if !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		return fmt.Errorf("/path: %s has no %s, so it is not a static export", dir, manifestName)
	})
}

// readText reads a list of documents or, from a file, also a static export's manifest.
func (b *Batch) readText(ctx context.Context, text, file string) error {
	name := "/content"
	if file != "" {
		name = filepath.Base(file)
	}
	if err := checkJSON(text); err != nil {
		return fmt.Errorf("%s %w", name, err)
	}
	if file == "" {
		return b.read(name, gjson.Parse(text))
	}
	return b.within(ctx, filepath.Dir(file), func() error { return b.read(name, gjson.Parse(text)) })
}

func (b *Batch) within(ctx context.Context, path string, read func() error) error {
	dir, err := files.OpenDir(ctx, path)
	if err != nil {
		return fmt.Errorf("/path: %w", err)
	}
	defer dir.Close()
	b.folder = &folder{Dir: dir, budget: spec.LimitImportBytes}
	return read()
}

func (b *Batch) read(name string, file gjson.Result) (err error) {
	if manifest := file.Get("content.manifest").Str; manifest != "" && b.folder != nil {
		name = b.folder.beside(manifest)
		if file, err = b.folder.load(name); err != nil {
			return err
		}
	}
	if file.Get("chunks").IsArray() && b.folder != nil {
		b.folder.manifest = name
		return b.readManifest(name, file)
	}
	for _, list := range []gjson.Result{file, file.Get("rows"), file.Get("docs"), file.Get("documents")} {
		if list.IsArray() {
			_, err := b.addAll(name, list)
			return err
		}
	}
	return fmt.Errorf("%s is neither a manifest, with its chunks beside it, nor a list of documents", name)
}

func (f *folder) beside(relative string) string {
	if relative = strings.ReplaceAll(relative, `\`, "/"); path.IsAbs(relative) {
		return relative
	}
	return path.Join(path.Dir(f.manifest), relative)
}

func (b *Batch) readManifest(name string, manifest gjson.Result) error {
	for i, chunk := range manifest.Get("chunks").ForEach {
		if chunk.Get("path").Str == "" {
			return fmt.Errorf("%s: /chunks/%d has no path", name, i.Int())
		}
		file := b.folder.beside(chunk.Get("path").Str)
		list, err := b.folder.load(file)
		if err != nil {
			return err
		}
		if !list.IsArray() {
			return fmt.Errorf("%s is not a list of documents", file)
		}
		count, err := b.addAll(file, list)
		if err != nil {
			return err
		}
		if promised := chunk.Get("documentCount"); promised.Exists() && promised.Int() != int64(count) {
			b.warnings = append(b.warnings, fmt.Sprintf("%s has %s, but %s says %d", file, words.Count(count, "document"), name, promised.Int()))
		}
	}
	_, inChunk := b.places[content.ConfigID]
	if config := manifest.Get("courseConfig"); config.IsObject() && !inChunk {
		b.add(jsondoc.With(config.Raw, "_id", jsondoc.Of(content.ConfigID)), func() string { return name + ": /courseConfig" })
	}
	return nil
}

func (b *Batch) addAll(name string, list gjson.Result) (count int, err error) {
	if err := b.admit(int(list.Get("#").Int())); err != nil {
		return 0, err
	}
	for _, doc := range list.ForEach {
		b.add(doc.Raw, func() string { return fmt.Sprintf("%s: /%d", name, count) })
		count++
	}
	return count, nil
}

func (f *folder) read(name string, limit int64) ([]byte, error) {
	file, err := f.Open(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s is missing from the export: %w", name, fs.ErrNotExist)
	case err != nil:
		return nil, fmt.Errorf("%s must be a readable file inside the export's folder: %w", name, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > limit {
		return nil, fmt.Errorf("%s takes the export past a limit: %d bytes of JSON, %d of media, or %d in one media file",
			name, spec.LimitImportBytes, spec.LimitMediaBytes, spec.LimitMediaFileBytes)
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return data, nil
}

// load reads a JSON file.
func (f *folder) load(name string) (gjson.Result, error) {
	// A file costs something even if it is empty, since a manifest can name one again and again.
	const perFile = 4096
	data, err := f.read(name, f.budget)
	if err != nil {
		return gjson.Result{}, err
	}
	f.budget -= int64(len(data)) + perFile
	text, readAs, err := files.Text(data, "")
	if err != nil || readAs != "" {
		return gjson.Result{}, fmt.Errorf("%s is not UTF-8 text; save it as that", name)
	}
	if err := checkJSON(text); err != nil {
		return gjson.Result{}, fmt.Errorf("%s %w", name, err)
	}
	return gjson.Parse(text), nil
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
