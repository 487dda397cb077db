package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime/runtimetest"
	"github.com/tenon/tenon/generated/course"
)

func TestCourseImportsUnderACap(t *testing.T) {
	binary, folder := runtimetest.Build(t, "github.com/tenon/tenon/cmd/tenon"), t.TempDir()
	picture := append([]byte("GIF89a"), make([]byte, course.LimitMediaFileBytes-6)...)
	if err := os.WriteFile(filepath.Join(folder, "a.gif"), picture, 0o600); err != nil {
		t.Fatal(err)
	}
	const note, card = `{"_id":"dd-%d","docType":"DISPLAYABLE_DATA","data":[`, `{"_id":"c-%d","docType":"CARD",`
	// Each file is its head, then count times its row with the row's number, then its tail.
	for _, test := range []struct {
		name, head, row, tail string
		count                 int
		want                  string
	}{
		{"the most JSON", "[", note + `{"name":"Input","data":"` + strings.Repeat("x", course.LimitImportBytes/32-200) + `"}]},`, `{"_id":"z"}]`, 32, `"added":33`},
		{"the most media", "question,answer,media\n", "q%d,a,a.gif\n", "", course.LimitMediaBytes / course.LimitMediaFileBytes, `"added":8`},
		{"a picture for every row", "question,answer,media\n", "q%d,a,a.gif\n", "", 1000, "more media than the limit"},
		{"media in cells", "question,answer,media\n", `q%d,a,"data:image/gif;base64,` + strings.Repeat("A", course.LimitSheetWithMediaBytes/6-100) + "\"\n", "", 6, `"added":6`},
		{"deep values", "[", card + `"x":` + strings.Repeat("[", 120) + strings.Repeat("0,", 1<<20) + "0" + strings.Repeat("]", 120) + "},", "{}]", 8, "steps to read"},
		{"a note of fields", "[", note + strings.Repeat(`{"data":1},`, 500_000) + "{}]},", "{}]", 2, "limit of 1000 fields"},
		{"one note on every card", "[", card + `"id_displayable_data":["n"]},`, "{}]", 200_000, "limit of 1000 tags or cards"},
		{"every tag on one card", "[", `{"_id":"TAG-%d","docType":"TAG","taggedCards":["c"]},`, "{}]", 200_000, "limit of 1000 tags or cards"},
		{"cards of notes", "[", card + `"id_displayable_data":["%[1]d"` + strings.Repeat(`,"%[1]d"`, 99) + "]},", "{}]", 20_000, "notes in all"},
		{"strategies", "[", `{"_id":"NAVIGATION_STRATEGY-%d"},`, "{}]", 200_000, "more strategies than the limit"},
		{"empty documents", "[", `{"a":%d},`, "{}]", 2_000_000, fmt.Sprint("the limit is ", course.LimitImportDocuments)},
		{"a row of cells", "question,answer\n", "%d,", "", 2_000_000, "limit"},
	} {
		t.Run(test.name, func(t *testing.T) {
			path := filepath.Join(folder, "cards")
			if test.head == "[" {
				path += ".json"
			}
			file, err := os.Create(path)
			if err != nil {
				t.Fatal(err)
			}
			defer file.Close()
			w := bufio.NewWriter(file)
			fmt.Fprint(w, test.head)
			for i := range test.count {
				fmt.Fprintf(w, test.row, i)
			}
			fmt.Fprint(w, test.tail)
			if err := w.Flush(); err != nil {
				t.Fatal(err)
			}
			s := runtimetest.Spawn(t, capped(t, binary, 600, 10), "--allow-dir", folder)
			ask := func(message string) string {
				s.Send(message)
				return s.Next()
			}
			wantReply(t, "the import", ask(toolCall("import_course", fmt.Sprintf(`{"path":%q}`, path))), test.want)
			wantReply(t, "the next call", ask(toolCall("read_course", `{"uri":"course://config"}`)), "dataShapes")
		})
	}
}
