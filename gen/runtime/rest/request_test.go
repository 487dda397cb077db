package rest

import (
	"io"
	"net/url"
	"testing"
)

func TestQueryStyles(t *testing.T) {
	for _, c := range []struct{ path, style, value, want string }{
		{"/a", "comma", `{"x":1,"y":"b"}`, "f=x,1,y,b"},
		{"/a", "pipe", `[1,2]`, "f=1|2"},
		{"/a", "", `{"x":1,"y":null}`, "x=1"},
		{"/a", "deepObject", `{"x":{"gt":1}}`, "f[x][gt]=1"},
		{"/a?action=list", "", `1`, "action=list&f=1"},
	} {
		op := Operation{Method: "GET", Path: c.path, Parameters: []Parameter{{Name: "f", In: "query", Argument: "f", Style: c.style}}}
		request, err := newRequest(t.Context(), "http://127.0.0.1", op, []byte(`{"f":`+c.value+`}`))
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := url.QueryUnescape(request.URL.RawQuery); got != c.want {
			t.Errorf("%s as %q: got %s, want %s", c.value, c.style, got, c.want)
		}
	}
}

func TestFormsLeaveOutNull(t *testing.T) {
	op := Operation{Method: "POST", Path: "/a", Body: "body", ContentType: "application/x-www-form-urlencoded"}
	request, err := newRequest(t.Context(), "http://127.0.0.1", op, []byte(`{"body":{"a":"null","b":null}}`))
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := io.ReadAll(request.Body); string(got) != "a=null" {
		t.Errorf("got %s", got)
	}
}
