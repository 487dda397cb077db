package main

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/tenon/tenon/gen/runtime/peers/internal/workload"
)

const (
	inFlight = 16
	starts   = 3 // in each round
	// warmUp lets the TypeScript server's compiler finish.
	warmUp     = time.Second
	initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"peers","version":"1"}}}` + "\n"
)

// peer is a stdio server and its figures, one for each round.
type peer struct {
	name    string
	command []string
	// echoes is set for the peer that speaks no MCP, and startOnly for the one without the workload's tool.
	echoes, startOnly bool

	single, pipelined, startMs []float64
	idleMiB, loadedMiB         string
}

func (b *benchmark) compareStdio() error {
	script, err := b.installTypeScript()
	if err != nil {
		return err
	}
	peers := []*peer{
		{name: "Tenon", command: []string{b.binary("workload"), "serve", "--data", b.data}},
		{name: "`tenon serve`, all toolsets", command: []string{b.binary("tenon"), "serve", "--data", b.data}, startOnly: true},
		{name: "go-sdk, typed API", command: []string{b.binary("gosdk")}},
		{name: "mcp-go, validation on", command: []string{b.binary("mcpgo")}},
		{name: "TypeScript SDK", command: []string{"node", script}},
		{name: "line echo", command: []string{b.binary("echo")}, echoes: true},
	}
	for range b.rounds {
		for _, p := range peers {
			if err := p.measure(b.period); err != nil {
				return fmt.Errorf("%s: %w", p.name, err)
			}
		}
	}
	fmt.Printf("| stdio server | calls/s, one at a time | calls/s, %d in flight | start, ms | MiB, idle | MiB, loaded |\n| --- | ---: | ---: | ---: | ---: | ---: |\n", inFlight)
	for _, p := range peers {
		rates := " | "
		if !p.startOnly {
			rates = fmt.Sprintf("%.0f | %.0f", median(p.single), median(p.pipelined))
		}
		fmt.Printf("| %s | %s | %.1f | %s | %s |\n", p.name, rates, median(p.startMs), p.idleMiB, p.loadedMiB)
	}
	fmt.Println()
	return nil
}

func (p *peer) measure(period time.Duration) error {
	for i := range starts {
		began := time.Now()
		c, err := p.start()
		if err != nil {
			return err
		}
		p.startMs = append(p.startMs, time.Since(began).Seconds()*1000)
		p.idleMiB = residentMiB(c.cmd.Process.Pid)
		if i == starts-1 && !p.startOnly {
			err = p.load(c, period)
		}
		c.stop()
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *peer) load(c *connection, period time.Duration) error {
	if !p.echoes {
		c.want = []byte(`"applied":true`)
		if err := c.checkValidation(); err != nil {
			return err
		}
	}
	var rates [3]float64
	for i, phase := range []struct {
		window int
		period time.Duration
	}{{inFlight, warmUp}, {1, period}, {inFlight, period}} {
		var err error
		if rates[i], err = c.rate(phase.window, phase.period); err != nil {
			return err
		}
	}
	p.single, p.pipelined = append(p.single, rates[1]), append(p.pipelined, rates[2])
	p.loadedMiB = residentMiB(c.cmd.Process.Pid)
	return nil
}

type connection struct {
	cmd     *exec.Cmd
	in, out *os.File
	replies *bufio.Reader
	lastID  int64
	line    []byte
	// want is in every good reply.
	want []byte
}

// start returns once the peer has answered initialize.
func (p *peer) start() (*connection, error) {
	stdin, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	out, stdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdout.Close()
	c := &connection{cmd: exec.Command(p.command[0], p.command[1:]...), in: in, out: out, replies: bufio.NewReaderSize(out, 256<<10)}
	c.cmd.Stdin, c.cmd.Stdout, c.cmd.Stderr = stdin, stdout, os.Stderr
	if err := c.cmd.Start(); err != nil {
		return nil, err
	}
	if _, err = in.WriteString(initialize); err == nil {
		_, err = c.replies.ReadSlice('\n')
	}
	if err != nil {
		c.stop()
		return nil, fmt.Errorf("initialize: %w", err)
	}
	return c, nil
}

func (c *connection) stop() {
	_ = c.cmd.Process.Kill()
	_ = c.cmd.Wait()
	c.in.Close()
	c.out.Close()
}

// checkValidation shows that the peer does the work that is being timed.
func (c *connection) checkValidation() error {
	if _, err := c.in.WriteString(`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n"); err != nil {
		return err
	}
	if err := c.send(workload.InvalidArguments); err != nil {
		return err
	}
	reply, err := c.replies.ReadSlice('\n')
	if err == nil && bytes.Contains(reply, c.want) {
		return fmt.Errorf("it accepted invalid arguments: %s", reply)
	}
	return err
}

func (c *connection) send(arguments string) error {
	c.lastID++
	c.line = strconv.AppendInt(append(c.line[:0], `{"jsonrpc":"2.0","id":`...), c.lastID, 10)
	c.line = append(c.line, `,"method":"tools/call","params":{"name":"`+workload.Tool+`","arguments":`...)
	c.line = append(append(c.line, arguments...), "}}\n"...)
	_, err := c.in.Write(c.line)
	return err
}

// rate returns the calls a second with window of them in flight. Each is its own write, as from a client.
func (c *connection) rate(window int, period time.Duration) (float64, error) {
	began := time.Now()
	sent, answered := 0, 0
	for {
		for ; sent-answered < window && time.Since(began) < period; sent++ {
			if err := c.send(workload.Arguments); err != nil {
				return 0, err
			}
		}
		if answered == sent {
			return float64(answered) / time.Since(began).Seconds(), nil
		}
		reply, err := c.replies.ReadSlice('\n')
		if err != nil {
			return 0, err
		}
		if !bytes.Contains(reply, c.want) {
			return 0, fmt.Errorf("wrong reply: %s", reply)
		}
		answered++
	}
}
