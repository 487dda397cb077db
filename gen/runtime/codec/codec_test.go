package codec

import (
	"encoding/json"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func read[T any](text string, value func(*Decoder) T) (v T, err error) {
	err = UnmarshalExact([]byte(text), &v, func(d *Decoder, v *T) { *v = value(d) })
	return v, err
}

func FuzzScanAgreesWithTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-0.5e+3,true,null]}`, `"\ud83d\ude00\ud800é\/"`, `[1,]`, `{"a":1,}`, `01`, `-`, "\"\x01\"", "[\x00]", ` 1.25 `} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || len(text) > 200 {
			return
		}
		_, err := read(text, func(d *Decoder) []byte { return d.Raw(nil) })
		if (err == nil) != json.Valid([]byte(text)) && (err == nil || !strings.Contains(err.Error(), "levels deep")) {
			t.Fatalf("%q: %v", text, err)
		}
		var value any
		if json.Unmarshal([]byte(text), &value) != nil {
			return
		}
		switch want := value.(type) {
		case string:
			got, _ := read(string(appendString(nil, want)), (*Decoder).String)
			if direct, _ := read(text, (*Decoder).String); direct != want || got != want {
				t.Fatalf("%q: got %q and %q", text, direct, got)
			}
		case float64:
			if got, _ := read(text, (*Decoder).Float); got != want {
				t.Fatalf("%q: got %v", text, got)
			}
		}
	})
}

func TestNumbersAreExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	spell := func() string {
		text := strconv.FormatInt(random.Int64N(2001)-1000, 10)
		return text + []string{"", ".0", ".25", ".10", "e2", "e-1", ".5E+1", "000000000000"}[random.IntN(8)]
	}
	for range 5000 {
		a, b := spell(), spell()
		x, _ := new(big.Rat).SetString(a)
		y, _ := new(big.Rat).SetString(b)
		if got := parseDecimal(a).compare(parseDecimal(b)); got != x.Cmp(y) || Equal([]byte(a), []byte(b)) != (got == 0) {
			t.Fatalf("%s against %s: got %d", a, b, got)
		}
		if y.Sign() > 0 && parseDecimal(a).isMultipleOf(parseDecimal(b)) != new(big.Rat).Quo(x, y).IsInt() {
			t.Fatalf("whether %s is a multiple of %s", a, b)
		}
		n, err := read(a, (*Decoder).Int)
		if (err == nil) != x.IsInt() || (err == nil && n != x.Num().Int64()) {
			t.Fatalf("%s as an integer: %d, %v", a, n, err)
		}
		f := math.Float64frombits(random.Uint64())
		text, err := Marshal(&f, func(e *Encoder, v *float64) { e.Float(*v) })
		if back, _ := strconv.ParseFloat(string(text), 64); (err != nil) != (math.IsNaN(f) || math.IsInf(f, 0)) || (err == nil && back != f) {
			t.Fatalf("%v was written as %s (%v)", f, text, err)
		}
	}
}

func TestHugeNumbersAreRefusedAtOnce(t *testing.T) {
	for text, want := range map[string]string{
		"1e999999999999":          "fits in 64 bits",
		"1e-999999999999":         "expected an integer",
		strings.Repeat("9", 1001): "over 1000 characters",
	} {
		if _, err := read(text, (*Decoder).Int); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: %v", text, err)
		}
	}
}

func TestPatternsMatchAsRegexpDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var expression func(depth int) string
	expression = func(depth int) (source string) {
		for range random.IntN(4) {
			atom := pick("a", "b", "A", ".", "(?s:.)", "[a-z]", "[^a]", `\d`, `\S`, "é", "(?i:a)", "^", "$", "-")
			if depth > 0 && random.IntN(4) == 0 {
				atom = "(" + expression(depth-1) + "|" + expression(depth-1) + ")"
			}
			source += atom + pick("", "", "", "*", "+", "?", "{1,3}", "{2}", "*?")
		}
		return source
	}
	sources := []string{`\ba`, `(?m)^a$`, `a[ab]{12}$`}
	for _, source := range sources {
		if newAutomaton(source) != nil {
			t.Errorf("%s was not left to regexp", source)
		}
	}
	for range 600 {
		sources = append(sources, pick("", "^")+expression(2)+pick("", "$"))
	}
	for _, source := range sources {
		pattern, re := &Pattern{Source: source}, regexp.MustCompile(source)
		for range 150 {
			text := ""
			for range random.IntN(6) {
				text += pick("a", "a", "b", "A", "0", "-", " ", "\n", "é")
			}
			if pattern.Matches(text) != re.MatchString(text) {
				t.Fatalf("%s on %q", source, text)
			}
		}
	}
	for _, own := range []*Pattern{absoluteURIPattern, relativeURIPattern, durationPattern} {
		if newAutomaton(own.Source) == nil {
			t.Errorf("%s is left to regexp", own.Source)
		}
	}
}

func TestNearest(t *testing.T) {
	names := []string{"id", "name", "mass", "orbitalSpeed", "orbitalPhase", "dependencies", "lag"}
	for name, want := range map[string]string{
		"masss": "mass", "anme": "name", "orbital_speed": "orbitalSpeed", "speed": "orbitalSpeed", "ID": "id", "orbital": "", "colour": "", "": "",
	} {
		if got := Nearest(name, names); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
	for name, want := range map[string]string{"dependenceis": "dependencies", "tag": "", "uid": "", "note": ""} {
		if got := misspelling(name, names); got != want {
			t.Errorf("%q as a misspelling: got %q, want %q", name, got, want)
		}
	}
}

func TestFormatsAgainstTheSuite(t *testing.T) {
	dir := "../../../../shared/data/json-schema-test-suite/tests/draft2020-12/optional/format"
	if _, err := os.Stat(dir); err != nil && os.Getenv("TENON_TEST_REQUIRE") == "" {
		t.Skip("the JSON Schema Test Suite is not in ../shared/data")
	}
	for _, name := range Formats() {
		if _, example := HasFormat("", name); !formats[name].valid(example) {
			t.Errorf("%s: its own example is invalid", name)
		}
		data, err := os.ReadFile(filepath.Join(dir, name+".json"))
		if name == "byte" {
			continue // OpenAPI's, not JSON Schema's
		}
		var groups []struct {
			Description string
			Tests       []struct {
				Data  any
				Valid bool
			}
		}
		if err != nil || json.Unmarshal(data, &groups) != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for _, group := range groups {
			for _, c := range group.Tests {
				// A host name's punycode is not decoded.
				if text, ok := c.Data.(string); ok && !strings.Contains(strings.ToLower(text), "xn--") && formats[name].valid(text) != c.Valid {
					t.Errorf("%s %q: valid should be %t", name, text, c.Valid)
				}
			}
		}
	}
}

func TestFormatsReadByHandAgreeWithTheStandardLibrary(t *testing.T) {
	uuid := regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)
	clock := regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$`)
	email := regexp.MustCompile(strings.NewReplacer("WORD", "[\\w!#$%&'*+/=?^`{|}~-]+", "LABEL", "[[:alnum:]]([[:alnum:]-]*[[:alnum:]])?").Replace(`^WORD(\.WORD)*@LABEL(\.LABEL)*$`))
	isTime := func(s string) bool {
		_, err := time.Parse(time.RFC3339, strings.ToUpper(s))
		return err == nil && clock.MatchString(strings.ToUpper(s))
	}
	for _, c := range []struct {
		format, seed string
		valid        func(string) bool
	}{
		{"uuid", "123e4567-E89B-12d3-a456-4266141740ff", uuid.MatchString},
		{"email", "first.last+tag@mail-1.example.com", email.MatchString},
		{"date-time", "2024-02-29T23:19:09.5+13:30", isTime}, {"date-time", "1900-12-31t00:00:00z", isTime},
	} {
		for i := range len(c.seed) {
			for b := range 256 {
				for _, s := range []string{c.seed[:i] + string([]byte{byte(b)}) + c.seed[i+1:], c.seed[:i]} {
					if ok, _ := HasFormat(s, c.format); ok != c.valid(s) {
						t.Errorf("%q: got %t", s, ok)
					}
				}
			}
		}
	}
}
