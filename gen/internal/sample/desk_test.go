package sample

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/shopspring/decimal"

	"github.com/tenon/tenon/gen/internal/sample/generated/content"
	api "github.com/tenon/tenon/gen/internal/sample/generated/desk"
	"github.com/tenon/tenon/gen/internal/sample/handwritten/desk"
	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
)

var deskServer = runtime.Server{Catalog: content.Server, Modules: map[string]runtime.Constructor{"desk": desk.New}}

// outcome is a call's result and warnings, or its error.
func outcome(tool, arguments string, opts codec.Options) string {
	module, _ := desk.New(&runtime.Host{})
	call, err := module.Table.Tools[tool]([]byte(arguments), opts)
	if err != nil {
		return err.Error()
	}
	result, err := call.Run(context.Background())
	if err != nil {
		return err.Error()
	}
	return strings.Join(append([]string{string(result.Structured)}, call.Warnings...), "\n")
}

func TestArgumentsAndResults(t *testing.T) {
	const dropped = "null is not a value of this field, so it was dropped, as if left out"
	for _, c := range [][3]string{
		{"close_tickets", `{"assignee":null}`, "/assignee: found null, which is not a value of this field; give it a value, or leave the field out"},
		{"close_tickets", `{"olderThan":""}`, `/olderThan: found "", which is not a value of this field; give it a value, or leave the field out`},
		{"close_tickets", `{"assignee":"a","notify":null,"requestId":null}`, `{"closed":[]}` + "\n/notify: " + dropped + "\n/requestId: " + dropped},
		{"open_ticket", `{"title":"a","day":null}`, `{"title":"a"}` + "\n/day: " + dropped},

		{"open_ticket", `{"title":"a","dry_run":true}`, `/dry_run: is not a known field; did you mean "dryRun"?`},
		{"open_ticket", `{"title":"a","ids":[]}`, `/ids: is not a known field; did you mean "id"?`},
		{"open_ticket", `{"title":"a","custom":{"color":1}}`, `{"title":"a","custom":{"color":1}}` + "\n" + `/custom/color: unknown key, kept; did you mean "colour"?`},

		{"open_ticket", `{"children":[{"subject":"b"}],"day":null,"subject":"a","z":1}`, `{"title":"a","children":[{"title":"b"}],"z":1}` + "\n" +
			`/children/0/subject: is now called "title" (and in 1 more place)` + "\n/day: " + dropped + "\n/z: unknown key, kept"},
		{"open_ticket", `{"subject":"a","title":"b"}`, "/title: is given twice; give it once"},

		{"open_ticket", `{"title":"a","due":"2026-03-14t09:30:00z","effort":"P1DT5H","delay":"90s","price":"0.10"}`, `{"title":"a","due":"2026-03-14T09:30:00Z","effort":"PT29H","delay":"1m30s","price":0.1}`},
		{"open_ticket", `{"title":"a","effort":"PT3605S","scan":"","due":null}`, `{"title":"a","due":null,"effort":"PT1H0M5S","scan":""}`},
		{"open_ticket", `{"title":"a","price":-1}`, "/price: found -1; expected a number of at least 0"},
		{"open_ticket", `{"title":"a","effort":"P1M"}`, `/effort: found the string "P1M"; years and months have no fixed length; give days, as in "P30D"`},
		{"open_ticket", `{"title":"a","effort":"P999999D"}`, `/effort: found the string "P999999D"; expected less than 292 years`},
		{"open_ticket", `{"title":"a","scan":"a"}`, `/scan: found the string "a"; expected base64 with its padding, such as "aGVsbG8="`},
		{"open_ticket", `{"title":"a","children":[{"title":"b","from":"x"}]}`, `/children/0/from: found the string "x"; ParseAddr("x"): unable to parse IP`},

		{"open_ticket", `{"title":"a","login":{"user":"u","password":"hunter222"}}`, `{"title":"a","login":{"user":"u"}}`},
		{"open_ticket", `{"title":"a","login":{"user":"u","password":"hunter222","pins":["4711"]}}`, `{"title":"a","login":{"user":"u"}}`},
		{"open_ticket", `{"title":"a","access":{"by":"b","phrase":"hunter2","issued":"c"}}`, `{"title":"a","access":{"by":"b","issued":"c"}}`},
		{"open_ticket", `{"title":"a","access":{"by":"b","keyFile":"c"}}`, "/access/phrase: is required, but missing; expected any value"},
		{"open_ticket", `{"title":"a","hook":{"key":"hunter2"}}`, `{"title":"a","hook":{}}`},
		{"open_ticket", `{"title":"a","hook":{"key":"hunter2","steps":[{"kind":"secret","value":{"a":1}},{"value":2,"kind":"plain"},{"value":3,"kind":"secret"}]}}`,
			`{"title":"a","hook":{"steps":[{"kind":"secret"},{"value":2,"kind":"plain"},{"kind":"secret"}]}}`},
		{"open_ticket", `{"title":"a","sealed":{"a":1,"key":"hunter2"}}`, `{"title":"a","sealed":{"a":1}}`},
		{"open_ticket", `{"title":"a","login":{"user":"u","password":"hunter2"}}`, "/login/password: found a string, which is not shown, of 7 characters; expected at least 8 characters"},
		{"open_ticket", `{"title":"a","login":{"user":"u","password":12345678,"pins":["1x"]}}`, "/login/password: found a number, which is not shown; expected a string\n" +
			"/login/pins/0: found a string, which is not shown; expected a string that matches ^[0-9]+$"},
		{"open_ticket", `{"title":"a","login":"{\"password\":\"hunter2\""}`, `/login: found a string, which is not shown; expected an object, whose fields are "user", "password", "pins"`},
	} {
		if got := outcome(c[0], c[1], codec.Options{Repair: true}); got != c[2] {
			t.Errorf("%s %s\n got %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
	if got := outcome("close_tickets", `{"assignee":"a","olderThan":null}`, codec.Options{Repair: true, NullMeansAbsent: true}); !strings.HasSuffix(got, dropped) {
		t.Errorf("under a profile that asks for null: %s", got)
	}
}

func TestOwnTypesThroughTheClient(t *testing.T) {
	client := api.NewClient(runtimetest.Start(t, deskServer))
	due := time.Date(2026, 3, 14, 9, 30, 0, 5, time.UTC)
	in := api.Ticket{
		ID: new(uuid.MustParse("123e4567-e89b-12d3-a456-426614174000")), Title: "a b", Due: codec.Some(&due), Day: new(due.Truncate(24 * time.Hour)), Delay: new(time.Millisecond),
		Scan: []byte{0, 255}, Price: new(decimal.RequireFromString("12345678901234567890.01")), From: new(netip.MustParseAddr("::1")), View: new(api.TicketViewValuesValue),
	}
	out, attached, err := client.OpenTicket(t.Context(), in)
	if !reflect.DeepEqual(in, out) || out.EffortOrDefault() != time.Hour {
		t.Errorf("got %+v, %v", out, err)
	}
	if want := (runtime.Link{URI: "desk://b%C3%BCro/scans/a%20b", Name: "file", MIMEType: "text/plain"}); len(attached) != 1 || attached[0] != want {
		t.Errorf("got %v", attached)
	}
	if field, _ := reflect.TypeFor[api.Ticket]().FieldByName("ID"); field.Tag != `db:"ticket_id" json:"id,omitzero"` {
		t.Errorf("got the tag %s", field.Tag)
	}
}

func TestAResultOfOwnTypesIsChecked(t *testing.T) {
	long := api.Ticket{Title: "a", From: new(netip.MustParseAddr("2001:db8:1:2:3:4:5:6"))}
	if _, err := codec.MarshalResult(&long, api.EncodeTicket, api.DecodeTicket); !strings.Contains(fmt.Sprint(err), "/from: found") {
		t.Errorf("got %v", err)
	}
	// What is not sent need not be valid.
	stored := api.Ticket{Title: "a", Hook: json.RawMessage(`{"key": 1}`)}
	if text, err := codec.MarshalResult(&stored, api.EncodeTicket, api.DecodeTicket); string(text) != `{"title":"a","hook":{}}` {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestFailuresThroughTheClient(t *testing.T) {
	session := runtimetest.Start(t, deskServer)
	client := api.NewClient(session)
	if _, err := client.CloseTickets(t.Context(), api.CloseTicketsInput{Assignee: new("done")}); !errors.Is(err, api.ErrClosed) {
		t.Errorf("got %v", err)
	}
	if _, err := client.CloseTickets(t.Context(), api.CloseTicketsInput{Assignee: new("careless")}); err == nil || !strings.Contains(err.Error(), "took effect") {
		t.Errorf("a result with no id gave %v", err)
	}
	_, err := session.CallTool(t.Context(), "create_ticket", json.RawMessage(`{"title":"a","login":{"user":"","password":"hunter222"}}`))
	if err == nil || !strings.HasPrefix(err.Error(), "nobody has the password") || strings.Contains(err.Error(), "hunter222") {
		t.Errorf("got %v", err)
	}
}

func TestExamples(t *testing.T) {
	runtimetest.RunExamples(t, deskServer, func(t *testing.T, example *runtimetest.Example) runtime.Caller {
		if example.Tool != "open_ticket" {
			return nil
		}
		return runtimetest.Start(t, deskServer)
	})
}

func TestFormsAreTypedAndChecked(t *testing.T) {
	app, err := runtime.Open(t.Context(), deskServer, &runtime.Options{Toolsets: []string{"desk"}, DataDir: t.TempDir(), Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	defer app.Shutdown(context.Background()) //nolint:errcheck // the test is over
	host := httptest.NewServer(app)
	defer host.Close()
	for want, answer := range map[string]*mcp.ElicitResult{
		"<nil>":            {Action: "accept", Content: map[string]any{"sure": true}},
		"the user said no": {Action: "decline"},
		"/reason: found":   {Action: "accept", Content: map[string]any{"sure": true, "reason": "7"}},
	} {
		user := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
			ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) { return answer, nil },
		})
		session, err := user.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: host.URL + "/mcp"}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := api.NewClient(runtime.Connect(session)).CloseTickets(t.Context(), api.CloseTicketsInput{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		session.Close()
	}
}

func TestSecretsStayOutOfLogsAndOutputSchemas(t *testing.T) {
	var log bytes.Buffer
	in := api.Ticket{Title: "a", Login: &api.TicketLogin{User: "u", Password: "hunter222", Pins: []string{"4711"}}, Hook: json.RawMessage(`{"key":"hunter2"}`)}
	slog.New(slog.NewJSONHandler(&log, nil)).Info("call", "in", in)
	if want := `{\"user\":\"u\",\"password\":\"[secret]\",\"pins\":\"[secret]\"},\"hook\":\"[secret]\"`; !strings.Contains(log.String(), want) {
		t.Errorf("logged %s", &log)
	}
	tool := content.Desk.Tools[1]
	if input, output := string(tool.InputSchema), string(tool.OutputSchema); !strings.Contains(input, `"Deprecated. Use due."`) || strings.Contains(input, "subject") || strings.Contains(output, "writeOnly") || strings.Contains(output, "pins") || strings.Contains(output, "phrase") {
		t.Errorf("advertised %s and %s", input, output)
	}
}

func TestTemplatesAndPrompts(t *testing.T) {
	session := runtimetest.Start(t, deskServer)
	client := api.NewClient(session)
	if file, err := client.ReadFile(t.Context(), api.FileParams{Path: "docs/a b.md", Tag: []string{"x,y", "z"}}); file.Text != `docs/a b.md ["x,y" "z"]` {
		t.Errorf("got %q, %v", file.Text, err)
	}
	if listed, err := session.Request(t.Context(), "resources/list", struct{}{}); !strings.Contains(string(listed), `"desk://b%C3%BCro/docs/a%20b.md"`) {
		t.Errorf("got %s, %v", listed, err)
	}
	if messages, err := client.GetTriagePrompt(t.Context(), api.TriageArguments{Topic: "rain", Count: new(int64(2))}); err != nil || messages[0].Content != runtime.Text("Write 2 dry lines on rain.") {
		t.Errorf("got %v, %v", messages, err)
	}
	if messages, err := session.GetPrompt(t.Context(), "triage", map[string]string{"topic": "rain", "count": "", "tone": ""}); err != nil || messages[0].Content != runtime.Text("Write 3 dry lines on rain.") {
		t.Errorf("blanks gave %v, %v", messages, err)
	}
}

func TestMillionsOfEmptyValuesAreRefused(t *testing.T) {
	const limit = "over 320 MiB of memory, which is the limit"
	var keys strings.Builder
	for i := range 400_000 {
		fmt.Fprintf(&keys, `,"k%d":0`, i)
	}
	for name, members := range map[string]string{
		"objects": `,"children":[` + strings.Repeat("{},", 2_000_000) + "{}]",
		"keys":    keys.String(),
	} {
		if got := outcome("open_ticket", `{"title":"a"`+members+"}", codec.Options{Repair: true}); !strings.Contains(got, limit) {
			t.Errorf("%s: got %.200s", name, got)
		}
	}
	long := `{"title":"a","children":[` + strings.Repeat(`{"title":"b"},`, 100_000) + `{"title":"c"}]}`
	if got := outcome("open_ticket", long, codec.Options{}); got != long {
		t.Errorf("a long list that fits gave %.200s", got)
	}
}

func rows(n int) (out api.CloseTicketsOutput) {
	for i := range n {
		out.Closed = append(out.Closed, api.Row{
			ID: uuid.NewString(), Title: fmt.Sprint("The printer on floor ", i, " is out of toner again"), Status: api.RowStatusValues[i%3],
			Opened: "2026-03-14T09:30:00Z", Assignee: new("sam"), Votes: int64(i), Score: new(float64(i%7) / 7), Labels: []string{"hardware", "office"},
			Key: new(fmt.Sprint("DESK-", i)), Reporter: new("sam@example.com"), Link: new(fmt.Sprint("https://desk.example.com/tickets/", i)),
		})
	}
	return out
}

func TestEachRuleOfAResultIsChecked(t *testing.T) {
	for pointer, breakRule := range map[string]func(*api.Row){
		"id": func(r *api.Row) { r.ID = "" }, "title": func(r *api.Row) { r.Title = strings.Repeat("é", 201) }, "status": func(r *api.Row) { r.Status = "" },
		"opened": func(r *api.Row) { r.Opened = "2026-02-30T09:30:00Z" }, "assignee": func(r *api.Row) { *r.Assignee = "Sam" }, "votes": func(r *api.Row) { r.Votes = -1 },
		"score": func(r *api.Row) { *r.Score = 1.01 }, "labels/1": func(r *api.Row) { r.Labels[1] = r.Labels[0] },
	} {
		out := rows(3)
		breakRule(&out.Closed[2])
		_, err := codec.MarshalResult(&out, api.EncodeCloseTicketsOutput, api.DecodeCloseTicketsOutput)
		if broken, ok := errors.AsType[*codec.ResultError](err); !ok || broken.Faults.Faults[0].Pointer != "/closed/2/"+pointer {
			t.Errorf("%s: got %v", pointer, err)
		}
	}
}

// BenchmarkResult sets checking beside plain encoding: on rows in which every field has a rule,
// on the engineer's own types, and on a raw value, which has to be read back.
func BenchmarkResult(b *testing.B) {
	benchmarkResult(b, "rows", rows(50), api.EncodeCloseTicketsOutput, api.DecodeCloseTicketsOutput)
	own := api.Ticket{
		ID: new(uuid.New()), Title: "The printer is out of toner again", Due: codec.Some(new(time.Now())), Effort: new(time.Hour),
		Price: new(decimal.New(1999, -2)), From: new(netip.MustParseAddr("192.0.2.1")),
	}
	benchmarkResult(b, "own-types", api.Ticket{Title: "All", Children: slices.Repeat([]api.Ticket{own}, 50)}, api.EncodeTicket, api.DecodeTicket)
	raw := api.Ticket{Title: "a", Hook: json.RawMessage(`{"steps":[{"kind":"plain","value":"https://desk.example.com/hook"}]}`)}
	benchmarkResult(b, "raw", api.Ticket{Title: "All", Children: slices.Repeat([]api.Ticket{raw}, 50)}, api.EncodeTicket, api.DecodeTicket)
}

func benchmarkResult[T any](b *testing.B, name string, out T, encode func(*codec.Encoder, *T), decode func(*codec.Decoder, *T)) {
	b.Run(name+"/encode", func(b *testing.B) {
		for b.Loop() {
			_, _ = codec.Marshal(&out, encode)
		}
	})
	b.Run(name+"/encode-and-check", func(b *testing.B) {
		for b.Loop() {
			if _, err := codec.MarshalResult(&out, encode, decode); err != nil {
				b.Fatal(err)
			}
		}
	})
}
