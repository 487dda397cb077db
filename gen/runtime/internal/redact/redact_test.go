package redact

import (
	"errors"
	"io/fs"
	"log/slog"
	"strings"
	"testing"
)

func TestMessages(t *testing.T) {
	r := New(`tok"en/1234`, "postgres://u:p%40ssword@h/d", "abc")
	for text, want := range map[string]string{
		`bad key tok"en/1234`:                          `bad key xxxxx`,
		`bad key "tok\"en/1234" in ?k=tok%22en%2F1234`: `bad key "xxxxx" in ?k=xxxxx`,
		`role u has no password p@ssword`:              `role u has no password xxxxx`,
		`get http://ann:a@b@host:1/x failed`:           `get http://ann:xxxxx@host:1/x failed`,
		`"redis://:pw@h" and "pg://u:a/b#c@h/d"`:       `"redis://:xxxxx@h" and "pg://u:xxxxx@h/d"`,
		`postgres://u@127.0.0.1:1/d&password=SAMPLE`:   `postgres://u@127.0.0.1:1/d&password=xxxxx`,
		`host=h PASSWORD='a b' sslpassword=c&x=1`:      `host=h PASSWORD=xxxxx sslpassword=xxxxx&x=1`,
		`write postgres://USER:PASSWORD@HOST`:          `write postgres://USER:PASSWORD@HOST`,
		`at http://h:80/@ann, or ann@example.com`:      `at http://h:80/@ann, or ann@example.com`,
		`abc, "abc" and abcabc, éabc or abc1: abc`:     `xxxxx, "xxxxx" and abcabc, éabc or abc1: xxxxx`,
	} {
		if got := r.String(text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	if err := r.Error(errors.Join(fs.ErrExist, errors.New("p@ssword"))); !errors.Is(err, fs.ErrExist) || strings.Contains(err.Error(), "ssword") {
		t.Errorf("got %v", err)
	}
}

func TestAResultKeepsUsersData(t *testing.T) {
	r := New("postgres://u:postgres@h/d", "a<long>key", "short")
	got := string(r.Result([]byte(`["postgres://u:postgres@h/d","a<long>key","a\u003clong\u003ekey","postgres is short","ftp://a:b@c"]`)))
	if want := `["postgres://u:xxxxx@h/d","xxxxx","xxxxx","postgres is short","ftp://a:b@c"]`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestLogs(t *testing.T) {
	const secret = "hunter22"
	var out strings.Builder
	for _, h := range []slog.Handler{slog.NewTextHandler(&out, nil), slog.NewJSONHandler(&out, nil)} {
		New(secret).Logger(slog.New(h)).With("a", secret).WithGroup("g").Info(secret, "e", errors.New(secret), "n", 7,
			"bytes", []byte(secret), "input", struct{ Key *string }{new(secret)}, slog.Group("inner", "u", "pg://u:"+secret+"@h"))
	}
	if log := out.String(); strings.Contains(log, secret) || strings.Count(log, Mask) != 12 || !strings.Contains(log, `"n":7`) {
		t.Errorf("got %s", log)
	}
}

func TestASecretInJSONOrAsANumber(t *testing.T) {
	var out strings.Builder
	New(`a"b<c`, "424242").Logger(slog.New(slog.NewTextHandler(&out, nil))).Info(`{"key":"a\"b\u003cc"}`, "pin", 424242, "n", 1424242)
	if log := out.String(); !strings.HasSuffix(log, `msg="{\"key\":\"xxxxx\"}" pin=xxxxx n=1424242`+"\n") {
		t.Errorf("got %s", log)
	}
}
