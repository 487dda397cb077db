package runtime_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
)

func TestBadLinesAreAnsweredAndTheServerGoesOn(t *testing.T) {
	deep := strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000)
	long := `{"method":"tools/call","params":{"name":"write","arguments":{"name":"` + strings.Repeat("x", 32<<20) + `"}},"jsonrpc":"2.0","id":"last"}`
	s := runtimetest.Start(t, probeServer())
	for _, test := range []struct{ name, line, want string }{
		{"not JSON", `hello`, `"id":null,"error":{"code":-32700`},
		{"cut short", `{"jsonrpc":"2.0","id":1,"method":`, `"id":null,"error":{"code":-32700`},
		{"broken inside", call(2, "write", `{"size":NaN}`), `"id":2,"error":{"code":-32700`},
		{"two on a line", request(1, "ping", "{}") + request(2, "ping", "{}"), `"code":-32700`},
		{"not an object", `42`, `"id":null,"error":{"code":-32600`},
		{"no version", `{"id":3,"method":"ping"}`, `"id":3,"error":{"code":-32600`},
		{"no method", `{"jsonrpc":"2.0","id":3}`, `"id":3,"error":{"code":-32600`},
		{"object as id", `{"jsonrpc":"2.0","id":{},"method":"ping"}`, `"id":null,"error":{"code":-32600`},
		{"fraction as id", request(1.5, "ping", "{}"), `"id":null,"error":{"code":-32600`},
		{"unknown method", request(4, "tools/dance", "{}"), `"id":4,"error":{"code":-32601`},
		{"unknown tool", call(4, "wrote", "{}"), `unknown tool \"wrote\"; did you mean \"write\"?`},
		{"no params", `{"jsonrpc":"2.0","id":4,"method":"tools/call"}`, `"id":4,"error"`},
		{"huge bad params", request(4, "tools/call", `{"name":5,"x":"`+strings.Repeat("x", 1<<20)+`"}`), `(cut short)"}}`},
		{"batch", "[" + request(5, "ping", "{}") + "]", "send each message on its own line"},
		{"too deep", call(6, "write", deep), `"id":6,"error":{"code":-32600,"message":"the message is nested deeper than the limit of 128`},
		{"too long", long, `"id":"last","error":{"code":-32600,"message":"the message is over the limit of 32 MiB`},
		{"blank lines", "\n \t\r\n" + request(7, "ping", "{}"), `"id":7,"result"`},
		{"BOM, spaces and CRLF", "\uFEFF " + call(8, "write", "{}") + " \r", `"id":8,"result"`},
		{"stray reply", `{"jsonrpc":"2.0","id":99,"result":{}}` + "\n" + request(9, "ping", "{}"), `"id":9,"result"`},
		{"large id", call(int64(1<<63-1), "write", "{}"), `"id":9223372036854775807,"result"`},
	} {
		s.Send(test.line)
		if got := s.Next(); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %.300s, want %s", test.name, got, test.want)
		}
	}
	wantEqual(t, s.Close(), 0)
	wantEqual(t, s.Next(), "")
}

func TestShortPathAnswersAsTheSDKDoes(t *testing.T) {
	calls := []struct{ tool, arguments string }{
		{"write", `{"name":"plain"}`}, {"write", `{"name":"<é & \" \\ \n \u0000 \u2028 😀>"}`}, {"write", `null`}, {"write", `[1]`},
		{"write", `{"x":1}`}, {"write", `{"fail":"no \"luck\"\n"}`}, {"write", `{"panic":"now"}`}, {"write", `{"panic":"decode"}`},
		{"write", `{"size":9000}`}, {"write", `{"report":2}`}, {"write", `{"ask":true}`}, {"write", `{"raw":"{\r\n \"n\": 9007199254740993}"}`},
		{"draw", `{}`}, {"shaped", `{"x":1}`}, {"shaped", `{"fail":"no"}`}, {"nothing", `{}`},
	}
	for era, meta := range map[string]string{"older": "", "modern": modernMeta + ","} {
		t.Run(era, func(t *testing.T) {
			p, server := newProbe()
			s := runtimetest.Start(t, server, "--max-result", "8000")
			if _, err := s.Request(t.Context(), "logging/setLevel", map[string]string{"level": "info"}); err != nil {
				t.Fatal(err)
			}
			exchange := func(tool, arguments, extra string) (messages []any) {
				s.Send(request(`"i\"d"`, "tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s,"_meta":{%s"progressToken":5}%s}`, tool, arguments, meta, extra)))
				for line := ""; !strings.HasPrefix(line, `{"jsonrpc":"2.0","id":`); {
					line = s.Next()
					messages = append(messages, parsed(t, withoutIDs(line)))
				}
				return messages
			}
			exchange("write", "{}", "") // introduces a modern client
			list := func(extra string) any {
				return parsed(t, ask(t, s, "tools/list", `{"_meta":{`+meta+`"progressToken":5}`+extra+`}`))
			}
			wantEqual(t, list(""), list(`,"cursor":""`))
			for i, c := range calls {
				short := exchange(c.tool, c.arguments, "")
				shortViaSDK := p.viaSDK
				wantEqual(t, short, exchange(c.tool, c.arguments, `,"requestState":""`))
				if i == 0 && (shortViaSDK || !p.viaSDK) {
					t.Fatalf("the two calls did not take different paths: via the SDK %v, then %v", shortViaSDK, p.viaSDK)
				}
			}
		})
	}
}

// withoutIDs blanks the ids of failures, which are random.
func withoutIDs(text string) string {
	return regexp.MustCompile(`(the id |"id":")[a-z2-7]{10}\b`).ReplaceAllString(text, "${1}ID")
}

func TestCallsOnOneStateTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, server := newProbe()
		s := runtimetest.Start(t, server)
		settled := func(want ...string) {
			t.Helper()
			time.Sleep(20 * time.Millisecond)
			wantEqual(t, p.seen(), want)
		}
		s.Send(call(1, readOnly, `{"state":"a","name":"r1","block":true}`))
		s.Send(call(2, readOnly, `{"state":"a","name":"r2","block":true}`))
		s.Send(call(3, "write", `{"state":"a","name":"w1","block":true}`))
		s.Send(request(4, "resources/read", `{"uri":"notes://a"}`))
		s.Send(call(5, "write", `{"state":"a","name":"w2"}`))
		s.Send(call(6, "write", `{"state":"b","name":"other"}`))
		settled("r1", "r2", "other")
		close(p.gate("r2"))
		settled("r1", "r2", "other")
		close(p.gate("r1"))
		settled("r1", "r2", "other", "w1")
		close(p.gate("w1"))
		settled("r1", "r2", "other", "w1", "read a", "w2")
	})
}

func TestASlowReadHoldsUpNothingAndALongWaitIsLogged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, server := newProbe()
		s := runtimetest.Start(t, server)
		for id := range 20 {
			s.Send(call(id, readOnly, `{"state":"a","name":"export","block":true}`))
		}
		s.Send(call(20, "write", `{"state":"a","name":"w","block":true}`))
		s.Send(call(21, readOnly, `{"state":"a","name":"after"}`))
		time.Sleep(time.Second)
		wantEqual(t, p.seen()[19:], []string{"export", "w"})
		wantEqual(t, s.Stderr(), "")
		time.Sleep(time.Minute)
		wantEqual(t, strings.Count(s.Stderr(), `msg="a call is waiting" call=peek for=write state=a waiting=1`), 1)
		close(p.gate("w"))
		wantAll(t, s.Next()+s.Next(), `"id":20`, `"id":21`)
	})
}

func TestInitializeMayFollowDiscover(t *testing.T) {
	script := []string{request(7, "server/discover", `{"_meta":{`+modernMeta+`}}`), hello("2025-11-25"), call(8, "write", "{}"), request(9, "initialize", `{"protocolVersion":"2025-11-25"}`)}
	stdout, _, code := execute(probeServer(), nil, strings.Join(script, "\n"), "serve", "--data", t.TempDir())
	wantEqual(t, code, 0)
	wantAll(t, stdout, `"id":7,"result"`, `"id":0,"result"`, `"id":8,"result":{"content"`, `"id":9,"error"`)
}

func TestAPipedScriptIsAnsweredWholeAndInOrder(t *testing.T) {
	p, server := newProbe()
	script := []string{hello("2025-11-25")}
	var want []string
	for i := range 3000 {
		switch name := fmt.Sprint("c", i); i % 50 {
		case 10:
			script, want = append(script, request(i+1, "resources/read", `{"uri":"notes://a"}`)), append(want, "read a")
		case 20:
			script, want = append(script, request(i+1, "tools/call", `{"name":"write","requestState":"","arguments":{"state":"a","name":"`+name+`"}}`)), append(want, name)
		default:
			script, want = append(script, call(i+1, "write", `{"state":"a","name":"`+name+`"}`)), append(want, name)
		}
	}
	stdout, stderr, code := execute(server, nil, strings.Join(script, "\n"), "serve", "--data", t.TempDir())
	wantEqual(t, []any{code, stderr, strings.Count(stdout, "\n"), strings.Count(stdout, `"result"`)}, []any{0, "", 3001, 3001})
	wantEqual(t, p.seen(), append(want, "close shaped", "close plain", "close store"))
}

func TestCancellation(t *testing.T) {
	for _, path := range []string{"", `,"requestState":""`} {
		for _, meta := range []string{"", modernMeta} {
			synctest.Test(t, func(t *testing.T) {
				p, server := newProbe()
				s := runtimetest.Start(t, server)
				for id, arguments := range []string{`"name":"first"`, `"name":"running","block":true`, `"name":"waiting"`, `"name":"last"`} {
					s.Send(request(id, "tools/call", `{"name":"write","_meta":{`+meta+`},"arguments":{"state":"a",`+arguments+`}`+path+`}`))
					time.Sleep(time.Second)
				}
				s.Send(cancel(2))
				s.Send(cancel(77))
				s.Send(cancel(1))
				s.Close()
				wantEqual(t, p.seen()[:4], []string{"first", "running", "cancelled running", "last"})
				replies := 0
				for s.Next() != "" {
					replies++
				}
				// Only the modern protocol forbids a reply to a cancelled request.
				wantEqual(t, replies, map[bool]int{true: 4, false: 2}[meta == ""])
			})
		}
	}
}

func TestWaitingCallsAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, server := newProbe()
		s := runtimetest.Start(t, server)
		s.Send(call(0, "shaped", `{"state":"a","name":"slow","block":true}`))
		s.Send(call(0, "write", `{}`))
		wantAll(t, s.Next(), `"id":0,"error"`, "not been answered yet")
		for id := 1; id <= 1026; id++ {
			s.Send(call(id, "shaped", `{"state":"a"}`))
		}
		wantAll(t, s.Next(), `"id":1025`, `"structuredContent":{"error":"the server is busy`, "limit of 1024 waiting calls", `"isError":true`)
		wantAll(t, s.Next(), `"id":1026`, "the server is busy")
		s.Send(call(2000, "write", `{"state":"b","name":"elsewhere"}`))
		wantAll(t, s.Next(), `"id":2000`, "elsewhere")
		close(p.gate("slow"))
		for id := range 1025 {
			if line := s.Next(); !strings.Contains(line, fmt.Sprintf(`"id":%d,"result"`, id)) || strings.Contains(line, "isError") {
				t.Fatalf("reply %d is %s", id, line)
			}
		}
	})
}

func TestHeavyCallsAreCappedAndCheapOnesPass(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, server := newProbe()
		s := runtimetest.Start(t, server, "--max-heavy", "1")
		s.Send(call(1, "crunch", `{"name":"one","block":true}`))
		s.Send(call(2, "crunch", `{"name":"two"}`))
		s.Send(call(3, "write", `{"name":"cheap"}`))
		wantAll(t, s.Next(), `"id":3`)
		wantEqual(t, p.seen(), []string{"one", "cheap"})
		close(p.gate("one"))
		wantAll(t, s.Next()+s.Next(), `"id":1`, `"id":2`)
	})
}

func TestEndOfInputWaitsForCallsButNotForListens(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, server := newProbe()
		s := runtimetest.Start(t, server)
		s.Send(request(1, "subscriptions/listen", `{"_meta":{`+modernMeta+`},"notifications":{"resourceSubscriptions":["notes://a"]}}`))
		wantAll(t, s.Next(), "subscriptions/acknowledged")
		s.Send(call(2, "write", `{"name":"slow","block":true}`))
		time.AfterFunc(time.Minute, func() { close(p.gate("slow")) })
		wantEqual(t, s.Close(), 0)
		wantAll(t, s.Next(), `"id":2,"result"`, "slow")
		synctest.Wait()
		wantEqual(t, len(p.watchers), 0)
	})
}

func TestElicitationFailsAtEndOfInput(t *testing.T) {
	stdout, _, code := execute(probeServer(), nil, hello("2025-11-25")+"\n"+call(7, "write", `{"ask":true}`), "serve", "--data", t.TempDir())
	wantEqual(t, code, 0)
	wantAll(t, stdout, `"id":7,"error"`, "input ended before it answered")
}

func TestInterruptCancelsCallsAndClosesModules(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, server := newProbe()
		s := runtimetest.Start(t, server)
		s.Send(call(1, "write", `{"name":"slow","block":true}`))
		synctest.Wait()
		wantEqual(t, s.Stop(), 0)
		wantAll(t, s.Next(), "the call was cancelled")
		wantEqual(t, p.seen(), []string{"slow", "cancelled slow", "close shaped", "close plain", "close store"})
	})
}

func TestBatchesOnTheOldestVersions(t *testing.T) {
	batch := "[" + call(1, "write", `{"state":"a"}`) + "," + call(3, "write", `{"state":"a","size":450}`) + "," + call(4, "write", `{"state":"a","size":450}`) + `,7,{"jsonrpc":"2.0","method":"notifications/initialized"},` + request(2, "ping", "{}") + "]"
	stdout, _, _ := execute(probeServer(), nil, hello("2025-03-26")+"\n"+batch, "serve", "--max-result", "2000", "--data", t.TempDir())
	_, line, _ := strings.Cut(stdout, "\n")
	var replies []json.RawMessage
	if err := json.Unmarshal([]byte(line), &replies); err != nil || len(replies) != 5 {
		t.Fatalf("got %s", line)
	}
	wantAll(t, line, `"id":1,"result"`, `"id":3,"result"`, `"id":4,"error"`, `"id":2,"result"`, `"id":null,"error"`)
}

func TestAClientThatStopsReading(t *testing.T) {
	for name, test := range map[string]struct {
		act  func(replies *io.PipeReader)
		code int
		log  string
	}{
		"for good":     {func(*io.PipeReader) { time.Sleep(time.Hour) }, 1, "the client has stopped reading"},
		"and hangs up": {func(r *io.PipeReader) { r.Close() }, 1, "the client has closed its end"},
		"for a while": {func(r *io.PipeReader) {
			time.Sleep(20 * time.Second)
			_, _ = io.Copy(io.Discard, r)
		}, 0, "the client is not reading its replies"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p, server := newProbe()
				var script strings.Builder
				for id := range 200 {
					script.WriteString(request(id, "tools/call", `{"name":"write","_meta":{`+modernMeta+`},"arguments":{"state":"a","name":"n","size":100000}}`) + "\n")
				}
				replies, stdout := io.Pipe()
				var log lockedBuffer
				code := make(chan int, 1)
				go func() {
					defer stdout.Close()
					code <- runtime.Run(context.Background(), server, runtime.Process{
						Args: []string{"serve", "--data", "unused"}, Getenv: func(string) string { return "" }, Stdin: strings.NewReader(script.String()), Stdout: stdout, Stderr: &log,
					})
				}()
				test.act(replies)
				wantEqual(t, <-code, test.code)
				wantAll(t, log.String(), test.log)
				seen := p.seen()
				wantEqual(t, seen[len(seen)-1], "close store")
				// Calls stop once 16 MiB of replies are waiting.
				if ranAll := len(seen) == 203; ranAll != (test.code == 0) {
					t.Errorf("%d calls ran", len(seen)-3)
				}
			})
		})
	}
}

// FuzzFraming checks that whatever comes in, only JSON goes out, and the next request is answered.
func FuzzFraming(f *testing.F) {
	for _, seed := range []string{
		call(1, "write", `{"state":"a","report":1}`), "[" + call(1, "draw", "{}") + "," + cancel(1) + "]", "{\x00\r", `"\`,
		request(1, "resources/subscribe", `{"uri":"notes://a?page=%"}`), request(`"x"`, "prompts/get", `{"name":"review"}`),
		request(1, "tools/call", `{"name":"shaped","_meta":{`+modernMeta+`,"progressToken":[]}}`),
		request(1, "completion/complete", `{"ref":{"type":"ref/prompt","name":"review"},"argument":{"name":"name"}}`),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		if lower := strings.ToLower(input); strings.Contains(lower, "block") || strings.Contains(lower, "size") || len(input) > 4<<10 {
			t.Skip("the probe would wait or allocate on purpose")
		}
		script := hello("2025-03-26") + "\n" + input + "\n" + call(`"sentinel of the fuzzer"`, "draw", "{}")
		stdout, stderr, code := execute(probeServer(), nil, script, "serve", "--data", "unused", "--log-level", "error")
		for line := range strings.Lines(stdout) {
			if !json.Valid([]byte(line)) {
				t.Errorf("not JSON: %q", line)
			}
		}
		if code != 0 || !strings.Contains(stdout, `"id":"sentinel of the fuzzer","result"`) || strings.Contains(stderr, "runtime error") {
			t.Errorf("exit %d\n%s\n%s", code, stdout, stderr)
		}
	})
}
