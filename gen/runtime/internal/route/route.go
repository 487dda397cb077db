// Package route finds the resource that a URI names. Start at [Router].
package route

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
)

// Router maps URI templates to values. A template may hold {name} variables,
// each within one path segment, and end in a {?a,b} query.
type Router[T any] struct {
	routes []route[T] // most specific first
}

type route[T any] struct {
	template string
	// literals stand before, between and after the variables.
	literals  []string
	variables []string
	query     []string
	value     T
}

// Add registers a template.
func (r *Router[T]) Add(template string, value T) {
	added := route[T]{template: template, value: value}
	path, query, hasQuery := strings.Cut(template, "{?")
	if hasQuery {
		added.query = strings.Split(strings.TrimSuffix(query, "}"), ",")
	}
	for {
		literal, rest, found := strings.Cut(path, "{")
		added.literals = append(added.literals, literal)
		if !found {
			break
		}
		var name string
		name, path, _ = strings.Cut(rest, "}")
		added.variables = append(added.variables, name)
	}
	r.routes = append(r.routes, added)
	slices.SortStableFunc(r.routes, func(a, b route[T]) int {
		return cmp.Or(b.literalSize()-a.literalSize(), len(a.variables)-len(b.variables), len(a.query)-len(b.query))
	})
}

func (r *route[T]) literalSize() int {
	size := 0
	for _, literal := range r.literals {
		size += len(literal)
	}
	return size
}

// Match returns the value of the most specific template that uri fits: the
// one with the most fixed text, so an exact URI always wins. The variables are
// percent-decoded. The error says why nothing fits.
func (r *Router[T]) Match(uri string) (value T, variables map[string]string, err error) {
	path, query, _ := strings.Cut(uri, "?")
	refusedSize := 0
	for i := range r.routes {
		candidate := &r.routes[i]
		// A looser template must not take a fixed word for a variable just because the query is wrong.
		if err != nil && candidate.literalSize() < refusedSize {
			break
		}
		if candidate.template == uri && len(candidate.variables)+len(candidate.query) == 0 {
			return candidate.value, map[string]string{}, nil
		}
		values, ok := split(path, candidate.literals)
		if !ok {
			continue
		}
		variables, problem := candidate.decode(values, query)
		if problem == nil {
			return candidate.value, variables, nil
		}
		err, refusedSize = problem, candidate.literalSize()
	}
	if err == nil {
		err = r.unknown(uri)
	}
	return value, nil, err
}

// split returns the text of path between the literals.
func split(path string, literals []string) ([]string, bool) {
	rest, ok := strings.CutPrefix(path, literals[0])
	if !ok || len(literals) == 1 {
		return nil, ok && rest == ""
	}
	if rest, ok = strings.CutSuffix(rest, literals[len(literals)-1]); !ok {
		return nil, false
	}
	var values []string
	for _, literal := range literals[1 : len(literals)-1] {
		var value string
		if value, rest, ok = strings.Cut(rest, literal); !ok {
			return nil, false
		}
		values = append(values, value)
	}
	values = append(values, rest)
	return values, !slices.ContainsFunc(values, func(value string) bool { return value == "" || strings.Contains(value, "/") })
}

func (r *route[T]) decode(values []string, query string) (map[string]string, error) {
	variables := make(map[string]string, len(values))
	for i, value := range values {
		variables[r.variables[i]] = unescape(value, url.PathUnescape)
	}
	for pair := range strings.SplitSeq(query, "&") {
		if pair == "" {
			continue
		}
		name, value, _ := strings.Cut(pair, "=")
		name = unescape(name, url.QueryUnescape)
		if !slices.Contains(r.query, name) {
			return nil, fmt.Errorf("%s takes no query parameter %.200q%s", r.template, name, codec.Suggest(name, r.query))
		}
		if _, repeated := variables[name]; repeated {
			return nil, fmt.Errorf("the query parameter %q is given twice", name)
		}
		variables[name] = unescape(value, url.QueryUnescape)
	}
	return variables, nil
}

// unescape takes text that is not percent-encoded, such as "50%", as it stands.
func unescape(text string, decode func(string) (string, error)) string {
	if decoded, err := decode(text); err == nil {
		return decoded
	}
	return text
}

func (r *Router[T]) unknown(uri string) error {
	scheme, _, _ := strings.Cut(uri, ":")
	var all, related []string
	for _, candidate := range r.routes {
		all = append(all, candidate.template)
		if strings.HasPrefix(candidate.template, scheme+":") {
			related = append(related, candidate.template)
		}
	}
	if len(all) == 0 {
		return fmt.Errorf("no resource has the URI %.200q: this server has none", uri)
	}
	if related == nil {
		related = all
	}
	slices.Sort(related)
	return fmt.Errorf("no resource has the URI %.200q; the forms are %s", uri, strings.Join(related, ", "))
}
