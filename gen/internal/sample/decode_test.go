package sample

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tenon/tenon/gen/internal/sample/generated/content"
	"github.com/tenon/tenon/gen/internal/sample/generated/kitchen"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/dynamic"
)

func roundTrip(text string, opts codec.Options) (encoded string, warnings []string, err error) {
	var order kitchen.Order
	if warnings, err = codec.Unmarshal([]byte(text), &order, kitchen.DecodeOrder, opts); err != nil {
		return "", nil, err
	}
	out, err := codec.Marshal(&order, kitchen.EncodeOrder)
	return string(out), warnings, err
}

func order(members string) string { return `{"table":"a1",` + members + `}` }

func TestValidValuesSurviveUnchanged(t *testing.T) {
	for _, members := range []string{
		`"waiter":null,"tip":null,"rush":false`,
		`"waiter":"null"`,
		`"tip":{"cents":-9223372036854775808,"serial":18446744073709551615}`,
		`"tip":{"cents":9007199254740993},"seed":9007199254740993,"code":"5"`,
		`"wait":"PT5M","seed":"5","code":5,"exact":0.30`,
		`"dishes":[],"labels":[],"stock":{}`,
		`"dishes":[{"kind":"pizza","slices":1,"crust":{"thin":[1.50,null]}}],"note":"é\n\"😀"`,
	} {
		if got, _, err := roundTrip(order(members), codec.Options{Repair: true}); got != order(members) {
			t.Errorf("%s became %s (%v)", order(members), got, err)
		}
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		`[]`:             `found an array; expected an object, whose fields are "table", "waiter", "tip", "rush", "size", "wait", "seed", "code", "exact", "at", "dishes", "labels", "stock", "recipe", "guest"`,
		`{"tabel":"a1"}`: `/table: is required, but missing; expected a string that matches ^[a-z][0-9]{1,2}$; found "tabel": did you mean "table"?`,
		`{"table":"A1"}`: `/table: found the string "A1"; expected a string that matches ^[a-z][0-9]{1,2}$`,
		`{"table":"a1"`:  `not valid JSON at byte 13: found the end of the text, expected ',' or '}'`,

		order(`"table":"b2"`):       `/table: is given twice; give it once`,
		order(`"size":"Meduim"`):    `/size: found the string "Meduim"; expected one of "small", "medium", "large", "x-large", "x_large"; did you mean "medium"?`,
		order(`"waiter":5`):         `/waiter: found 5; expected a string of at least 1 character or null`,
		order(`"rush":"yes"`):       `/rush: found the string "yes"; expected true or false`,
		order(`"exact":0.305`):      `/exact: found 0.305; expected a multiple of 0.01`,
		order(`"at":"2026-01-02"`):  `/at: found the string "2026-01-02"; expected the format date-time, such as "2026-03-14T09:30:00Z"`,
		order(`"labels":["a","a"]`): `/labels/1: found the string "a", the same as item 0; items must be unique`,
		order(`"wait":-1`):          `/wait: found -1; expected a number of at least 0`,
		order(`"wait":1e999`):       `/wait: found 1e999; expected a number between -1.7e308 and 1.7e308`,

		order(`"stock":{"a":1,"x/~":"1.5"}`):           "/stock/a: as a key: found the string \"a\", of 1 character; expected at least 2 characters\n/stock/x~1~0: found 1.5; expected an integer",
		order(`"tip":{"cents":9223372036854775808}`):   `/tip/cents: found 9223372036854775808; expected an integer that fits in 64 bits`,
		order(`"tip":{"cents":"\"5\""}`):               `/tip/cents: found the string "\"5\""; expected an integer`,
		order(`"tip":{"cents":null}`):                  `/tip/cents: found null; expected an integer`,
		order(`"tip":{"cents":1,"serail":2}`):          `/tip/serail: is not a known field; the fields are "cents", "serial"; did you mean "serial"?`,
		order(`"dishes":[{"slices":1}]`):               `/dishes/0/kind: is required, but missing; expected one of "soup", "pizza"`,
		order(`"dishes":[{"kind":"piza"}]`):            `/dishes/0/kind: found the string "piza"; expected one of "soup", "pizza"; did you mean "pizza"?`,
		order(`"dishes":[{"litres":0,"kind":"soup"}]`): `/dishes/0/litres: found 0; expected a number above 0 and at most 2`,
		order(`"recipe":{"all":[{"do":1}]}`):           `/recipe/all/0/do: found 1; expected a string`,
		order(`"guest":{"phone":"1","alergies":[]}`):   `/guest/alergies: is not a known field; did you mean "allergies"?`,

		order(`"guest":{"phone":"1","email":"a@b.c"}`):                      `/guest: found an object, which can be read as an object with phone and as an object with email; it must fit exactly one`,
		order(`"x":` + strings.Repeat("[", 128) + strings.Repeat("]", 128)): `nested more than 128 levels deep, which is the limit; send a flatter value`,
	} {
		if _, _, err := roundTrip(text, codec.Options{Repair: true}); fmt.Sprint(err) != want {
			t.Errorf("%s\n got: %v\nwant: %s", text, err, want)
		}
	}
}

func TestFaultsPastTwentyAreCounted(t *testing.T) {
	_, _, err := roundTrip(order(`"labels":[`+strings.Repeat("1,", 29)+`1]`), codec.Options{})
	if lines := strings.Split(fmt.Sprint(err), "\n"); len(lines) != 21 || lines[20] != "and 10 more faults" {
		t.Errorf("got %v", err)
	}
}

func TestRepair(t *testing.T) {
	for _, c := range []struct {
		sent, want string
		warnings   []string
	}{
		{sent: order(`"rush":"false","wait":" 5 "`), want: order(`"rush":false,"wait":5`)},
		{sent: order(`"tip":"null"`), want: order(`"tip":null`)},
		{sent: order(`"dishes":"[{\"slices\":\"3.0\",\"kind\":\"pizza\"}]"`), want: order(`"dishes":[{"kind":"pizza","slices":3}]`)},
		{sent: order(`"recipe":{"all":"[{\"do\":\"x\"}]"}`), want: order(`"recipe":{"all":[{"do":"x"}]}`)},
		{sent: `{"rush":null, "dishes":"" ,"table":"a1"}`, want: `{"table":"a1"}`, warnings: []string{
			`/rush: null is not a value of this field, so it was dropped, as if left out`,
			`/dishes: "" is not a value of this field, so it was dropped, as if left out`,
		}},
		{sent: order(`"guest":{"phone":"1","email":null}`), want: order(`"guest":{"phone":"1"}`), warnings: []string{
			`/guest/email: null is not a value of this field, so it was dropped, as if left out`,
		}},
	} {
		got, warnings, err := roundTrip(c.sent, codec.Options{Repair: true})
		if got != c.want || !cmp.Equal(warnings, c.warnings) {
			t.Errorf("%s became %s with %q (%v)", c.sent, got, warnings, err)
		}
		if _, _, err := roundTrip(c.sent, codec.Options{}); err == nil {
			t.Errorf("%s passed without repair", c.sent)
		}
	}
}

func TestUnknownKeysAreKeptWithAWarning(t *testing.T) {
	pizza := `{"kind":"pizza","slices":1,"toping":"x"}`
	_, got, _ := roundTrip(order(`"note":1,"dishes":[`+pizza+`,`+pizza+`]`), codec.Options{})
	want := []string{`/dishes/0/toping: unknown key, kept (and in 1 more place); did you mean "topping"?`, `/note: unknown key, kept`}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTrustedDataOutlivesAStricterRule(t *testing.T) {
	stored := `{"table":"Window","size":"huge","dishes":[{"kind":"soup","litres":9}]}`
	if got, _, err := roundTrip(stored, codec.Options{Trusted: true}); got != stored {
		t.Errorf("got %s (%v)", got, err)
	}
}

func TestDeepAlternativesAreNotTriedAgainAndAgain(t *testing.T) {
	for leaf, valid := range map[string]bool{`{"do":"x"}`: true, `{"do":1}`: false} {
		recipe := strings.Repeat(`{"all":[],"then":`, 100) + leaf + strings.Repeat("}", 100)
		_, _, err := roundTrip(order(`"recipe":`+recipe), codec.Options{Repair: true})
		if (err == nil) != valid || strings.Contains(fmt.Sprint(err), "too long") {
			t.Errorf("with %s: %v", leaf, err)
		}
	}
}

func TestDefaultsLeaveAbsenceVisible(t *testing.T) {
	var absent *kitchen.Order
	given := &kitchen.Order{Rush: new(false)}
	if !absent.RushOrDefault() || given.RushOrDefault() || given.SizeOrDefault() != kitchen.OrderPatchSizeMedium || given.LabelsOrDefault()[0] != "dine-in" {
		t.Error("a default is wrong")
	}
}

type dishNamer struct{}

func (dishNamer) VisitSoup(*kitchen.DishSoup) (string, error) { return "soup", nil }
func (dishNamer) VisitPizza(p *kitchen.DishPizza) (string, error) {
	return fmt.Sprint(p.Slices, " slices"), nil
}

func TestVisitor(t *testing.T) {
	if got, err := kitchen.VisitDish(kitchen.OrderExamples()[0].Dishes[0], dishNamer{}); got != "8 slices" {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := kitchen.VisitDish(nil, dishNamer{}); err == nil {
		t.Error("a nil dish was visited")
	}
}

func TestFamily(t *testing.T) {
	config, _, err := kitchen.ParseToppingConfig(kitchen.ToppingHerbs, []byte(`["basil"]`), codec.Options{})
	if !cmp.Equal(config, kitchen.ToppingConfig(kitchen.HerbsConfig{"basil"})) {
		t.Errorf("got %#v, %v", config, err)
	}
	if _, _, err := kitchen.ParseToppingConfig(kitchen.ToppingCheese, []byte(`{}`), codec.Options{}); fmt.Sprint(err) != "/grams: is required, but missing; expected an integer" {
		t.Errorf("got %v", err)
	}
	if cheese := kitchen.ToppingVariants[0]; cheese.Attributes["diet"] != "vegetarian" || cheese.Fields[0].Name != "grams" {
		t.Errorf("got %+v", cheese)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(order(`"waiter":null,"tip":"{\"cents\":\"1e2\"}","rush":null,"wait":"5","stock":{"ab":1},"x":[{}]`))
	f.Add(order(`"dishes":[{"litres":1.5,"kind":"soup"}],"recipe":{"all":[{"do":"\ud83d\ude00"}]},"guest":{"phone":""},"labels":["a"],"exact":1.10`))
	oracle := &dynamic.Schema{Source: string(content.Kitchen.Tools[0].InputSchema), Formats: true}
	f.Fuzz(func(t *testing.T, text string) {
		exact, _, exactErr := roundTrip(text, codec.Options{})
		repaired, _, repairErr := roundTrip(text, codec.Options{Repair: true})
		_, _, trustedErr := roundTrip(text, codec.Options{Trusted: true})
		if !json.Valid([]byte(text)) && (exactErr == nil || repairErr == nil || trustedErr == nil) {
			t.Fatalf("%q is not JSON, yet passed", text)
		}
		if exactErr == nil && (exact != repaired || len(oracle.Validate([]byte(text))) > 0) {
			t.Fatalf("%q passed; repaired it is %s, and the oracle says %v", text, repaired, oracle.Validate([]byte(text)))
		}
		if again, _, err := roundTrip(repaired, codec.Options{}); repairErr == nil && again != repaired {
			t.Fatalf("%q was read as %s, and that as %s (%v)", text, repaired, again, err)
		}
	})
}
