package xmltree

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"
)

const sample = `<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e "x">]><!-- first -->
<p:a id='1>' name = "x &amp; y"><b>1 &lt; 2<!-- <c> --><![CDATA[&amp;<]]>&#x416;</b><!-- mark this --><b/><c><b>deep</b></c></p:a>`

func TestTree(t *testing.T) {
	root, err := Parse(sample)
	if err != nil {
		t.Fatal(err)
	}
	comment, _ := root.Comment("mark ")
	got := []string{root.Name(), root.Attribute("id"), root.Attribute("name"), root.Get("b"), root.Child("c").Get("b"), root.Child("d").Get("b"), comment, root.String()}
	if want := []string{"a", "1>", "x & y", "1 < 2&amp;<Ж", "deep", "", "this ", "line 2"}; !slices.Equal(got, want) || len(slices.Collect(root.All("b"))) != 2 {
		t.Errorf("got %q", got)
	}
	for text, want := range map[string]string{
		"<a>\n<b></a>": "line 2: this is not well-formed XML, or is cut short: <b> is closed by </a>",
		"<a><b>":       "ends inside",
		"<a>1 < 2</a>": "&lt;",
		"<a b='></a>":  "ends inside",
		"<a>" + strings.Repeat("<b/>", MaxElements): "limit of 5000000 elements",
		strings.Repeat("<a>", 1000):                 "limit of 256",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gives %v", text, err)
		}
	}
}

// What encoding/xml reads has the same elements here.
func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add(`<a><b x="1">t</b><b/></a>`)
	type tree struct {
		XMLName  xml.Name
		Children []tree `xml:",any"`
	}
	var same func(Element, tree) bool
	same = func(e Element, want tree) bool {
		_, _ = e.Text(), e.Attribute("id")
		children := slices.DeleteFunc(slices.Collect(e.Children()), func(c Element) bool { return c.Name() == commentName })
		return strings.HasSuffix(want.XMLName.Local, e.Name()) && slices.EqualFunc(children, want.Children, same)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var want tree
		root, err := Parse(text)
		// Declarations, odd colons and deep nests are where the two may differ.
		plain := !strings.Contains(strings.NewReplacer("<!--", "", "<![CDATA[", "").Replace(text), "<!") && !strings.Contains(text, ":") && len(text) < 1000
		if valid := xml.Unmarshal([]byte(text), &want) == nil && plain; err == nil && !same(root, want) && valid || err != nil && valid {
			t.Errorf("another tree, or %v", err)
		}
	})
}
