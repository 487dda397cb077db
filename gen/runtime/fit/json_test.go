package fit

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

func TestJSONNamesWhatItCuts(t *testing.T) {
	long, list := `"`+strings.Repeat("é", 500)+`"`, "[0"+strings.Repeat(",0", 499)+"]"
	got, cuts := JSON(`{"id":"a","a/b":{"text":`+long+`,"list":`+list+`},"page":`+list+`}`, 1300, true)
	want := `{"id":"a","a/b":{"text":"` + strings.Repeat("é", 80) + `…","list":[0,0,0,0,0,0,0,0,0,0]},"page":` + list + `}`
	if got != want || fmt.Sprint(cuts) != "[/a~1b/text has the first 160 of its 1000 bytes /a~1b/list has the first 10 of its 500 items]" {
		t.Errorf("got %s, with %v", got, cuts)
	}
}

// Any document becomes JSON of the size, and is the same unless a cut is reported.
func FuzzJSON(f *testing.F) {
	f.Add(`{"a":[1,{"b":"\ud83d\n"}],"":null}`, true)
	f.Add(`{"`+strings.Repeat("k", 900)+`":1}`, false)
	f.Add(`[`+strings.Repeat(`"`+strings.Repeat("<€", 90)+`",`, 40)+`1`+strings.Repeat("0", 900)+`]`, true)
	f.Add(strings.Repeat(`{"deeply nested":`, 100)+"0"+strings.Repeat("}", 100), false)
	f.Fuzz(func(t *testing.T, document string, keepLists bool) {
		if !json.Valid([]byte(document)) || !utf8.ValidString(document) {
			return
		}
		const size = 700
		object := `{"list":[` + gjson.Get(document, "@ugly").Raw + `],"total":1}`
		got, cuts := JSON(object, size, keepLists)
		if len(got) > size || !gjson.Valid(got) || !utf8.ValidString(got) || gjson.Get(got, "total").Int() != 1 || (got == object) != (cuts == nil) {
			t.Fatalf("got %s, with %v", got, cuts)
		}
	})
}
