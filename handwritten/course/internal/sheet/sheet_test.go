package sheet

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"github.com/xuri/excelize/v2"

	"github.com/tenon/tenon/gen/runtime/codec"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/shareddata"
)

func read(text string) (*Sheet, error) {
	options := Options{ReadFile: func(name string) ([]byte, error) { return []byte("GIF89a" + name), nil }}
	switch Detect(text, options) {
	case spec.ImportFormatAnki:
		return ReadAnki(text, options)
	case spec.ImportFormatBulk:
		return ReadBulk(text)
	default:
		return ReadCSV(text, options)
	}
}

func describe(s *Sheet) (cards []string) {
	for _, card := range s.Cards {
		line := fmt.Sprintf("%d %s %s %s", card.Line, card.ID, card.Text, card.Tags)
		for _, media := range card.Media {
			line += " " + media.Name + "=" + strings.TrimPrefix(string(media.Data), "GIF89a")
		}
		cards = append(cards, line+card.Fault)
	}
	return cards
}

var samples = map[string][]string{
	"Question,Answer,Wrong\nQ,7,\"5,6, 8\"\nR,\"1,5\",\"2,5\"\nS,a,b;c":       {"2  Q {{7||5|6|8}} []", "3  R {{1,5||2,5}} []", "4  S {{a||b|c}} []"},
	"Question;Answer;Wrong 1;Wrong 2\nA ___ barks;dog;cat, tame;hen":          {"2  A {{dog||cat, tame|hen}} barks []"},
	"Question,Option A,Option B,Option C,Answer\nQ,x,y,z,B\nR,x,y,,x":         {"2  Q {{y||x|z}} []", "3  R {{x||y}} []"},
	"Question,Option 1,Option 2,Answer\nQ,2,4,2\nR,7,9,1":                     {"2  Q {{4||2}} []", "3  R {{7||9}} []"},
	"Question,Option 1,Option 2,Answer\nQ,2,4,2\nR,7,9,9\nS,5,6,-1":           {"2  Q {{2||4}} []", "3  R {{9||7}} []", "4  S {{-1||5|6}} []"},
	"Question,Option A,Option B,Answer\nQ,cat,dog,2\nR,3,4,2":                 {"2  Q {{dog||cat}} []", "3  R {{2||3|4}} []"},
	"Question,Answer,Tags\n2*3*4*(1+1) =,48,e\u0301\n*2*,1\u00a0000,\n2*3,6,": {"2  2 * 3 * 4 * (1+1) = {{48}} [\u00e9]", "3  *2* {{1 000}} []", "4  2*3 {{6}} []"},
	"Question,Answer\nQ,#REF!":                                                {"2  Q {{#REF!}} []the answer is #REF!, which a spreadsheet shows for a formula that fails"},
	"Question\rtwo is {{2}}":                                                  {"2  two is {{2}} []"},
	"Front,Back\n\"```\nx ___\n```\",x^{2}\n{{c1::Paris}} is big,":            {"2  ```\nx ___\n```\n\n{{x^{2} }} []", "5  {{Paris}} is big []"},
	"a {{1}}\r\ntags: x\r\n---\r\n---\r\n\r\nb {{2}}\r\ntags: y\r\nmore":      {"1  a {{1}} [x]", "6  b {{2}}\nmore [y]"},
	"{{c1::Paris::city}} is in {{c2::France}}\n{{c1::a}} and {{c1::b}}":       {"1  {{Paris}} (city) is in France []", "1  Paris is in {{France}} []", "2  {{a}} and […] []", "2  […] and {{b}} []"},
	"#html:false\n{{c1::a {{c2::b}}}} <b>\n{{c1::\\frac{1}{2}}} is a half":    {"2  {{a b}} &lt;b> []", "2  a {{b}} &lt;b> []", "3  {{\\frac{1}{2} }} is a half []"},
	"#separator:tab\n#html:true\n#guid column:1\n#notetype column:2\n#deck column:3\n#tags column:6\n" +
		"g1\tBasic\tD\t\"<div>x<sup>2</sup>&nbsp;&lt;i&gt;</div><img src=\"\"a%20b.gif\"\">\"\t<b>R&amp;D</b>\tm::n o\n" +
		"g2\tBasic (and reversed card)\tD\tdog\tperro\t\n" +
		"g3\tCloze\tD\t{{c2::One}}<br>two\textra\tp\n": {
		"7 g1 x^2 &lt;i>\n\n{{R&D}} [m::n o] image-1=a b.gif", "8 g2 dog\n\n{{perro}} []", "8 g2-r perro\n\n{{dog}} []", "9 g3-c2.1 {{One}}\n\ntwo [p]",
	},
}

func TestWhatPupilsCouldNotAnswerIsNamed(t *testing.T) {
	if _, err := read("#html:true\n{{c1::image-occlusion:rect:left=.1}}\t<img src=a.gif>"); err == nil || !strings.Contains(err.Error(), "line 2: an image occlusion") {
		t.Errorf("got %v", err)
	}
	s, err := read("Question,Answer,Elo\nQ,short,1.200\nR," + strings.Repeat("long ", 13) + ",")
	if err != nil || *s.Cards[0].Elo != 1200 || len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], "characters: line 3.") {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestSamples(t *testing.T) {
	for text, want := range samples {
		s, err := read(text)
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := describe(s); !slices.Equal(got, want) {
			t.Errorf("%q:\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestBulkTextReadsAsInVueSkuilder(t *testing.T) {
	for _, vector := range gjson.GetBytes(shareddata.Read(t, "course/learner-vectors.json"), "bulk").Array() {
		text := vector.Get("text").Str
		// These two record its faults. The samples have the right readings.
		if strings.Contains(text, "\r") || strings.HasSuffix(text, "last line") {
			continue
		}
		s, err := read(text)
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		same := func(card Card, want gjson.Result) bool {
			return card.Text == want.Get("markdown").Str && slices.Equal(card.Tags, jsondoc.Strings(want.Get("tags"))) && codec.Or(card.Elo, 0) == want.Get("elo").Num
		}
		if !slices.EqualFunc(s.Cards, vector.Get("want").Array(), same) {
			t.Errorf("%q: got %q", text, describe(s))
		}
	}
}

func FuzzRead(f *testing.F) {
	for text := range samples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := read(text); err == nil && (len(s.Cards) == 0 || s.Cards[0].Line < 1) {
			t.Errorf("got %+v", s)
		}
	})
}

func FuzzWrittenCardReadsBack(f *testing.F) {
	for _, text := range []string{"1 + 1 = {{2}}", "{{-3||=1|a,b}} it is", "a ___ {{b}}", "{{a}} {{b}}", "none", " ", "q\n\n{{a||b, c}}", "{{c1::x}}", "a {{b||1,2|3}}", "x {{a|b||c}}"} {
		f.Add(text, "a, b")
	}
	f.Fuzz(func(t *testing.T, text, tag string) {
		if !utf8.ValidString(text+" "+tag) || strings.Contains(text+tag, "\r") || tag == "" {
			return
		}
		var written strings.Builder
		if err := WriteCSV(&written, []Card{{ID: "c-1", Text: text, Tags: []string{tag}, Elo: new(950.125)}}); err != nil {
			t.Fatal(err)
		}
		s, err := read(written.String())
		if err != nil {
			t.Fatalf("%q: %v", written.String(), err)
		}
		if card := s.Cards[0]; card.Text != strings.TrimSpace(text) || !slices.Equal(card.Tags, []string{tag}) || *card.Elo != 950.125 || card.Fault != "" {
			t.Errorf("%q reads as %+v", written.String(), card)
		}
	})
}

func TestWorkbookAnswersAreAsTheTeacherSeesThem(t *testing.T) {
	book := excelize.NewFile()
	defer book.Close()
	styles := []excelize.Style{{}, {NumFmt: 12}, {NumFmt: 2}, {NumFmt: 9}, {NumFmt: 20}, {CustomNumFmt: new(`"£"0.00`)}}
	err := book.SetSheetRow("Sheet1", "A1", &[]string{"Question", "Answer", "Elo"})
	for i, style := range styles {
		line := fmt.Sprint(i + 2)
		id, styleErr := book.NewStyle(&style)
		err = errors.Join(err, styleErr, book.SetSheetRow("Sheet1", "A"+line, &[]any{"Q", 0.5, "1,200"}), book.SetCellStyle("Sheet1", "B"+line, "B"+line, id))
	}
	data, writeErr := book.WriteToBuffer()
	if err := errors.Join(err, writeErr); err != nil {
		t.Fatal(err)
	}
	s, err := ReadWorkbook(data.Bytes(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"2  Q {{0.5}} []", "3  Q {{1/2}} []", "4  Q {{0.50}} []", "5  Q {{50%}} []", "6  Q {{12:00}} []", "7  Q {{£0.50}} []"}
	if got := describe(s); !slices.Equal(got, want) || *s.Cards[0].Elo != 1200 {
		t.Errorf("got %q, rated %v", got, *s.Cards[0].Elo)
	}
}
