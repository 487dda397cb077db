package rest

import (
	"fmt"
	"io"
	"math/rand/v2"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// sent returns the request that a call makes, and its body.
func sent(t *testing.T, op Operation, arguments string) (request *http.Request, body string) {
	t.Helper()
	c := newClient(func(r *http.Request) *http.Response {
		if request = r; r.Body != nil {
			data, _ := io.ReadAll(r.Body)
			body = string(data)
		}
		return answer(http.StatusNoContent, "")
	})
	if _, err := call(t.Context(), c, op, arguments); err != nil {
		t.Fatal(err)
	}
	return request, body
}

func TestEveryStyleIsAsOpenAPITabulatesIt(t *testing.T) {
	values := []string{`"a b"`, `["x,1","y"]`, `{"k":1,"l":"é","none":null}`}
	for _, c := range []struct {
		in, style string
		explode   bool
		want      []string
	}{
		{"path", "", false, []string{"a%20b", "x%2C1,y", "k,1,l,%C3%A9"}},
		{"path", "simple", true, []string{"a%20b", "x%2C1,y", "k=1,l=%C3%A9"}},
		{"path", "label", false, []string{".a%20b", ".x%2C1,y", ".k,1,l,%C3%A9"}},
		{"path", "label", true, []string{".a%20b", ".x%2C1.y", ".k=1.l=%C3%A9"}},
		{"path", "matrix", false, []string{";v=a%20b", ";v=x%2C1,y", ";v=k,1,l,%C3%A9"}},
		{"path", "matrix", true, []string{";v=a%20b", ";v=x%2C1;v=y", ";k=1;l=%C3%A9"}},
		{"query", "", false, []string{"v=a%20b", "v=x%2C1&v=y", "k=1&l=%C3%A9"}},
		{"query", "comma", false, []string{"v=a%20b", "v=x%2C1,y", "v=k,1,l,%C3%A9"}},
		{"query", "space", false, []string{"v=a%20b", "v=x%2C1%20y", "v=k%201%20l%20%C3%A9"}},
		{"query", "pipe", false, []string{"v=a%20b", "v=x%2C1%7Cy", "v=k%7C1%7Cl%7C%C3%A9"}},
		{"query", "deepObject", false, []string{"v=a%20b", "v%5B0%5D=x%2C1&v%5B1%5D=y", "v%5Bk%5D=1&v%5Bl%5D=%C3%A9"}},
		{"query", "json", false, []string{"v=%22a%20b%22", "v=%5B%22x%2C1%22%2C%22y%22%5D"}},
		{"header", "", false, []string{"a b", "x,1,y", "k,1,l,é"}},
		{"header", "", true, []string{"a b", "x,1,y", "k=1,l=é"}},
		{"cookie", "", false, []string{"v=a%20b", "v=x%2C1,y", "v=k,1,l,%C3%A9"}},
		{"cookie", "form", false, []string{"v=a%20b", "v=x%2C1; v=y", "k=1; l=%C3%A9"}},
	} {
		op := Operation{Method: "GET", Path: "/", Parameters: []Parameter{{Name: "v", In: c.in, Argument: "v", Style: c.style, Explode: c.explode}}}
		if c.in == "path" {
			op.Path = "/{v}"
		}
		for i, want := range c.want {
			r, _ := sent(t, op, `{"v":`+values[i]+`}`)
			if got := r.URL.EscapedPath()[1:] + r.URL.RawQuery + r.Header.Get("V") + r.Header.Get("Cookie"); got != want {
				t.Errorf("%s in the %s, as %q, exploded %v: got %s, want %s", values[i], c.in, c.style, c.explode, got, want)
			}
		}
	}
}

func TestAddresses(t *testing.T) {
	for _, c := range []struct {
		path        string
		p           Parameter
		value, want string
	}{
		{"/a", Parameter{In: "query"}, `12345678901234567.0000001`, "/a?v=12345678901234567.0000001"},
		{"/a", Parameter{In: "query"}, `""`, "/a?v="},
		{"/a", Parameter{In: "query", Style: "comma"}, `[]`, "/a"},
		{"/a", Parameter{In: "query", AllowReserved: true}, `"a/b:c?%2F%zz&#+ "`, "/a?v=a/b:c?%2F%25zz%26%23%2B%20"},
		{"/a", Parameter{In: "query", Value: `"fixed"`}, `"given"`, "/a?v=fixed"},
		{"/a?beta=true#other", Parameter{In: "query"}, `1`, "/a?beta=true&v=1"},
		{"/a b/{v}.json", Parameter{In: "path"}, `"x/../{v}?"`, "/a%20b/x%2F..%2F%7Bv%7D%3F.json"},
		{"/a/{v}", Parameter{In: "path", MultiSegment: true}, `"docs/a b.md"`, "/a/docs/a%20b.md"},
		{"/a/{v}", Parameter{In: "path", MultiSegment: true}, `""`, "/a/"},
		{"/a/{v}", Parameter{In: "path", Style: "matrix"}, `""`, "/a/;v"},
	} {
		c.p.Name, c.p.Argument = "v", "v"
		if r, _ := sent(t, Operation{Method: "GET", Path: c.path, Parameters: []Parameter{c.p}}, `{"v":`+c.value+`}`); r.URL.RequestURI() != c.want {
			t.Errorf("%s in %s: got %s, want %s", c.value, c.path, r.URL.RequestURI(), c.want)
		}
	}
}

func TestNoValueLeavesItsPlace(t *testing.T) {
	for value, p := range map[string]Parameter{
		`""`: {In: "path"}, `".."`: {In: "path"}, `"."`: {In: "path", Style: "label"}, `"a/../../b"`: {In: "path", MultiSegment: true},
		`"a/%2e%2E/b"`: {In: "path", AllowReserved: true}, `"a\r\nEvil: 1"`: {In: "header"},
	} {
		p.Name, p.Argument = "v", "v"
		c := newClient(func(r *http.Request) *http.Response { return answer(http.StatusOK, "") })
		if _, err := call(t.Context(), c, Operation{Method: "GET", Path: "/a/{v}", Parameters: []Parameter{p}}, `{"v":`+value+`}`); err == nil || !strings.HasPrefix(err.Error(), "/v: ") {
			t.Errorf("%s: got %v", value, err)
		}
	}
}

func TestAnyTextArrivesAsItWasGiven(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune(`a1 /?#[]@!$&'()*+,;=%"\{}é😀`)
	op := Operation{
		Method: "POST", Path: "/a/{p}/b", Parameters: []Parameter{{Name: "p", In: "path", Argument: "v"}, {Name: "q[]", In: "query", Argument: "v"}},
		Body: Body{Argument: "body", ContentType: "application/x-www-form-urlencoded"},
	}
	for range 300 {
		runes := make([]rune, 1+random.IntN(8))
		for i := range runes {
			runes[i] = alphabet[random.IntN(len(alphabet))]
		}
		value := string(runes)
		r, body := sent(t, op, `{"v":`+strconv.Quote(value)+`,"body":{`+strconv.Quote(value)+`:`+strconv.Quote(value)+`}}`)
		segments := strings.Split(r.URL.EscapedPath(), "/")
		segment, _ := url.PathUnescape(segments[2])
		if form, _ := url.ParseQuery(body); len(segments) != 4 || segment != value || r.URL.Query().Get("q[]") != value || form.Get(value) != value {
			t.Fatalf("%q went as %s with %s", value, r.URL, body)
		}
	}
}

func TestBodies(t *testing.T) {
	const form = "application/x-www-form-urlencoded"
	for _, c := range []struct {
		body        Body
		value, want string
	}{
		{Body{}, `{"n":1e-400,"s":"<"}`, `{"n":1e-400,"s":"<"}`},
		{Body{Omit: []string{"/id", "/list/*/id"}}, `{"id":1,"list":[{"id":2,"a":3}],"b":{"id":4}}`, `{"list":[{"a":3}],"b":{"id":4}}`},
		{Body{Fields: []Parameter{{Name: "org", Value: `"ours"`}}}, `{"org":"theirs","a":1}`, `{"org":"ours","a":1}`},
		{Body{Omit: []string{"/role"}, Fields: []Parameter{{Name: "org", Value: `"ours"`}}}, `{"Org":"theirs","org[0]":1,"ROLE":1,"roles":2}`, `{"org":"ours","roles":2}`},
		{Body{ContentType: "application/x-ndjson"}, `"{\"a\": 1}\n{}\n"`, "{\"a\": 1}\n{}\n"},
		{Body{ContentType: "application/jsonl"}, `[{"a": 1},{}]`, "{\"a\":1}\n{}\n"},
		{Body{ContentType: "text/csv; charset=iso-8859-1"}, `"José"`, "Jos\xe9"},
		{Body{ContentType: "image/png", Files: []string{"body"}}, `"aGk="`, "hi"},
		{Body{ContentType: "image/png", Files: []string{"body"}}, `{"text":"hi"}`, "hi"},
		{Body{ContentType: form}, `{"a":"null","b":null,"c":[1,2],"d":{"e":1}}`, "a=null&c=1&c=2&d=%7B%22e%22%3A1%7D"},
		{
			Body{ContentType: form, Fields: []Parameter{{Name: "i", Style: "deepObject"}, {Name: "j", Style: "deepObject"}, {Name: "t", Style: "comma"}, {Name: "o", Style: "form"}}},
			`{"i":[{"p":"a"},{"p":"b"}],"j":[],"t":["a","b"],"o":{"x":1}}`, "i%5B0%5D%5Bp%5D=a&i%5B1%5D%5Bp%5D=b&t=a,b&x=1",
		},
	} {
		c.body.Argument = "body"
		if _, got := sent(t, Operation{Method: "POST", Path: "/", Body: c.body}, `{"body":`+c.value+`}`); got != c.want {
			t.Errorf("%s as %s:\n got %q\nwant %q", c.value, c.body.ContentType, got, c.want)
		}
	}
}

func TestWhatAFormCannotSayIsNotLostInSilence(t *testing.T) {
	op := Operation{Method: "POST", Path: "/", Body: Body{Argument: "body", ContentType: "application/x-www-form-urlencoded", Fields: []Parameter{{Name: "a", Style: "deepObject"}}}}
	c := newClient(func(*http.Request) *http.Response { return answer(http.StatusOK, "") })
	got, _ := call(t.Context(), c, op, `{"body":{"a":{"tags":[]},"b":null,"c":{"json":null}}}`)
	if want := `{"status":200,"warnings":["/body/a/tags is [], which a form cannot say, and was not sent; give \"\" where the schema takes that",` +
		`"/body/b is null, which a form cannot say, and was not sent; give \"\" where the schema takes that"]}`; got != want {
		t.Errorf("got %s", got)
	}
	if r, _ := sent(t, op, "{}"); r.Header.Get("Content-Type") != op.Body.ContentType {
		t.Error("a form with no fields has no type")
	}
	op.Parameters = []Parameter{{Name: "ids", In: "query", Argument: "ids"}}
	c = newClient(func(*http.Request) *http.Response { return answer(http.StatusBadRequest, "a is missing") })
	_, err := call(t.Context(), c, op, `{"ids":[],"body":{"a":[]}}`)
	if got := fmt.Sprint(err); !strings.Contains(got, "\n/ids is [], which a query cannot say") || !strings.Contains(got, "\n/body/a is [], which a form") {
		t.Errorf("a refusal does not say what was left out: %s", got)
	}
}

func TestAnOpenObjectCannotChangeAFixedValue(t *testing.T) {
	c := newClient(func(*http.Request) *http.Response { return answer(http.StatusOK, "") })
	for _, place := range []string{"query", "cookie", "application/x-www-form-urlencoded", "multipart/form-data"} {
		for key, refused := range map[string]bool{"org": true, "ORG": true, "org[]": true, "organ": false} {
			fields := []Parameter{{Name: "more", Argument: "more", Style: "form"}, {Name: "org", Value: `"ours"`}}
			op, arguments := Operation{Method: "POST", Path: "/"}, `{"more":{"`+key+`":"theirs"}}`
			if strings.Contains(place, "/") {
				op.Body, arguments = Body{Argument: "body", ContentType: place, Fields: fields}, `{"body":`+arguments+`}`
			} else {
				fields[0].In, fields[1].In, op.Parameters = place, place, fields
			}
			if _, err := call(t.Context(), c, op, arguments); refused != strings.Contains(fmt.Sprint(err), "the server sets "+key+" itself") {
				t.Errorf("%s in %s: got %v", key, place, err)
			}
		}
	}
}

func TestAPathIsNotTakenForBase64(t *testing.T) {
	for value, refused := range map[string]bool{`"/tmp/report"`: true, `"notes.txt"`: true, `"/9j/4AAQ"`: false, `{"base64":"/tmp/report"}`: false} {
		if _, err := readUpload(t.Context(), gjson.Parse(value), ""); refused != strings.Contains(fmt.Sprint(err), `give {"path"`) {
			t.Errorf("%s: got %v", value, err)
		}
	}
}

func TestParts(t *testing.T) {
	body := Body{Argument: "body", ContentType: "multipart/form-data", Files: []string{"photo", "more"}, Fields: []Parameter{
		{Name: "photo", ContentType: "image/png, image/jpeg", Headers: map[string]string{"X-Kind": "face"}}, {Name: "meta", Style: "deepObject"},
	}}
	r, text := sent(t, Operation{Method: "POST", Path: "/", Body: body},
		`{"body":{"photo":{"base64":"aGk=","filename":"a\"\r\n.jpg"},"more":["aGk",{"text":"x","contentType":"text/csv"}],"options":{"crop":true},"n":[1.50,2],"meta":{"a":"b c"}}}`)
	_, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	var got []string
	for parts := multipart.NewReader(strings.NewReader(text), parameters["boundary"]); ; {
		part, err := parts.NextPart()
		if err != nil {
			break
		}
		data, _ := io.ReadAll(part)
		got = append(got, strings.Join([]string{part.FormName(), part.FileName(), part.Header.Get("Content-Type") + part.Header.Get("X-Kind"), string(data)}, "|"))
	}
	want := []string{
		"photo|a%22%0D%0A.jpg|image/jpegface|hi", "more|more|application/octet-stream|hi", "more|more|text/csv|x",
		`options||application/json|{"crop":true}`, "n|||1.50", "n|||2", "meta[a]|||b c",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestServers(t *testing.T) {
	c := NewClient(Config{Servers: []Server{
		{URL: "https://{region}.api.invalid/v1", Variable: "T_BASE_URL", Placeholders: []Placeholder{{Name: "region", Variable: "T_REGION", Default: "eu", Values: []string{"eu", "us"}}}},
		{Name: "files", URL: "https://files.invalid", Variable: "T_FILES_URL"}, {Name: "next", URL: "/v2", Variable: "T_NEXT_URL"},
	}})
	for _, step := range []struct{ variable, value, server, want string }{
		{"T_REGION", "", "", "https://eu.api.invalid/v1"},
		{"T_REGION", "mars", "", `T_REGION is "mars"; set it to one of eu, us`},
		{"T_REGION", "us\n", "next", "https://us.api.invalid/v2"},
		{"T_REGION", "us", "files", "https://files.invalid"},
		{"T_BASE_URL", "http://mock.invalid", "files", "http://mock.invalid"},
		{"T_FILES_URL", "http://uploads.invalid", "files", "http://uploads.invalid"},
		{"T_BASE_URL", "mock.invalid", "", "the API's address is not known; set T_BASE_URL"},
	} {
		t.Setenv(step.variable, step.value)
		var got string
		if address, _, err := c.address(step.server); err != nil {
			got = err.Error()
		} else {
			got = address.String()
		}
		if !strings.HasPrefix(got, step.want) {
			t.Errorf("with %s=%s, the server %q is %s, want %s", step.variable, step.value, step.server, got, step.want)
		}
	}
}
