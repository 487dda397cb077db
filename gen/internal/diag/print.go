package diag

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// Formats are the ways in which findings can be printed.
var Formats = []string{"text", "json", "github"}

var (
	annotationText     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Print writes the findings as text, as one JSON array, or as GitHub workflow annotations.
func (l List) Print(w io.Writer, format string) error {
	if format == "json" {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(append([]Finding{}, l...))
	}
	for _, f := range l {
		line := f.String()
		if format == "github" {
			line = fmt.Sprintf("::%s file=%s,line=%d,col=%d,title=%s::%s", f.Severity, annotationProperty.Replace(f.File),
				f.Line, f.Column, annotationProperty.Replace(f.Rule), annotationText.Replace(f.Message))
		}
		if _, err := fmt.Fprintln(w, line); err != nil {
			return err
		}
	}
	return nil
}
