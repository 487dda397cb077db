package importing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/files"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/sheet"
	"github.com/tenon/tenon/handwritten/internal/table"
)

// Source is what a call gave to import, read and checked. It has either documents or a sheet.
type Source struct {
	in       spec.ImportCourseInput
	format   spec.ImportFormat
	batch    *Batch
	sheet    *sheet.Sheet
	warnings []string
}

// Read reads the documents, the content or the file of a call.
func Read(ctx context.Context, in spec.ImportCourseInput) (*Source, error) {
	s := &Source{in: in, format: codec.Or(in.Format, "")}
	var err error
	switch hasContent := codec.Or(in.Content, "") != ""; {
	case in.Path != nil && hasContent, (in.Path != nil || hasContent) && len(in.Documents) > 0:
		return nil, errors.New("give one of path, content and documents")
	case in.Path != nil:
		err = s.readPath(ctx, *in.Path)
	case hasContent:
		err = s.readBytes(ctx, []byte(*in.Content), "utf-8", "")
	case in.Documents == nil:
		return nil, errors.New("give path, a sheet or an export's folder; content, a sheet's text; or documents, a list of CouchDB documents")
	default:
		s.format, s.batch = spec.ImportFormatJSON, newBatch()
		err = s.batch.addList(in.Documents)
	}
	if err == nil && s.batch != nil {
		err, s.batch.tally = s.batch.err(), tally{}
	}
	if err != nil {
		return nil, fmt.Errorf("nothing was imported: %w", err)
	}
	if len(in.Columns) > 0 && (s.sheet == nil || s.sheet.Columns == nil) {
		s.warnings = append(s.warnings, "columns has no effect: it is for a table with a header, and this was read as "+string(s.format))
	}
	return s, nil
}

func (s *Source) readPath(ctx context.Context, path string) error {
	limit := int64(spec.LimitSheetWithMediaBytes)
	if strings.EqualFold(filepath.Ext(path), ".json") {
		s.format = cmp.Or(s.format, spec.ImportFormatJSON)
	}
	if s.format == spec.ImportFormatJSON {
		limit = spec.LimitImportBytes
	}
	data, err := files.Read(ctx, path, limit)
	switch {
	case errors.Is(err, files.ErrRemote):
		return fmt.Errorf("/path: %w; send the file's text as content", err)
	case errors.Is(err, files.ErrIsFolder):
		s.format, s.batch = spec.ImportFormatJSON, newBatch()
		return s.batch.readFolder(ctx, path)
	case err != nil:
		return fmt.Errorf("/path: %w", err)
	case strings.HasSuffix(path, ".apkg"), strings.HasSuffix(path, ".colpkg"):
		return errors.New(`an Anki package cannot be read; in Anki, export "Notes in Plain Text" instead`)
	}
	return s.readBytes(ctx, data, codec.Or(s.in.Encoding, ""), path)
}

// readBytes reads a file's content. The path is "" if it came in the call.
func (s *Source) readBytes(ctx context.Context, data []byte, encoding, path string) error {
	options := sheet.Options{Columns: s.in.Columns, Sheet: codec.Or(s.in.Sheet, ""), ReadFile: mediaBeside(ctx, path)}
	var err error
	if table.IsWorkbook(data) {
		s.format = spec.ImportFormatXlsx
		s.sheet, err = sheet.ReadWorkbook(data, options)
		return err
	}
	text, readAs, err := files.Text(data, encoding)
	switch {
	case err != nil:
		return fmt.Errorf("/encoding: %w", err)
	case strings.Contains(text, "\x00"):
		return errors.New("it is neither text nor an .xlsx workbook; save it as .xlsx or CSV, or for UTF-16 without a byte-order mark give encoding: utf-16le")
	case readAs != "":
		s.warnings = append(s.warnings, "the file is not Unicode, so it was read as "+readAs+"; if its letters look wrong, give encoding")
	}
	s.format = cmp.Or(s.format, sheet.Detect(text, options))
	if len(text) > spec.LimitSheetBytes && s.format != spec.ImportFormatJSON && !strings.Contains(text, ";base64,") {
		return fmt.Errorf("it has %d bytes, and the limit is %d; import it in parts", len(text), spec.LimitSheetBytes)
	}
	switch s.format {
	case spec.ImportFormatJSON:
		s.batch = newBatch()
		return s.batch.readText(ctx, text, path)
	case spec.ImportFormatXlsx:
		return errors.New("/format: it is text, not an .xlsx workbook, which must be given by its path")
	case spec.ImportFormatAnki:
		s.sheet, err = sheet.ReadAnki(text, options)
	case spec.ImportFormatBulk:
		s.sheet, err = sheet.ReadBulk(text)
	default:
		s.sheet, err = sheet.ReadCSV(text, options)
	}
	return err
}

// mediaBeside looks for a sheet's media in its own folder, and in a media folder there.
func mediaBeside(ctx context.Context, sheetPath string) func(name string) ([]byte, error) {
	return func(name string) ([]byte, error) {
		name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
		for _, folder := range []string{"", "media", "collection.media"} {
			path := name
			if !filepath.IsAbs(name) {
				path = filepath.Join(filepath.Dir(sheetPath), folder, name)
			}
			switch data, err := files.Read(ctx, path, spec.LimitMediaFileBytes); {
			case err == nil:
				return data, nil
			case errors.Is(err, files.ErrRemote):
				return nil, fmt.Errorf("%w; put a data: URL in the cell", err)
			case !errors.Is(err, fs.ErrNotExist):
				return nil, err
			}
		}
		return nil, sheet.ErrNoFile
	}
}
