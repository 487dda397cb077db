package runtimetest

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/catalog"
)

// patience is how long a test waits for a server before it fails.
const patience = 2 * time.Minute

// Process is a running server, in this process or in its own.
type Process struct {
	// DataDir is its --data: a temporary folder unless the flags name one.
	DataDir string

	t      testing.TB
	stdin  io.WriteCloser
	stdout io.ReadCloser
	stderr logBuffer
	// system is nil for a server in this process.
	system     *os.Process
	interrupt  func()
	exited     chan struct{}
	code       int
	principals principals
}

// serveArgs returns the arguments of a serve command on a temporary data directory.
func (p *Process) serveArgs(flags []string) []string {
	if len(flags) > 0 && flags[0] == "serve" {
		flags = flags[1:]
	}
	for i, flag := range flags {
		if dir, ok := strings.CutPrefix(flag, "--data="); ok {
			p.DataDir = dir
		} else if flag == "--data" && i+1 < len(flags) {
			p.DataDir = flags[i+1]
		}
	}
	if p.DataDir == "" {
		p.DataDir = p.t.TempDir()
	}
	return append([]string{"serve", "--data", p.DataDir}, flags...)
}

// startInProcess serves those of the catalogue's toolsets that have a constructor, with an empty environment.
func startInProcess(t testing.TB, server runtime.Server, flags []string) *Process {
	server.Catalog = new(*server.Catalog)
	server.Catalog.Toolsets = slices.DeleteFunc(slices.Clone(server.Catalog.Toolsets), func(toolset *catalog.Toolset) bool {
		return server.Modules[toolset.Name] == nil
	})
	ctx, cancel := context.WithCancel(context.Background())
	stdin, toServer := io.Pipe()
	fromServer, stdout := io.Pipe()
	p := &Process{t: t, stdin: toServer, stdout: fromServer, interrupt: cancel, exited: make(chan struct{})}
	server.Intercept = append([]runtime.Interceptor{p.principals.signIn}, server.Intercept...)
	args := p.serveArgs(flags)
	go func() {
		defer close(p.exited)
		p.code = runtime.Run(ctx, server, runtime.Process{Args: args, Getenv: func(string) string { return "" }, Stdin: stdin, Stdout: stdout, Stderr: &p.stderr})
		stdin.Close()
		stdout.Close()
	}()
	t.Cleanup(p.cleanUp)
	return p
}

// startBinary runs a server with only the environment that a client would give it.
func startBinary(t testing.TB, binary string, flags []string) *Process {
	t.Helper()
	p := &Process{t: t, exited: make(chan struct{})}
	cmd := exec.Command(binary, p.serveArgs(flags)...)
	cmd.Env = []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}
	fromServer, stdout := io.Pipe()
	cmd.Stdout, cmd.Stderr, p.stdout = stdout, &p.stderr, fromServer
	var err error
	if p.stdin, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatalf("starting %s: %v", binary, err)
	}
	p.system = cmd.Process
	p.interrupt = func() {
		if cmd.Process.Signal(os.Interrupt) != nil {
			_ = cmd.Process.Kill() // Windows has no such signal
		}
	}
	go func() {
		defer close(p.exited)
		_ = cmd.Wait()
		p.code = cmd.ProcessState.ExitCode()
		stdout.Close()
	}()
	t.Cleanup(p.cleanUp)
	return p
}

func (p *Process) cleanUp() {
	p.stdin.Close()
	p.Stop()
	if p.t.Failed() && p.Stderr() != "" {
		p.t.Logf("the server's standard error:\n%s", p.Stderr())
	}
}

// Stderr returns what the server has logged so far.
func (p *Process) Stderr() string { return p.stderr.String() }

// PID returns the id of a spawned server's process, and otherwise 0.
func (p *Process) PID() int {
	if p.system == nil {
		return 0
	}
	return p.system.Pid
}

// Stop interrupts the server and returns its exit code.
func (p *Process) Stop() int {
	p.t.Helper()
	p.interrupt()
	return p.wait()
}

// Kill ends a spawned server as kill -9 does, and waits until it is gone.
func (p *Process) Kill() {
	p.t.Helper()
	if p.system == nil {
		p.t.Fatal("only a spawned server can be killed")
		return
	}
	_ = p.system.Kill()
	p.wait()
}

func (p *Process) wait() int {
	p.t.Helper()
	select {
	case <-p.exited:
		return p.code
	case <-time.After(patience):
		if p.system != nil {
			_ = p.system.Kill()
		}
		p.t.Errorf("the server did not exit within %v", patience)
		return -1
	}
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(data)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
