package importer

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/lint"
	"github.com/tenon/tenon/gen/internal/specfile"
	"github.com/tenon/tenon/gen/internal/tree"
)

// maxRounds is ample: each round repairs at least one level of nesting.
const maxRounds = 30

// Settled is an import that the generator and lint accept.
type Settled struct {
	// Files are by their paths within the project.
	Files map[string][]byte
	Model *ir.Model
}

// Settle has the generator and lint themselves judge the files, and repairs what they
// refuse: it names what collides in Go, and drops and notes what cannot be enforced.
// Load is given the files by their paths, which start with specDir.
func (t *Toolset) Settle(specDir string, load func(files map[string][]byte) (*ir.Model, error)) (Settled, error) {
	s := settler{Toolset: t, dir: path.Join(specDir, t.name), names: map[string]bool{}, texts: map[string][]byte{}}
	for file := range t.files {
		s.write(file)
	}
	for round := 0; ; round++ {
		model, err := load(s.texts)
		findings, refused := errors.AsType[diag.List](err)
		if err == nil {
			findings = slices.DeleteFunc(lint.Errors(model), func(f diag.Finding) bool { return !strings.HasPrefix(f.File, s.dir+"/") })
		}
		if !refused && len(findings) == 0 {
			return Settled{s.texts, model}, err
		}
		if findings = causes(findings); round == maxRounds || !s.repairAll(findings, !refused) {
			return Settled{}, findings
		}
	}
}

type settler struct {
	*Toolset
	dir string
	// texts hold the files as they are to be written. A file's value is dropped until a finding is about it.
	texts map[string][]byte
	// names are the Go names that have been given out.
	names map[string]bool
}

// causes leaves out collisions and bad examples while there are other faults, which can be their cause.
func causes(findings diag.List) diag.List {
	secondary := func(f diag.Finding) bool {
		return strings.HasSuffix(f.Rule, "-collision") || f.Rule == "invalid-example"
	}
	if primary := slices.DeleteFunc(slices.Clone(findings), secondary); len(primary) > 0 {
		return primary
	}
	return findings
}

func (s settler) write(file string) {
	s.texts[path.Join(s.dir, file)], s.files[file] = []byte(specfile.YAML(s.files[file])), nil
}

// open reads a file's text back, which gives each value the place that findings name.
func (s settler) open(file string) *tree.Node {
	if name := path.Join(s.dir, file); s.files[file] == nil && s.texts[name] != nil {
		s.files[file], _ = specfile.Parse(name, s.texts[name]) // a failure is among the findings
	}
	return s.files[file]
}

func (s settler) repairAll(findings diag.List, fromLint bool) (repaired bool) {
	renamed := map[*tree.Node]bool{}
	for _, finding := range findings {
		file, ours := strings.CutPrefix(finding.File, s.dir+"/")
		if !ours || s.open(file) == nil {
			continue
		}
		chain := chainTo(s.files[file], finding.Pos)
		// Renaming a schema renames those within it, which may settle them too.
		if chain == nil || (finding.Rule == ir.TypeCollision && slices.ContainsFunc(chain, func(l link) bool { return renamed[l.node] })) {
			continue
		}
		if finding.Rule == ir.TypeCollision {
			renamed[chain[len(chain)-1].node] = true
		}
		if fromLint && finding.Rule != "pattern-dialect" {
			repaired = s.silence(file, finding.Rule)
		} else {
			repaired = s.repair(file, finding, chain) || repaired
		}
	}
	for file, node := range s.files {
		if node != nil {
			s.write(file)
		}
	}
	return repaired
}

// silence has lint pass what the source has, and its callers may depend on.
func (s settler) silence(file, rule string) bool {
	owner := s.files[file]
	if !strings.HasPrefix(file, "tools/") {
		owner = s.open(manifestFile)
	}
	if owner.Get("lint") == nil {
		owner.Set("lint", tree.NewObject().Set("ignore", tree.NewObject()))
	}
	owner.Get("lint").Get("ignore").Set(rule, tree.NewString("It is so at the source, and callers may depend on it."))
	s.note(file, "some clients refuse what the source has here, and lint's rule %s was silenced", rule)
	return true
}

// link is a value on the way from a file's root, and its key in its parent.
type link struct {
	key  string
	node *tree.Node
}

// chainTo returns the way to the value, or the key, at pos.
func chainTo(node *tree.Node, pos diag.Pos) []link {
	chain := []link{{node: node}}
	for _, item := range node.Items {
		if rest := chainTo(item, pos); rest != nil {
			return append(chain, rest...)
		}
	}
	for _, member := range node.Members {
		if rest := chainTo(member.Value, pos); rest != nil {
			rest[0].key = member.Key
			return append(chain, rest...)
		}
	}
	if node.Pos == pos || slices.ContainsFunc(node.Members, func(m tree.Member) bool { return m.Pos == pos }) {
		return chain
	}
	return nil
}

func (s settler) repair(file string, finding diag.Finding, chain []link) bool {
	node := chain[len(chain)-1].node
	switch finding.Rule {
	case ir.MethodCollision:
		s.files[file].Set("goName", s.freshName(finding.Subject))
	case ir.TypeCollision:
		s.rename(node, "x-go-name", finding.Subject)
	case ir.FieldCollision:
		s.rename(node, "x-go-field", finding.Subject)
	case "endless-value":
		node.Set("x-go-type", tree.NewString("json.RawMessage"))
	case "invalid-example":
		for i, l := range slices.Backward(chain) {
			if l.key == "examples" && l.node.Kind == tree.Array {
				chain[i-1].node.Delete("examples")
				s.note(file, "examples that break their own schema were dropped")
				return true
			}
		}
		return false
	case "invalid-keyword", "unknown-keyword", "unknown-ref", "endless-ref", "invalid-schema", "pattern-dialect":
		return s.drop(file, finding, chain)
	default:
		return false
	}
	return true
}

// particulars are the parts of a finding that differ between two of one kind.
var particulars = regexp.MustCompile(`(?s) \(error parsing.*|\. Clients compile.*`)

// drop removes the keyword that a finding is about.
func (s settler) drop(file string, finding diag.Finding, chain []link) bool {
	last := chain[len(chain)-1]
	reason, _, _ := strings.Cut(finding.Message, "; did you mean")
	if finding.Rule == "invalid-schema" {
		*last.node = *tree.NewObject()
	} else if i := slices.IndexFunc(last.node.Members, func(m tree.Member) bool { return m.Pos == finding.Pos }); i >= 0 && !strings.HasPrefix(reason, last.key+" is ") {
		last.node.Members = slices.Delete(last.node.Members, i, i+1)
	} else if len(chain) < 2 || chain[len(chain)-2].node.Delete(last.key) == nil {
		return false
	}
	s.note(file, "dropped, and so not enforced (%s)", particulars.ReplaceAllString(reason, ""))
	return true
}

// rename gives a schema a Go name. If it has been given one to no avail, its value is held as raw JSON, which needs none.
func (s settler) rename(node *tree.Node, keyword, subject string) {
	if node.Kind == tree.Bool {
		allows := node.True()
		if *node = *tree.NewObject(); !allows {
			node.Set("not", tree.NewObject())
		}
	}
	if given := node.Get(keyword).Str(); given != "" && !strings.HasPrefix(subject, given) {
		node.Set("x-go-type", tree.NewString("json.RawMessage"))
	}
	node.Set(keyword, s.freshName(subject))
}

func (s settler) freshName(taken string) *tree.Node {
	for n := 2; ; n++ {
		if name := taken + strconv.Itoa(n); !s.names[name] {
			s.names[name] = true
			return tree.NewString(name)
		}
	}
}
