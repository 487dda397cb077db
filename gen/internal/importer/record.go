package importer

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/specfile"
	"github.com/tenon/tenon/gen/internal/tree"
)

// Settings say what is imported, and how. Operations, Tags and Paths each
// choose more operations, and all if none is given; Methods and Exclude take some away. They may hold * and ?.
type Settings struct {
	Document   string   `json:"document,omitempty"`
	Overlays   []string `json:"overlays,omitempty"`
	Operations []string `json:"operations,omitempty"`
	Tags       []string `json:"tags,omitempty"`
	Paths      []string `json:"paths,omitempty"`
	Methods    []string `json:"methods,omitempty"`
	Exclude    []string `json:"exclude,omitempty"`
	// Each depth is a number, [FullDepth], which is the input's default, or [AutoDepth], which is the output's.
	InputDepth  string `json:"inputDepth,omitempty"`
	OutputDepth string `json:"outputDepth,omitempty"`
}

// Check reports a setting that no document could suit.
func (s Settings) Check() error {
	return errors.Join(checkDepth("input", s.InputDepth), checkDepth("output", s.OutputDepth))
}

// mapFiles returns the settings with their files' names changed.
func (s Settings) mapFiles(change func(string) string) Settings {
	if s.Document != "" {
		s.Document = change(s.Document)
	}
	s.Overlays = slices.Clone(s.Overlays)
	for i, file := range s.Overlays {
		s.Overlays[i] = change(file)
	}
	return s
}

// The files of a [Record], in its toolset's folder.
const (
	settingsFile = "import.yaml"
	sumsFile     = "import.sum"
)

// Record is what an import leaves for the next one.
type Record struct {
	Settings
	// project is the project's folder on disk, and toolset the path of the toolset's within it.
	project, toolset string
	// sums hold the checksum of each file as it was imported, by its path within the project.
	sums map[string]string
}

// ReadRecord returns a toolset's record, which is empty if it has none.
func ReadRecord(project, toolset string) (*Record, error) {
	r := &Record{project: project, toolset: toolset}
	name := toolset + "/" + settingsFile
	data, err := r.read(name)
	if data == nil {
		return r, err
	}
	node, err := specfile.Parse(name, data)
	if err != nil {
		return nil, err
	}
	for _, depth := range []*tree.Node{node.Get("inputDepth"), node.Get("outputDepth")} {
		if depth.Is(tree.Number) {
			depth.Kind = tree.String
		}
	}
	decoder := json.NewDecoder(strings.NewReader(node.JSON()))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&r.Settings); err != nil {
		return nil, fmt.Errorf("%s: %s; it takes document, inputDepth, outputDepth, and the lists overlays, operations, tags, paths, methods and exclude", name, strings.TrimPrefix(err.Error(), "json: "))
	}
	r.Settings = r.mapFiles(func(file string) string {
		if filepath.IsAbs(file) {
			return file
		}
		return filepath.Join(project, filepath.FromSlash(file))
	})
	data, err = r.read(toolset + "/" + sumsFile)
	r.sums = map[string]string{}
	for line := range strings.Lines(string(data)) {
		if sum, file, _ := strings.Cut(strings.TrimSpace(line), " "); filepath.IsLocal(file) {
			r.sums[toolset+"/"+file] = sum
		}
	}
	return r, err
}

// Exists reports whether the toolset was imported before.
func (r *Record) Exists() bool { return r.sums != nil }

// read returns nil for a file that does not exist.
func (r *Record) read(name string) ([]byte, error) {
	data, err := os.ReadFile(filepath.Join(r.project, filepath.FromSlash(name)))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// checksum is "" for a file that does not exist. Git may have changed the line ends on checkout.
func checksum(data []byte) string {
	if data == nil {
		return ""
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))))
}

// Replacing returns files, with nil for each that the last import wrote and this one does not.
func (r *Record) Replacing(files map[string][]byte) map[string][]byte {
	all := maps.Clone(files)
	for name := range r.sums {
		all[name] = files[name]
	}
	return all
}

// Edits sorts the files that were changed, added or deleted by hand, and that
// an import of files would touch: kept are those that it has no news for, and the rest are conflicts.
func (r *Record) Edits(files map[string][]byte) (kept, conflicts []string, err error) {
	all := r.Replacing(files)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		data, err := r.read(name)
		switch onDisk, imported := checksum(data), checksum(all[name]); {
		case err != nil:
			return nil, nil, err
		case onDisk == r.sums[name] || onDisk == imported:
		case imported == r.sums[name]:
			kept = append(kept, name)
		default:
			conflicts = append(conflicts, name)
		}
	}
	return kept, conflicts, nil
}

// Files returns the record's own files, for an import that gave these.
func (r *Record) Files(imported map[string][]byte) map[string][]byte {
	var sums strings.Builder
	for _, name := range slices.Sorted(maps.Keys(imported)) {
		fmt.Fprintln(&sums, checksum(imported[name]), strings.TrimPrefix(name, r.toolset+"/"))
	}
	project, _ := filepath.Abs(r.project) // it fails only if the working folder is gone
	settings, _ := json.Marshal(r.mapFiles(func(file string) string {
		file, _ = filepath.Abs(file)
		if relative, err := filepath.Rel(project, file); err == nil {
			file = relative
		}
		return filepath.ToSlash(file)
	}))
	node, _ := tree.ParseJSON(settingsFile, settings) // strings always marshal, and read back
	const header = "# To import again with these settings: tenongen import [NEWER_DOCUMENT] --toolset %s\n# Paths start at the project's folder.\n"
	return map[string][]byte{
		r.toolset + "/" + settingsFile: fmt.Appendf(nil, header+"%s", filepath.Base(r.toolset), specfile.YAML(node)),
		r.toolset + "/" + sumsFile:     []byte(sums.String()),
	}
}
