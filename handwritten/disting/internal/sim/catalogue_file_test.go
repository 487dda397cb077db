package sim_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tenon/tenon/handwritten/disting/internal/rig"
	"github.com/tenon/tenon/handwritten/disting/internal/sim"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

const small = `{"firmware": "1.14", "enumSets": {"bus": ["None", "Input 1", "Input 2"]}, "algorithms": [
{"guid": "gain", "name": "Gain", "pages": [{"name": "Main", "parameters": [0, 1]}], "parameters": [
{"number": 0, "name": "Input", "min": 0, "max": 2, "default": 1, "unit": 1, "enumSet": "bus"},
{"number": 1, "name": "Output", "min": 0, "max": 2, "default": 2, "unit": 1, "enumSet": "bus"},
{"number": 2, "name": "Output mode", "min": 0, "max": 1, "default": 1, "unit": 1, "enumStrings": ["Add", "Replace"]}]}]}`

func TestCatalogueAsEditorsSaveIt(t *testing.T) {
	utf16 := "\xFF\xFE" + strings.Join(strings.Split(small, ""), "\x00") + "\x00"
	for _, text := range []string{small, "\uFEFF" + strings.ReplaceAll(small, "\n", "\r\n"), utf16} {
		catalogue, err := sim.ParseCatalogue([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		module := rig.New(t, catalogue)
		module.Panel(&sysex.Add{GUID: "gain"})
		var r sysex.Routing
		module.Peek(sysex.Query{Op: sysex.AskRouting}, &r)
		if r.Wide || len(r.Reads) != 1 || r.Reads[0] != 1 || len(r.Replaces) != 1 || r.Replaces[0] != 2 {
			t.Errorf("got %+v, want bus 1 read and bus 2 replaced, in narrow masks", r)
		}
	}
}

func TestBadCatalogues(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`"max": 1,`, `"max": 1.5,`, "line 5: algorithms.parameters.max must be a whole number without a point or quotes, not number 1.5"},
		{`"Gain",`, `"Gain"`, "line 2 is not JSON"},
		{`"algorithms"`, `"algos"`, `"algorithms" must list`},
		{`"gain"`, `"gai"`, `/algorithms/0 ("gai"): the guid "gai" is not 4 characters long`},
		{`"gain"`, `"gäin"`, `"gäin" is not plain ASCII`},
		{`"number": 2`, `"number": 1`, "use each of 0 to 2 once"},
		{`"default": 2`, `"default": 3`, `parameter 1 ("Output"): the default 3 is not between min 0 and max 2`},
		{`{"bus"`, `{"buses"`, `enumSets has no "bus"`},
		{`"Replace"`, `"Rëplace"`, "is not plain ASCII"},
		{`"max": 1,`, `"max": 40000,`, "40000 does not fit"},
		{`[0, 1]`, `[0, 3]`, `page "Main" lists a parameter outside 0 to 2`},
	} {
		if _, err := sim.ParseCatalogue([]byte(strings.Replace(small, c.from, c.to, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %s", c.to, err, c.want)
		}
	}
}

func TestCatalogueLimits(t *testing.T) {
	for _, c := range []struct {
		algorithm, item string
		limit           int
		want            string
	}{
		{`"parameters": [%s]`, `{}`, 255, "1 to 255 parameters"},
		{`"parameters": [{}], "specifications": [%s]`, `{}`, 3, "at most 3 specifications"},
		{`"parameters": [{"unit": 1, "enumStrings": [%s]}]`, `"A"`, 127, "at most 127 labels"},
	} {
		parse := func(count int) error {
			items := strings.Repeat(","+c.item, count)[1:]
			_, err := sim.ParseCatalogue(fmt.Appendf(nil, `{"algorithms": [{"guid": "many", "name": "Many", `+c.algorithm+`}]}`, items))
			return err
		}
		if at, past := parse(c.limit), parse(c.limit+1); at != nil || !strings.Contains(fmt.Sprint(past), c.want) {
			t.Errorf("got %v at the limit and %v past it, want %s", at, past, c.want)
		}
	}
}

func TestStateOutlivesItsCatalogue(t *testing.T) {
	other, err := sim.ParseCatalogue([]byte(small))
	if err != nil {
		t.Fatal(err)
	}
	state := sim.Builtin().NewState()
	frame, _ := sysex.Encode(0, &sysex.Query{Op: sysex.AskValues, Slot: 2})
	before := string(sim.New(sim.Builtin(), state).Handle(frame))
	if reply := sim.New(other, state).Handle(frame); reply == nil || len(reply) >= len(before) {
		t.Errorf("an unknown algorithm answers % X, want one value", reply)
	}
	if after := string(sim.New(sim.Builtin(), state).Handle(frame)); after != before {
		t.Errorf("values were lost: % X, want % X", after, before)
	}
}

// FuzzCatalogue checks that whatever is accepted makes a module that answers.
func FuzzCatalogue(f *testing.F) {
	f.Add(small)
	f.Fuzz(func(t *testing.T, text string) {
		catalogue, err := sim.ParseCatalogue([]byte(text))
		if err != nil {
			return
		}
		module := rig.New(t, catalogue)
		var first sysex.Algorithm
		module.Peek(sysex.Query{Op: sysex.AskAlgorithm}, &first)
		module.Panel(&sysex.Add{GUID: first.GUID})
		module.Peek(sysex.Query{Op: sysex.AskValues}, new(sysex.Values))
		module.Peek(sysex.Query{Op: sysex.AskRouting}, new(sysex.Routing))
		module.Peek(sysex.Query{Op: sysex.AskText}, new(sysex.Text))
	})
}
