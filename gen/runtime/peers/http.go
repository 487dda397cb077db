package main

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tenon/tenon/gen/runtime/peers/internal/workload"
)

const (
	clients    = 64
	modernMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
)

// load is one call, sent over and over.
type load struct {
	name, binary, path string
	tool, arguments    string
	// signedIn loads send a JWT, and older ones are in a session on protocol 2025-11-25.
	signedIn, older bool
}

var (
	readSol  = load{name: "`tenon`, `query_universe` at /mcp", binary: "tenon", path: "/mcp", tool: "query_universe", arguments: `{"universeId":"sol","limit":5}`}
	writeSol = load{
		name: "`tenon`, a durable write at /mcp", binary: "tenon", path: "/mcp",
		tool: "send_universe_command", arguments: `{"universeId":"sol","command":{"type":"tick","dt":1}}`,
	}
)

// sample is what one round of a load measured.
type sample struct{ rate, processor, p50, p99 float64 }

// compareHTTP starts every server, and then loads them in turn, so that all meet the same machine.
func (b *benchmark) compareHTTP() error {
	loads := []load{
		{name: "Tenon at /rpc", binary: "workload", path: "/rpc"},
		{name: "Tenon at /mcp", binary: "workload", path: "/mcp"},
		{name: "Tenon at /mcp, with OAuth", binary: "workload", path: "/mcp", signedIn: true},
		{name: "Tenon at /mcp, in a 2025-11-25 session", binary: "workload", path: "/mcp", older: true},
		{name: "go-sdk, typed API", binary: "gosdk", path: "/mcp"},
		readSol, writeSol,
	}
	servers, samples := make([]*httpServer, len(loads)), make([][]sample, len(loads))
	for i, l := range loads {
		var err error
		if servers[i], err = b.start(l); err != nil {
			return fmt.Errorf("%s: %w", l.name, err)
		}
		defer servers[i].stop()
	}
	for range 1 + b.rounds { // the first warms up
		for i, l := range loads {
			began, used := time.Now(), processorTime(servers[i].pid)
			latencies, err := l.apply(servers[i], b.period)
			if err != nil {
				return fmt.Errorf("%s: %w", l.name, err)
			}
			calls := float64(len(latencies))
			samples[i] = append(samples[i], sample{
				calls / time.Since(began).Seconds(), (processorTime(servers[i].pid) - used).Seconds() * 1e6 / calls, median(latencies), quantile(latencies, 0.99),
			})
		}
	}
	fmt.Printf("| HTTP, %d clients | calls/s | server's processor, µs a call | p50, ms | p99, ms | MiB |\n| --- | ---: | ---: | ---: | ---: | ---: |\n", clients)
	for i, l := range loads {
		middle := func(of func(sample) float64) float64 {
			var values []float64
			for _, s := range samples[i][1:] {
				values = append(values, of(s))
			}
			return median(values)
		}
		fmt.Printf("| %s | %.0f | %.1f | %.1f | %.1f | %s |\n", l.name, middle(func(s sample) float64 { return s.rate }), middle(func(s sample) float64 { return s.processor }),
			middle(func(s sample) float64 { return s.p50 }), middle(func(s sample) float64 { return s.p99 }), residentMiB(servers[i].pid))
	}
	fmt.Println()
	return nil
}

// soak shows the server's memory after each tenth of a long run of reads and writes.
func (b *benchmark) soak() error {
	fmt.Print("| time | calls | MiB |\n| ---: | ---: | ---: |\n")
	server, err := b.start(readSol)
	if err != nil {
		return err
	}
	defer server.stop()
	began, calls := time.Now(), 0
	for range 10 {
		for _, l := range []load{readSol, writeSol} {
			latencies, err := l.apply(server, b.period/20)
			if err != nil {
				return err
			}
			calls += len(latencies)
		}
		fmt.Printf("| %v | %d | %s |\n", time.Since(began).Round(time.Second), calls, residentMiB(server.pid))
	}
	return nil
}

// httpServer is a running server, and the headers that a load sends it.
type httpServer struct {
	url    string
	pid    int
	header http.Header
	stop   func()
}

func (b *benchmark) start(l load) (*httpServer, error) {
	s := &httpServer{header: http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}}
	data, err := os.MkdirTemp(b.data, "")
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(b.binary(l.binary), "serve", "--http", "127.0.0.1:0", "--data", data)
	if l.signedIn {
		issuer, token := startIssuer("workload:write")
		cmd.Args = append(cmd.Args, "--oauth-issuer", issuer, "--public-url", publicURL)
		s.header.Set("Authorization", "Bearer "+token)
	}
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	s.pid, s.stop = cmd.Process.Pid, func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	log := bufio.NewReader(stderr)
	line, _ := log.ReadString('\n')
	go func() { _, _ = io.Copy(os.Stderr, log) }()
	if s.url = regexp.MustCompile(`http://\S+`).FindString(line) + l.path; s.url == l.path {
		err = fmt.Errorf("it did not start: %s", line)
	} else if l.older {
		err = s.initialize()
	}
	if err != nil {
		s.stop()
	}
	return s, err
}

func (s *httpServer) initialize() error {
	header, _, err := post(http.DefaultClient, s.url, s.header,
		`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"peers","version":"1"}}}`)
	if err == nil {
		s.header.Set("Mcp-Session-Id", header.Get("Mcp-Session-Id"))
	}
	return err
}

// apply has every client call as fast as it is answered, and returns each call's milliseconds.
func (l load) apply(server *httpServer, period time.Duration) ([]float64, error) {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	defer client.CloseIdleConnections()
	tool, header, meta := cmp.Or(l.tool, workload.Tool), server.header.Clone(), modernMeta
	if l.older {
		header["Mcp-Protocol-Version"], meta = []string{"2025-11-25"}, `"_meta":{"progressToken":1}`
	} else {
		header["Mcp-Protocol-Version"], header["Mcp-Method"], header["Mcp-Name"] = []string{"2026-07-28"}, []string{"tools/call"}, []string{tool}
	}
	end := time.Now().Add(period)
	latencies, errs := make([][]float64, clients), make([]error, clients)
	var running sync.WaitGroup
	for i := range clients {
		body := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s,%s}}`, i, tool, cmp.Or(l.arguments, workload.Arguments), meta)
		running.Go(func() {
			for began := time.Now(); errs[i] == nil && began.Before(end); began = time.Now() {
				errs[i] = call(client, server.url, header, body)
				latencies[i] = append(latencies[i], time.Since(began).Seconds()*1000)
			}
		})
	}
	running.Wait()
	return slices.Concat(latencies...), errors.Join(slices.CompactFunc(errs, func(a, b error) bool { return (a == nil) == (b == nil) })...)
}

func call(client *http.Client, url string, header http.Header, body string) error {
	_, reply, err := post(client, url, header, body)
	if err == nil && !bytes.Contains(reply, []byte(`"structuredContent"`)) {
		return fmt.Errorf("wrong reply: %.500s", reply)
	}
	return err
}

func post(client *http.Client, url string, header http.Header, body string) (http.Header, []byte, error) {
	request, err := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	request.Header = header
	response, err := client.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	return response.Header, reply, err
}
