package table

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"

	"github.com/xuri/excelize/v2"
)

// What a workbook may expand to. The library keeps every part in memory, and
// builds a large structure for each element of the parts other than sheets and their strings.
const (
	maxUnpackedBytes = 64 << 20
	maxParts         = 5000
	maxMarks         = 6_000_000
	maxOtherElements = 300_000
	maxDepth         = 64
)

var errTooMuchText = fmt.Errorf("the workbook expands to more than the limit of %d MiB; save the one sheet as CSV", maxUnpackedBytes>>20)

// census measures a workbook before the library builds anything from it.
type census struct {
	// marks counts tags and attributes.
	marks, otherElements     int
	widestRow, longestString int
}

func checkArchive(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return damaged(err)
	}
	if len(archive.File) > maxParts {
		return fmt.Errorf("the workbook has more than the limit of %d parts; save the one sheet as CSV", maxParts)
	}
	// The zip reader refuses a part that is longer than it says.
	var size uint64
	for _, file := range archive.File {
		if size += min(file.UncompressedSize64, maxUnpackedBytes+1); size > maxUnpackedBytes {
			return errTooMuchText
		}
	}
	var c census
	for _, file := range archive.File {
		part, err := unpack(file)
		if err != nil {
			return damaged(err)
		}
		if err := c.count(part); err != nil {
			return err
		}
	}
	// The library makes a whole row at once, with a copy of a shared string for each cell.
	if c.widestRow*c.longestString > 2*maxUnpackedBytes {
		return errTooMuchText
	}
	return nil
}

func unpack(file *zip.File) ([]byte, error) {
	reader, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	part := bytes.NewBuffer(make([]byte, 0, file.UncompressedSize64+bytes.MinRead))
	_, err = part.ReadFrom(reader)
	return part.Bytes(), err
}

var errTooManyElements = fmt.Errorf("the workbook has more than the limit of %d XML tags and attributes, or of %d outside its cells; save the one sheet as CSV", maxMarks, maxOtherElements)

func (c *census) count(part []byte) error {
	for rest := range bytes.SplitSeq(part, []byte("<")) {
		marks := bytes.Count(rest, []byte("="))
		// A picture has these bytes too, but a few in a thousand.
		if c.marks += 1 + marks; c.marks > maxMarks || marks > maxOtherElements {
			return errTooManyElements
		}
	}
	decoder := xml.NewDecoder(bytes.NewReader(part))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	var root string
	var depth, cells, text int
	for {
		token, err := decoder.RawToken()
		switch token := token.(type) {
		case xml.StartElement:
			if depth++; root == "" {
				root = token.Name.Local
			}
			switch name := token.Name.Local; {
			case root == "calcChain": // It lists every formula, and is not read.
			case root != "worksheet" && root != "sst":
				c.otherElements++
			case name == "row" && depth == 3, name == "si" && depth == 2:
				cells, text = 0, 0
			case name == "c":
				cells++
			}
			if c.widestRow = max(c.widestRow, cells); cells > excelize.MaxColumns {
				return fmt.Errorf("a row of the workbook has more than the limit of %d columns", MaxColumns)
			}
			if c.otherElements > maxOtherElements || depth > maxDepth {
				return errTooManyElements
			}
		case xml.EndElement:
			depth--
		case xml.CharData:
			if root == "sst" {
				text += len(token)
				c.longestString = max(c.longestString, text)
			}
		}
		// The library would take a sheet that breaks off for a shorter one.
		if isCut := !errors.Is(err, io.EOF) || depth != 0; err != nil && isCut && (root == "worksheet" || root == "sst") {
			return damaged(errors.New("a sheet breaks off"))
		} else if err != nil {
			return nil
		}
	}
}
