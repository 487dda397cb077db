package main

import (
	"bufio"
	"bytes"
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
}

var (
	readSol  = load{"`tenon`, `query_universe` at /mcp", "tenon", "/mcp", "query_universe", `{"universeId":"sol","limit":5}`}
	writeSol = load{"`tenon`, a durable write at /mcp", "tenon", "/mcp", "send_universe_command", `{"universeId":"sol","command":{"type":"tick","dt":1}}`}
)

func (b *benchmark) compareHTTP() error {
	fmt.Printf("| HTTP, %d clients | calls/s | p50, ms | p99, ms | MiB |\n| --- | ---: | ---: | ---: | ---: |\n", clients)
	for _, l := range []load{
		{"Tenon at /rpc", "workload", "/rpc", workload.Tool, workload.Arguments},
		{"Tenon at /mcp", "workload", "/mcp", workload.Tool, workload.Arguments},
		{"go-sdk, typed API", "gosdk", "/mcp", workload.Tool, workload.Arguments},
		readSol, writeSol,
	} {
		err := b.withServer(l.binary, func(url string, pid int) error {
			if _, err := l.apply(url, b.period); err != nil {
				return err
			}
			began := time.Now()
			latencies, err := l.apply(url, time.Duration(b.rounds)*b.period)
			if err == nil {
				rate := float64(len(latencies)) / time.Since(began).Seconds()
				fmt.Printf("| %s | %.0f | %.1f | %.1f | %s |\n", l.name, rate, median(latencies), quantile(latencies, 0.99), residentMiB(pid))
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", l.name, err)
		}
	}
	fmt.Println()
	return nil
}

// soak shows the server's memory after each tenth of a long run of reads and writes.
func (b *benchmark) soak() error {
	fmt.Print("| time | calls | MiB |\n| ---: | ---: | ---: |\n")
	return b.withServer("tenon", func(url string, pid int) error {
		began, calls := time.Now(), 0
		for range 10 {
			for _, l := range []load{readSol, writeSol} {
				latencies, err := l.apply(url, b.period/20)
				if err != nil {
					return err
				}
				calls += len(latencies)
			}
			fmt.Printf("| %v | %d | %s |\n", time.Since(began).Round(time.Second), calls, residentMiB(pid))
		}
		return nil
	})
}

func (b *benchmark) withServer(binary string, use func(url string, pid int) error) error {
	cmd := exec.Command(b.binary(binary), "serve", "--http", "127.0.0.1:0", "--data", b.data)
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	log := bufio.NewReader(stderr)
	line, _ := log.ReadString('\n')
	url := regexp.MustCompile(`http://\S+`).FindString(line)
	if url == "" {
		return fmt.Errorf("it did not start: %s", line)
	}
	go func() { _, _ = io.Copy(os.Stderr, log) }()
	return use(url, cmd.Process.Pid)
}

// apply has every client call as fast as it is answered, and returns each call's milliseconds.
func (l load) apply(url string, period time.Duration) ([]float64, error) {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	defer client.CloseIdleConnections()
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s,%s}}`, l.tool, l.arguments, modernMeta)
	end := time.Now().Add(period)
	latencies, errs := make([][]float64, clients), make([]error, clients)
	var running sync.WaitGroup
	for i := range clients {
		running.Go(func() {
			for began := time.Now(); errs[i] == nil && began.Before(end); began = time.Now() {
				errs[i] = l.call(client, url, body)
				latencies[i] = append(latencies[i], time.Since(began).Seconds()*1000)
			}
		})
	}
	running.Wait()
	return slices.Concat(latencies...), errors.Join(slices.CompactFunc(errs, func(a, b error) bool { return (a == nil) == (b == nil) })...)
}

func (l load) call(client *http.Client, url, body string) error {
	request, err := http.NewRequest(http.MethodPost, url+l.path, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {"2026-07-28"}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {l.tool},
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err == nil && !bytes.Contains(reply, []byte(`"structuredContent"`)) {
		return fmt.Errorf("wrong reply: %.500s", reply)
	}
	return err
}
