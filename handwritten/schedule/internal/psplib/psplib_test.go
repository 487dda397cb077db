package psplib

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
)

var samples = map[Format]string{
	MM:   "1@2[{0 []}] 2@2[{3 [{0 2} {1 6}]} {5 [{0 1}]}] 3@2[{4 [{0 2} {1 1}]}] 4@2[{0 []}] 1>2 1>3 2>4 3>4 [R1 N1] [{3 false} {7 true}] []",
	SCH:  "0@0![{0 []}] 1@0[{3 [{0 2}]}] 2@0[{4 [{0 2}]}] 3@0[{0 []}] 0>1s0 0>2s0 1>2s1 1>3s3 2>0s-9 2>1s-5 2>3s4 [R1] [{3 false}] []",
	RCP:  "1@0[{0 []}] 2@0[{3 [{0 2}]}] 3@0[{4 [{0 2} {1 1}]}] 4@0[{0 []}] 1>2 1>3 2>4 3>4 [R1 R2] [{3 false} {1 false}] []",
	RCMP: "1:1@0[{3 [{0 2}]}] 1:2@0[{1 []}] 2:1@5[{4 [{0 2}]}] 2:2@5[{0 []}] 1:1>1:2 1:1>2:2 2:1>2:2 [R1] [{3 false}] [1 1 2 2]",
}

func sample(t testing.TB, format Format) string {
	t.Helper()
	data, err := os.ReadFile("testdata/small." + string(format))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func describe(in *Instance) string {
	var b strings.Builder
	for i, a := range in.Problem.Activities {
		var modes []string
		for _, mode := range a.Modes {
			modes = append(modes, fmt.Sprintf("{%d %v}", mode.Duration, mode.Demands))
		}
		fmt.Fprintf(&b, "%s@%d%s%v ", in.IDs[i], a.Release, map[bool]string{true: "!"}[a.Deadline.Set], modes)
	}
	for _, l := range in.Problem.Links {
		fmt.Fprintf(&b, "%s>%s%s ", in.IDs[l.From], in.IDs[l.To], map[bool]string{true: fmt.Sprint("s", l.Lag)}[!l.Type.FromEnd()])
	}
	var resources []string
	for _, r := range in.Problem.Resources {
		resources = append(resources, fmt.Sprintf("{%d %v}", r.Capacity, r.Budget))
	}
	return b.String() + fmt.Sprint(in.Resources, resources, in.Projects)
}

func TestReadsEachFormatHoweverItIsSaved(t *testing.T) {
	for format, want := range samples {
		clean := sample(t, format)
		for name, text := range map[string]string{
			"clean":       clean,
			"crlf":        strings.ReplaceAll(clean, "\n", "\r\n"),
			"tabs":        strings.ReplaceAll(clean, " ", "\t"),
			"blank lines": "\n" + strings.ReplaceAll(clean, "\n", " \n\n"),
			"no last end": strings.TrimSpace(clean),
		} {
			in, err := Read([]byte(text), format)
			if err != nil {
				t.Fatalf("%s, %s: %v", format, name, err)
			}
			if got := describe(in); got != want {
				t.Errorf("%s, %s:\n got %s\nwant %s", format, name, got, want)
			}
			if got, _ := Detect(text); got != format {
				t.Errorf("%s, %s: detected %q", format, name, got)
			}
		}
	}
}

func TestFaultsNameTheLine(t *testing.T) {
	for _, c := range []struct {
		format         Format
		old, new, want string
	}{
		{MM, "2   3\n", "2   9\n", `line 14: a successor should be a whole number from 1 to 4, not "9"`},
		{MM, "2   3\n", "2\n", "line 14: the line ends where a successor should be"},
		{MM, "2   3\n", "2 3 4\n", `line 14: "4" is more than the counts allow for`},
		{MM, "):  4", "):  9999999", "line 18: the section ends where the successors of job 5 should be"},
		{MM, "):  4", "):  10000001", "line 2: the number of jobs should be a whole number from 0 to 10000000"},
		{SCH, "2 1 4 2", "2 2 4 2", "line 8: "},
		{MM, "5       1", "2.5     1", `line 24: a duration should be a whole number`},
		{MM, ":  0   D", ":  1   D", "line 6: the number of doubly constrained resources"},
		{MM, "jobs (incl", "(incl", "line 12: no line such as"},
		{MM, "RESOURCEAVAILABILITIES:", "", "line 30: expected the RESOURCE AVAILABILITIES section"},
		{MM, "    3    7\n", "    3    7\n4 4\n", `line 31: "4" is more than`},
		{SCH, "[-5]", "[x]", `line 4: a lag should be a whole number`},
		{SCH, "2 1 4 2", "5 1 4 2", `line 8: the activity number should be 2, not "5"`},
		{RCP, "4 2\n", "5 2\n", "line 7: the file ends where a duration should be"},
		{RCP, "0 0 0 0\n", "0 0 0 0\n1\n", `line 8: "1" is more than`},
		{RCMP, "1:2 2:2", "1:2 3:1", `line 8: successor "3:1" is not in the file`},
	} {
		_, err := Read([]byte(strings.Replace(sample(t, c.format), c.old, c.new, 1)), c.format)
		if err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%s with %q: got %v, want %s", c.format, c.new, err, c.want)
		}
	}
}

func TestDetectLeavesOtherTextAlone(t *testing.T) {
	for _, text := range []string{"", "id,name\n1,a", "<Project/>", "1 2 3\n", "ERMHDR\t8.0"} {
		if format, ok := Detect(text); ok {
			t.Errorf("%q detected as %s", text, format)
		}
	}
}

func FuzzRead(f *testing.F) {
	for format := range samples {
		f.Add(sample(f, format))
	}
	f.Fuzz(func(t *testing.T, text string) {
		Detect(text)
		for format := range samples {
			in, err := Read([]byte(text), format)
			if line := 0; err != nil {
				if _, _ = fmt.Sscanf(err.Error(), "line %d:", &line); line < 1 || line > len(text)+1 {
					t.Fatalf("%s: no line in %v", format, err)
				}
				continue
			}
			if len(in.IDs) != len(in.Problem.Activities) || len(in.Resources) != len(in.Problem.Resources) {
				t.Fatalf("%s: the names do not match the problem", format)
			}
			if again, _ := Read([]byte(text+"\n"), format); !reflect.DeepEqual(in, again) {
				t.Fatalf("%s: a last line break changes the result", format)
			}
		}
	})
}
