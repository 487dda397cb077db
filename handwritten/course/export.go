package course

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/files"
	"github.com/tenon/tenon/gen/runtime/fit"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/exporting"
)

func (h *handler) ExportCourse(ctx context.Context, in spec.ExportCourseInput) (spec.ExportCourseOutput, error) {
	format := spec.ExportFormatStatic
	switch extension := strings.ToLower(filepath.Ext(codec.Or(in.Path, ""))); {
	case in.Format != nil:
		format = *in.Format
	case extension == ".csv":
		format = spec.ExportFormatCSV
	case extension == ".xlsx" || extension == ".json" || extension == ".zip" || extension == ".tsv":
		return spec.ExportCourseOutput{}, runtime.CodeInvalidArguments.Errorf("/path: an export is a folder or a .csv file, and no %s file", extension)
	}
	return read(ctx, h, func(course *content.Course) (out spec.ExportCourseOutput, err error) {
		export, err := exporting.Take(course, in.WithoutStrategies, func(id, name string) ([]byte, error) { return h.store.Media(ctx, id, name) })
		if err != nil {
			return out, err
		}
		if in.Path == nil {
			return exportInline(export, format, in.FullOrDefault())
		}
		var path string
		if format == spec.ExportFormatCSV {
			options := files.WriteOptions{Extensions: []string{".csv"}, Overwrite: in.OverwriteOrDefault()}
			path, err = files.Write(ctx, *in.Path, options, func(w io.Writer) error {
				// Excel takes a file for UTF-8 only by this mark.
				if _, err := io.WriteString(w, "\ufeff"); err != nil {
					return err
				}
				return export.WriteCSV(w, math.MaxInt)
			})
		} else {
			options := files.DirOptions{Overwrite: in.OverwriteOrDefault(), Owns: exporting.Owns}
			path, err = files.WriteDir(ctx, *in.Path, options, func(root *os.Root) error { return export.WriteStatic(ctx, root) })
		}
		if errors.Is(err, files.ErrRemote) {
			return out, fmt.Errorf("/path: %w; leave it out to get the course in the result", err)
		}
		out = export.Result(format)
		out.Path = &path
		return out, err
	})
}

func exportInline(export *exporting.Export, format spec.ExportFormat, full bool) (out spec.ExportCourseOutput, err error) {
	budget, remedy := runtime.ResultBudget, "give a path, or full: true"
	if full {
		budget, remedy = spec.LimitSheetBytes, "give a path"
	}
	if format == spec.ExportFormatCSV {
		var text strings.Builder
		err = export.WriteCSV(&text, budget)
		out = export.Result(format)
		out.Content = new(text.String())
	} else {
		documents, failure := export.Documents(budget)
		out, err = export.Result(format), failure
		out.Documents = documents
	}
	if errors.Is(err, exporting.ErrTooLarge) || err == nil && fit.Size(&out, spec.EncodeExportCourseOutput) > budget {
		return out, fmt.Errorf("the course takes more than the limit of %d bytes for a result; %s", budget, remedy)
	}
	return out, err
}
