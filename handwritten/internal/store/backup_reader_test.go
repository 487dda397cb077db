package store

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"reflect"
	"slices"
	"testing"
)

// FuzzBackupReader checks that each row that a backup yields would survive another backup.
func FuzzBackupReader(f *testing.F) {
	f.Add(`{"format":"tenon-store","version":1,"schemas":{"a":1}}
{"table":"a","columns":["text","blob","integer","real"]}
["é\u0000",{"base64":"/w=="},-9223372036854775808,5e-324]
[null,"",0,3]
{"rows":2}
`)
	every := table{"a", []string{"text", "blob", "integer", "real"}, []kind{textKind, blobKind, integerKind, realKind}}
	zipper, _ := gzip.NewWriterLevel(nil, gzip.NoCompression)
	f.Fuzz(func(t *testing.T, text string) {
		var file bytes.Buffer
		zipper.Reset(&file)
		if _, err := io.WriteString(zipper, text); errors.Join(err, zipper.Close()) != nil {
			t.Fatal("cannot zip")
		}
		backup, _, err := openBackup(&file)
		if err == nil {
			err = backup.load(map[string]table{"a": every}, func(_ table, rows [][]any) error {
				for _, row := range rows {
					line, _ := encodeRow(slices.Clone(row))
					if again, err := every.decodeRow(line); !reflect.DeepEqual(again, row) {
						t.Errorf("%#v would be backed up as %s, and restored as %#v, %v", row, line, again, err)
					}
				}
				return nil
			})
		}
		if refusal, ok := errors.AsType[*Error](err); err != nil && (!ok || refusal.Fix == "" || len(refusal.Problem) > 2000) {
			t.Errorf("not a short refusal with a fix: %v", err)
		}
	})
}
