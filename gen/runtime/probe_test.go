package runtime_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// probe is a server whose tools do what their arguments say, and record it.
type probe struct {
	mu       sync.Mutex
	events   []string
	gates    map[string]chan struct{}
	watchers map[*func()]string
	host     *runtime.Host
	stored   []byte
	// viaSDK is whether go-sdk ran the latest call.
	viaSDK bool
}

type tenantKey struct{}

// order is the argument of every probe tool.
type order struct {
	State    string `json:"state"`
	Name     string `json:"name"`
	Block    bool   `json:"block"`
	Fail     string `json:"fail"`
	Panic    string `json:"panic"`
	Size     int    `json:"size"`
	Report   int    `json:"report"`
	Ask      bool   `json:"ask"`
	Read     string `json:"read"`
	Raw      string `json:"raw"`
	Code     string `json:"code"`
	Secret   string `json:"secret"`
	Who      bool   `json:"who"`
	Unlisted bool   `json:"unlisted"`
}

const (
	anyObject = `{"type":"object","properties":{}}`
	readOnly  = "peek"
)

var probeCatalog = &catalog.Server{
	Name: "probe-box", Version: "1.2.3", Instructions: "Server first.",
	Flags: []catalog.Flag{{Name: "db", Type: "string", Placeholder: "URL"}},
	Toolsets: []*catalog.Toolset{{
		Name: "plain", Instructions: "Toolset second.",
		Flags: []catalog.Flag{{Name: "unit-id", Type: "integer", Default: "7"}, {Name: "loud", Type: "boolean"}, {Name: "map", Type: "string", Placeholder: "FILE"}},
		Tools: []catalog.Tool{
			{Name: "write", Description: "Writes. Then more.", InputSchema: `{"type":"object","properties":{"z":{},"a":{}}}`, OutputSchema: anyObject, Overflow: "Read it in pages."},
			{Name: readOnly, InputSchema: anyObject, OutputSchema: anyObject, Annotations: catalog.Annotations{ReadOnlyHint: true}, Meta: `{"big":9007199254740993}`},
			{Name: "crunch", InputSchema: `{"type":"object","properties":{"size":{"type":"integer","minimum":0}}}`, OutputSchema: anyObject, Heavy: true},
			{Name: "draw", InputSchema: anyObject},
		},
		Resources: []catalog.Resource{
			{Name: "note", URI: "notes://{id}{?page}", MIMEType: "text/plain", Subscribable: true,
				Parameters: []catalog.Parameter{{Name: "id", Required: true, Values: []string{"Alpha"}}, {Name: "page"}}},
			{Name: "all", URI: "notes://all{?page}", MIMEType: "text/plain", Parameters: []catalog.Parameter{{Name: "page"}}},
		},
		Prompts: []catalog.Prompt{{Name: "review", Arguments: []catalog.Parameter{{Name: "name", Values: []string{"x"}}}}, {Name: "ask"}},
	}, {
		Name:  "shaped",
		Tools: []catalog.Tool{{Name: "shaped", InputSchema: anyObject, OutputSchema: anyObject}},
	}},
}

func newProbe() (*probe, runtime.Server) {
	p := &probe{gates: map[string]chan struct{}{}, watchers: map[*func()]string{}}
	return p, runtime.Server{Catalog: probeCatalog, Modules: map[string]runtime.Constructor{"plain": p.plain, "shaped": p.shaped}}
}

func probeServer() runtime.Server {
	_, server := newProbe()
	return server
}

func (p *probe) plain(host *runtime.Host) (runtime.Module, error) {
	p.host = host
	if host.Flags["unit-id"] == "13" {
		return runtime.Module{}, errors.New("--unit-id 13 is unlucky")
	}
	p.openStore(host)
	note := runtime.Resource{Read: p.read, Watch: p.watch, Complete: map[string]runtime.Completer{"id": manyIDs}}
	return runtime.Module{
		Table: runtime.Table{
			Tools:     map[string]runtime.Tool{"write": p.tool, readOnly: p.tool, "crunch": p.tool, "draw": draw},
			Resources: map[string]runtime.Resource{"note": note, "all": {Read: p.read}},
			Prompts:   map[string]runtime.Prompt{"review": {Get: p.prompt}, "ask": {Get: p.prompt}},
		},
		Routes: routes, Origins: []string{"http://localhost:5173"},
		Check: func(context.Context) []runtime.Finding {
			return []runtime.Finding{{Subject: "device", OK: host.Flags["loud"] != "true", Detail: "unit 7", Fix: "Plug it in."}}
		},
		Close: p.closer("plain"),
	}, nil
}

func (p *probe) shaped(host *runtime.Host) (runtime.Module, error) {
	p.openStore(host)
	fail := func(_ context.Context, failure runtime.Failure) (json.RawMessage, error) {
		_, invalid := errors.AsType[*codec.Error](failure.Err)
		return json.Marshal(map[string]any{"error": failure.Message, "tool": failure.Tool, "invalid": invalid, "sent": string(failure.Arguments)})
	}
	return runtime.Module{Table: runtime.Table{Tools: map[string]runtime.Tool{"shaped": p.tool}, Fail: fail}, Close: p.closer("shaped")}, nil
}

func (p *probe) openStore(host *runtime.Host) {
	runtime.Service(host, "store", func() (int, runtime.Module) {
		return 0, runtime.Module{
			Close:   p.closer("store"),
			IsEmpty: func(context.Context) (bool, error) { return p.stored == nil, nil },
			Backup: func(_ context.Context, w io.Writer) error {
				_, err := w.Write(p.stored)
				return err
			},
			Restore: func(_ context.Context, r io.Reader, replace bool, others func() error) error {
				if p.stored != nil && !replace {
					return errors.New("the store holds data")
				}
				data, err := io.ReadAll(r)
				if err = errors.Join(err, others()); err == nil {
					p.stored = data
				}
				return err
			},
		}
	})
}

func (p *probe) closer(name string) func() error {
	return func() error { p.record("close " + name); return nil }
}

func (p *probe) record(event string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.events = append(p.events, event)
}

func (p *probe) seen() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.events)
}

// gate is closed by a test to let the blocked call of that name go on.
func (p *probe) gate(name string) chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.gates[name] == nil {
		p.gates[name] = make(chan struct{})
	}
	return p.gates[name]
}

func decodeOrder(arguments []byte) (o order, err error) {
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&o); err != nil {
		return o, &codec.Error{Faults: []codec.Fault{{Pointer: "/x", Message: "is not allowed"}}}
	}
	if o.Panic == "decode" {
		panic("in the decoder")
	}
	return o, nil
}

func (p *probe) tool(arguments []byte, opts codec.Options) (runtime.Call[runtime.Result], error) {
	o, err := decodeOrder(arguments)
	return runtime.Call[runtime.Result]{State: o.State, Warnings: []string{"noted"}, WarningsListed: !o.Unlisted, Secrets: []string{o.Secret}, Run: func(ctx context.Context) (runtime.Result, error) {
		text, err := p.obey(ctx, o)
		if err != nil || o.Raw != "" {
			return runtime.Result{Structured: json.RawMessage(o.Raw)}, err
		}
		structured, err := json.Marshal(map[string]any{"text": text, "repair": opts.Repair, "paths": runtime.LocalPaths(ctx), "warnings": runtime.Warnings(ctx)})
		return runtime.Result{Structured: structured}, err
	}}, err
}

func (p *probe) obey(ctx context.Context, o order) (string, error) {
	if o.Name != "" {
		p.record(o.Name)
	}
	p.mu.Lock()
	if o.State == "" {
		p.viaSDK = bytes.Contains(debug.Stack(), []byte("go-sdk/mcp"))
	}
	for changed, id := range p.watchers {
		if id == o.State {
			(*changed)()
		}
	}
	p.mu.Unlock()
	for i := range o.Report {
		runtime.Progress(ctx, float64(i), float64(o.Report), "working")
		runtime.Progress(ctx, float64(i), float64(o.Report), "no news")
		runtime.ClientLogger(ctx).With("step", i).Warn("reported")
		runtime.ClientLogger(ctx).Debug("detail")
		runtime.Logger(ctx).Warn("for the operator", "name", o.Name)
	}
	switch {
	case o.Block:
		select {
		case <-p.gate(o.Name):
		case <-ctx.Done():
			p.record("cancelled " + o.Name)
			return "", ctx.Err()
		}
	case o.Panic != "":
		panic(o.Panic)
	case o.Who:
		return fmt.Sprint(runtime.PrincipalOf(ctx).Subject, " ", ctx.Value(tenantKey{})), nil
	case o.Code == "broken":
		return "", &codec.ResultError{Faults: &codec.Error{Faults: []codec.Fault{{Pointer: "/id", Message: o.Fail}}}}
	case o.Code != "":
		return "", fmt.Errorf("wrapped: %w", runtime.Code(o.Code).Errorf("%s", o.Fail))
	case o.Fail != "":
		return "", errors.New(o.Fail)
	case o.Ask:
		return askTwice(ctx)
	case o.Read != "":
		contents, err := runtime.ReadResource(ctx, o.Read)
		return contents.Text, err
	}
	return o.Name + strings.Repeat("x", o.Size), nil
}

func askTwice(ctx context.Context) (string, error) {
	first, err := runtime.Ask(ctx, runtime.Form{Key: "who", Message: "Who?", Schema: json.RawMessage(`{"type":"object","properties":{"name":{"type":"string"}}}`)})
	if err != nil {
		return "", err
	}
	second, err := runtime.Ask(ctx, runtime.Sample{Key: "what", Prompt: "What?", MaxTokens: 5}, runtime.Roots{Key: "where"})
	if err != nil {
		return "", err
	}
	return fmt.Sprint(string(first[0].Values), " ", second[0].Text, " ", second[1].Roots), nil
}

var drawing = []runtime.Content{
	runtime.Text("a <caption>"), runtime.Image{MIMEType: "image/png", Data: []byte("\x89PNG")},
	runtime.Audio{MIMEType: "audio/wav", Data: []byte("RIFF")}, runtime.Contents{URI: "chart://1", MIMEType: "image/svg+xml", Text: "<svg/>"},
}

func draw([]byte, codec.Options) (runtime.Call[runtime.Result], error) {
	return runtime.Call[runtime.Result]{Run: func(context.Context) (runtime.Result, error) { return runtime.Result{Content: drawing}, nil }}, nil
}

func (p *probe) read(parameters []byte) (runtime.Call[runtime.Contents], error) {
	var params struct{ ID string }
	err := json.Unmarshal(parameters, &params)
	return runtime.Call[runtime.Contents]{State: params.ID, Run: func(context.Context) (runtime.Contents, error) {
		p.record("read " + params.ID)
		switch params.ID {
		case "missing":
			return runtime.Contents{}, fmt.Errorf("note missing: %w", runtime.ErrNotFound)
		case "panic":
			panic("in a read")
		case "big":
			return runtime.Contents{Blob: make([]byte, 4000)}, nil
		}
		return runtime.Contents{Text: string(parameters)}, nil
	}}, err
}

func (p *probe) watch(ctx context.Context, parameters []byte, changed func()) error {
	var params struct{ ID string }
	if err := json.Unmarshal(parameters, &params); err != nil || params.ID == "missing" {
		return runtime.ErrNotFound
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.watchers[&changed] = params.ID
	context.AfterFunc(ctx, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.watchers, &changed)
	})
	return nil
}

func manyIDs(context.Context, string) (ids []string, err error) {
	for i := range 150 {
		ids = append(ids, fmt.Sprint("n", i))
	}
	return append(ids, "also", "Alpha"), nil
}

func (p *probe) prompt(arguments []byte) (runtime.Call[[]runtime.Message], error) {
	o, err := decodeOrder(arguments)
	return runtime.Call[[]runtime.Message]{Run: func(ctx context.Context) ([]runtime.Message, error) {
		text, err := p.obey(ctx, o)
		return []runtime.Message{{Role: "user", Content: runtime.Text(text)}}, err
	}}, err
}

func routes(mux *http.ServeMux) {
	mux.HandleFunc("GET /page/{name}", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "page ", r.PathValue("name")) })
	mux.HandleFunc("DELETE /thing", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "deleted by ", runtime.PrincipalOf(r.Context()).Subject)
	})
	mux.HandleFunc("GET /events", func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
		fmt.Fprint(w, "ended")
	})
}

const modernMeta = `"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}`

func request(id any, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"method":%q,"params":%s}`, id, method, params)
}

func call(id any, tool, arguments string) string {
	return request(id, "tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments))
}

func cancel(id any) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%v}}`, id)
}

func hello(version string) string {
	return request(0, "initialize", fmt.Sprintf(`{"protocolVersion":%q,"capabilities":{"elicitation":{}},"clientInfo":{"name":"test","version":"1"}}`, version))
}

func wantAll(t *testing.T, got any, parts ...string) {
	t.Helper()
	text := fmt.Sprintf("%s", got)
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %s in:\n%.1500s", part, text)
		}
	}
}

func wantNone(t *testing.T, got any, parts ...string) {
	t.Helper()
	text := fmt.Sprintf("%s", got)
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("found %s in:\n%.1500s", part, text)
		}
	}
}

func wantEqual(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %.1500s\nwant %.1500s", fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want))
	}
}

func parsed(t *testing.T, text string) (value any) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatalf("%v in %.500q", err, text)
	}
	return value
}

// execute runs a command to its end.
func execute(server runtime.Server, env map[string]string, stdin string, args ...string) (stdout, stderr string, code int) {
	var out, log lockedBuffer
	code = runtime.Run(context.Background(), server, runtime.Process{
		Args: args, Stdin: strings.NewReader(stdin), Stdout: &out, Stderr: &log,
		Getenv: func(name string) string { return env[name] },
	})
	return out.String(), log.String(), code
}

type lockedBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(data)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
