package rest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/gen/runtime"
)

// request is an operation's request as it is put together.
type request struct {
	op        *Operation
	arguments map[string]gjson.Result
	keys      *keyring

	path           map[string]string
	query, cookies []string
	// signing are those of the query's pairs that hold a credential.
	signing  []string
	header   http.Header
	body     []byte
	warnings []string
}

func newRequest(ctx context.Context, op *Operation, arguments map[string]gjson.Result, keys *keyring) (*request, error) {
	r := &request{op: op, arguments: arguments, keys: keys, path: map[string]string{}}
	r.header = http.Header{"Accept": {cmp.Or(op.Accept, "application/json, */*;q=0.5")}}
	for _, p := range op.Parameters {
		if err := r.add(&p, r.value(&p)); err != nil {
			return nil, runtime.CodeInvalidArguments.Errorf("/%s: %w", cmp.Or(p.Argument, p.Name), err)
		}
	}
	return r, r.encodeBody(ctx)
}

func (r *request) value(p *Parameter) gjson.Result {
	switch secret := r.keys.secrets[p.Credential]; {
	case p.Value != "":
		return gjson.Parse(p.Value)
	case secret != "":
		quoted, _ := json.Marshal(secret) // a string always marshals
		return gjson.ParseBytes(quoted)
	case p.Credential != "":
		return gjson.Result{}
	}
	return r.arguments[p.Argument]
}

func (r *request) add(p *Parameter, value gjson.Result) error {
	if err := p.checkKeys(value, r.op.Parameters); err != nil {
		return err
	}
	switch {
	case p.In == "path":
		return r.addToPath(p, value)
	case value.Type == gjson.Null:
	case p.In == "query":
		pairs := p.encoded(value)
		if r.query = append(r.query, pairs...); p.Credential != "" {
			r.signing = append(r.signing, pairs...)
		} else if pairs == nil {
			r.notSent("/"+cmp.Or(p.Argument, p.Name), value, "a query")
		}
	case p.In == "cookie":
		r.cookies = append(r.cookies, p.encoded(value)...)
	case len(members(value)) > 0 || p.Style == "json":
		line := p.expand(value, verbatim)
		if strings.ContainsFunc(line, func(c rune) bool { return c < ' ' && c != '\t' || c == 0x7f }) {
			return errors.New("a header cannot hold a line break or a control character; give one line")
		}
		r.header.Set(p.Name, line)
	}
	return nil
}

// notSent warns of a null, or an empty list or object, since the caller may mean something by it.
func (r *request) notSent(at string, value gjson.Result, medium string) {
	r.warnings = append(r.warnings, at+" is "+value.Raw+", which "+medium+` cannot say, and was not sent; give "" where the schema takes that`)
}

// isFixed reports whether the server gives the value, and not the caller.
func (p *Parameter) isFixed() bool { return p.Value != "" || p.Credential != "" }

// sets reports whether an API may take a key for a name: many ignore case, and read name[...] as a part of name.
func sets(key, name string) bool {
	key, name = strings.ToLower(strings.ToUpper(key)), strings.ToLower(strings.ToUpper(name))
	return key == name || strings.HasPrefix(key, name+"[")
}

// checkKeys refuses an object whose keys, written as pairs, would stand beside a value that the server gives.
func (p *Parameter) checkKeys(value gjson.Result, others []Parameter) error {
	if !value.IsObject() || p.isFixed() || p.In == "path" || p.In == "header" {
		return nil
	}
	for _, pair := range p.pairs(value, verbatim) {
		if slices.ContainsFunc(others, func(other Parameter) bool { return other.isFixed() && other.In == p.In && sets(pair.name, other.Name) }) {
			return fmt.Errorf("the server sets %s itself; leave it out", pair.name)
		}
	}
	return nil
}

func (r *request) addToPath(p *Parameter, value gjson.Result) error {
	expanded := p.expand(value, p.escaper())
	if p.Credential != "" && expanded == "" {
		return fmt.Errorf("the path needs the credential %s%s", p.Credential, r.keys.hint())
	}
	plain, _ := url.PathUnescape(expanded) // it was just escaped
	if !p.MultiSegment && !p.AllowReserved {
		plain = expanded
	}
	climbs := slices.ContainsFunc(strings.Split(plain, "/"), func(segment string) bool { return segment == "." || segment == ".." })
	if climbs || (expanded == "" && !p.MultiSegment) {
		return fmt.Errorf("%q would change the request's path; give a name or an id", text(value))
	}
	r.path["{"+p.Name+"}"] = expanded
	return nil
}

var pathPiece = regexp.MustCompile(`\{[^{}]*\}|[^{]+|\{`)

// http returns the request, ready to send to a server.
func (r *request) http(ctx context.Context, base *url.URL) (*http.Request, error) {
	// Documents put a query or a fragment in a path to tell operations apart.
	route, _, _ := strings.Cut(r.op.Path, "#")
	route, fixedQuery, _ := strings.Cut(route, "?")
	fill := func(template, kept string) string {
		return pathPiece.ReplaceAllStringFunc(template, func(piece string) string {
			if value, ok := r.path[piece]; ok {
				return value
			}
			return escapeExcept(piece, kept)
		})
	}
	address := *base
	address.RawPath = strings.TrimSuffix(base.EscapedPath(), "/") + fill(route, reservedInPath)
	address.Path, _ = url.PathUnescape(address.RawPath) // it was just escaped
	query := append([]string{base.RawQuery, fill(fixedQuery, reservedInQuery+"&+")}, r.query...)
	address.RawQuery = strings.Join(slices.DeleteFunc(query, func(part string) bool { return part == "" }), "&")
	request, err := http.NewRequestWithContext(ctx, r.op.Method, address.String(), bytes.NewReader(r.body))
	if err != nil {
		return nil, fmt.Errorf("the base URL and %s do not make a valid address", r.op.Path)
	}
	request.Header = r.header.Clone()
	if cookies := slices.Concat(r.header.Values("Cookie"), r.cookies); len(cookies) > 0 {
		request.Header.Set("Cookie", strings.Join(cookies, "; "))
	}
	return request, nil
}
