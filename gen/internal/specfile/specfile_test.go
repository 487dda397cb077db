package specfile

import (
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/internal/tree"
)

func TestScalarsFollowYAML12(t *testing.T) {
	node, err := Parse("a.yaml", []byte("a: [1e3, 010, 0x1F, +.5, no, '1', 2026-01-02, ~, True, 18446744073709551616]\nb: &x {k: 1}\nc: {<<: *x, 200: ok}"))
	want := `{"a":[1e3,10,31,0.5,"no","1","2026-01-02",null,true,18446744073709551616],"b":{"k":1},"c":{"200":"ok","k":1}}`
	if node.JSON() != want {
		t.Errorf("got %s (%v)", node.JSON(), err)
	}
}

func TestAColonWithNoSpaceAfterItIsText(t *testing.T) {
	node, err := Parse("a.yaml", []byte("at: {enum: [09:00, 12:30, repo:read, 16:9, http://a/b?c, late], k:v: a:b}"))
	if want := `{"at":{"enum":["09:00","12:30","repo:read","16:9","http://a/b?c","late"],"k:v":"a:b"}}`; node.JSON() != want {
		t.Errorf("got %s (%v)", node.JSON(), err)
	}
}

func TestAliasesCannotExplode(t *testing.T) {
	text := "a: &a [1, 1, 1, 1]\n"
	for c := 'b'; c <= 'z'; c++ {
		text += strings.NewReplacer("N", string(c), "P", string(c-1)).Replace("N: &N [*P, *P, *P, *P]\n")
	}
	if _, err := Parse("a.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), "aliases expand") {
		t.Errorf("got %v", err)
	}
}

func FuzzWrittenYAMLReadsBack(f *testing.F) {
	for _, seed := range []string{"plain", "a: b # c", "two\n\n  lines", " x ", "null", "1e3", "it's \"q\" \\", "- [a]", "\t\x00é\u2028", "", "<<", "a\n# b\n---\nc"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := tree.NewString(strings.ToValidUTF8(text, ""))
		inner := tree.NewObject().Set(s.Text, s)
		want := tree.NewObject().Set("key", s).Set("list", tree.NewArray(s, inner, tree.NewArray(inner))).Set("object", tree.NewObject().Set("inner", inner))
		if got, err := Parse("a.yaml", []byte(YAML(want))); got.JSON() != want.JSON() {
			t.Fatalf("%s\nreads as %s (%v)", YAML(want), got.JSON(), err)
		}
	})
}

func TestNestingPastTheLimitIsRefused(t *testing.T) {
	for _, c := range []struct{ file, open, shut string }{
		{"a.json", `{"a":`, "}"}, {"a.json", "[", "]"}, {"a.yaml", "{a: ", "}"}, {"a.yaml", "[ ", "]"}, {"a.yaml", "- ", ""},
	} {
		for levels, refused := range map[int]bool{499: false, 502: true, 20_000: true} {
			_, err := Parse(c.file, []byte(strings.Repeat(c.open, levels)+"1"+strings.Repeat(c.shut, levels)))
			if (err != nil) != refused || (refused && !strings.Contains(err.Error(), "500 levels")) {
				t.Errorf("%d of %q in %s: %.200v", levels, c.open, c.file, err)
			}
		}
	}
}
