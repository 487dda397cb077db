package schema

import (
	"go/token"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/tenon/tenon/gen/internal/tree"
)

// GoType is a type that a spec names for its values, by x-go-type or an override.
type GoType struct {
	// Path is the import path, or empty for []byte and string.
	Path, Name string
}

// The types that the generator knows.
var (
	GoString   = GoType{Name: "string"}
	GoBytes    = GoType{Name: "[]byte"}
	GoNumber   = GoType{"json", "Number"}
	GoRaw      = GoType{"json", "RawMessage"}
	GoTime     = GoType{"time", "Time"}
	GoDuration = GoType{"time", "Duration"}
)

// WantGoType describes what [ParseGoType] takes.
const WantGoType = "time.Time, time.Duration, []byte, json.Number, json.RawMessage, string, or an import path and a type, as in github.com/google/uuid.UUID"

func (t GoType) String() string { return strings.TrimPrefix(t.Path+"."+t.Name, ".") }

// ParseGoType reads a type as a spec writes it.
func ParseGoType(text string) (t GoType, ok bool) {
	if text == GoString.Name || text == GoBytes.Name {
		return GoType{Name: text}, true
	}
	dot := strings.LastIndexByte(text, '.')
	if dot < 0 {
		return t, false
	}
	if t = (GoType{text[:dot], text[dot+1:]}); t.Path == "encoding/json" && (t.Name == GoNumber.Name || t.Name == GoRaw.Name) {
		t.Path = "json"
	}
	// Any other single word, as in uuid.UUID, is a package's name and not its path.
	whole := strings.ContainsAny(t.Path, "./") || slices.Contains([]string{"time", "net", "regexp"}, t.Path) || t == GoNumber || t == GoRaw
	return t, whole && module.CheckImportPath(t.Path) == nil && token.IsIdentifier(t.Name) && token.IsExported(t.Name)
}

func wantGoType(n *tree.Node) string {
	_, ok := ParseGoType(n.Str())
	return unless(ok, WantGoType)
}

var tagKey = regexp.MustCompile(`^[A-Za-z_][\w.-]*$`)

func wantTags(n *tree.Node) string {
	return unless(n.Kind == tree.Object && !slices.ContainsFunc(n.Members, func(m tree.Member) bool {
		return m.Key == "json" || !tagKey.MatchString(m.Key) || m.Value.Kind != tree.String
	}), "an object of strings by tag, as in {db: created_at}; the json tag is the property's name")
}
