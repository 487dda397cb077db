// Package route finds the resource that a URI names. Start at [Router].
package route

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
)

// Router maps RFC 6570 templates to values.
type Router[T any] struct {
	routes []*route[T] // most specific first
}

type route[T any] struct {
	template string
	// fixed is how much fixed text the template has, and free how many variables outside its query.
	fixed, free, optional int
	// form is made at first use, since most runs of a server read no resource.
	form  func() form
	value T
}

// form is a template in its two parts. The query's keys may come in any order.
type form struct {
	// path has the fragment too.
	path pattern
	keys []queryKey
	// open says that a ? is part of a variable, and fragment that a # is not.
	open, fragment bool
}

type queryKey struct {
	name string
	// written is set for name=..., which must be there, and variable for {?name}.
	written  *pattern
	variable variable
	exploded bool
}

// Add registers a template.
func (r *Router[T]) Add(template string, value T, parameters ...catalog.Parameter) {
	added := &route[T]{template: template, value: value, fixed: len(template)}
	added.form = sync.OnceValue(func() form { return newForm(template, parameters) })
	for rest := template; strings.Contains(rest, "{"); {
		var inner string
		_, rest, _ = strings.Cut(rest, "{")
		inner, rest, _ = strings.Cut(rest, "}")
		added.fixed -= len(inner) + 2
		switch n := strings.Count(inner, ",") + 1; {
		case strings.IndexAny(inner, "?&") == 0:
			added.optional += n
		// One that can take slashes gives way to any number that cannot.
		case strings.HasPrefix(inner, "+") || strings.Contains(inner, "*"):
			added.free += 100 * n
		default:
			added.free += n
		}
	}
	r.routes = append(r.routes, added)
	slices.SortStableFunc(r.routes, func(a, b *route[T]) int { return cmp.Or(b.fixed-a.fixed, a.free-b.free, a.optional-b.optional) })
}

// cutAt splits a template before the first of some characters, or before the expression that it opens.
func cutAt(template string, starts ...string) (before, from string) {
	at := len(template)
	for _, start := range starts {
		if i := strings.Index(template, start); i >= 0 {
			at = min(at, i)
		}
	}
	return template[:at], template[at:]
}

func newForm(template string, parameters []catalog.Parameter) form {
	var lists []string
	for _, parameter := range parameters {
		if parameter.List {
			lists = append(lists, parameter.Name)
		}
	}
	path, fragment := cutAt(template, "{#", "#")
	path, query := cutAt(path, "{?", "{&", "?")
	f := form{path: compile(path+fragment, lists), open: query == "" && strings.Contains(path, "{+"), fragment: fragment != ""}
	written := expression.ReplaceAllStringFunc(query, func(text string) string {
		if text[1] != '?' && text[1] != '&' {
			return text
		}
		for name, exploded := range specs(text[2 : len(text)-1]) {
			f.keys = append(f.keys, queryKey{name: name, exploded: exploded, variable: variable{name: name, separator: ",", list: slices.Contains(lists, name)}})
		}
		return ""
	})
	for _, pair := range strings.FieldsFunc(strings.TrimPrefix(written, "?"), func(r rune) bool { return r == '&' }) {
		name, value, _ := strings.Cut(pair, "=")
		f.keys = append(f.keys, queryKey{name: unescape(name, url.QueryUnescape), written: new(compile(value, lists))})
	}
	return f
}

// maxURI is far above what any client or proxy sends.
const maxURI = 1 << 20

// Match returns the value of the most specific template that uri fits: the
// one with the most fixed text, so an exact URI always wins. The variables are
// percent-decoded, and a list is a JSON array. The error says why nothing fits.
func (r *Router[T]) Match(uri string) (value T, variables map[string]string, err error) {
	if len(uri) > maxURI {
		return value, nil, fmt.Errorf("the URI is over %d bytes long, which is the limit", maxURI)
	}
	refused := 0
	for _, candidate := range r.routes {
		// A looser template must not take a fixed word for a variable just because the query is wrong.
		if err != nil && candidate.fixed < refused {
			break
		}
		f := candidate.form()
		path, query := f.split(uri)
		variables := map[string]string{}
		if !f.path.match(path, variables, url.PathUnescape) {
			continue
		}
		fits, problem := f.matchQuery(query, variables)
		if fits && problem == nil {
			return candidate.value, variables, nil
		} else if fits {
			err, refused = fmt.Errorf("%s %w", candidate.template, problem), candidate.fixed
		}
	}
	if err == nil {
		err = r.unknown(uri)
	}
	return value, nil, err
}

func (f form) split(uri string) (path, query string) {
	fragment := ""
	if f.fragment {
		uri, fragment = cutAt(uri, "#")
	}
	if !f.open {
		uri, query, _ = strings.Cut(uri, "?")
	}
	return uri + fragment, query
}

// matchQuery adds the query's variables to into. Fits is false if the URI is plainly another template's.
func (f form) matchQuery(query string, into map[string]string) (fits bool, problem error) {
	given := map[string][]string{}
	var names []string
	for _, key := range f.keys {
		names = append(names, key.name)
	}
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if name = unescape(name, url.QueryUnescape); slices.Contains(names, name) {
			given[name] = append(given[name], value)
		} else if pair != "" && problem == nil {
			problem = fmt.Errorf("takes no query parameter %.200q%s", name, codec.Suggest(name, names))
		}
	}
	for _, key := range f.keys {
		switch values := given[key.name]; {
		case key.written != nil && (len(values) != 1 || !key.written.match(values[0], into, url.QueryUnescape)):
			return false, nil
		case key.written != nil || values == nil:
		case len(values) > 1 && (!key.exploded || !key.variable.list):
			problem = fmt.Errorf("has the query parameter %q once, but it is given twice", key.name)
		default:
			if key.exploded {
				key.variable.separator = "&"
			}
			into[key.name] = key.variable.value(strings.Join(values, "&"), url.QueryUnescape)
		}
	}
	return true, problem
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
