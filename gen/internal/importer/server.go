package importer

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"github.com/tenon/tenon/gen/internal/tree"
)

const (
	// listTimeout allows for a package runner that has to download the server first.
	listTimeout = 2 * time.Minute
	maxLine     = 64 << 20
	maxPages    = 1000
)

// ListTools starts a stdio server and returns its tools, as one tools/list result.
// It speaks the protocol itself because the SDK's client does not keep a schema's key order.
func ListTools(ctx context.Context, command []string, stderr io.Writer) (*tree.Node, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	server := exec.CommandContext(ctx, command[0], command[1:]...)
	server.Stderr, server.WaitDelay = stderr, time.Second
	in, inErr := server.StdinPipe()
	out, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := server.Start(); err != nil {
		return nil, fmt.Errorf("cannot start the server: %w", err)
	}
	defer func() {
		in.Close()
		defer time.AfterFunc(time.Second, cancel).Stop()
		_ = server.Wait() // how it ends does not matter once it has answered
	}()
	defer context.AfterFunc(ctx, func() { out.Close() })()
	return connect(command[0], in, out).list()
}

func connect(name string, in io.Writer, out io.Reader) *connection {
	c := &connection{name: name, in: in, lines: bufio.NewScanner(out)}
	c.lines.Buffer(nil, maxLine)
	return c
}

type connection struct {
	name  string
	in    io.Writer
	lines *bufio.Scanner
	id    int
}

func (c *connection) list() (*tree.Node, error) {
	if _, err := c.call("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"tenongen","version":"1"}}`); err != nil {
		return nil, err
	}
	fmt.Fprintln(c.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	tools, params := tree.NewArray(), tree.NewObject()
	for range maxPages {
		page, err := c.call("tools/list", params.JSON())
		if err != nil {
			return nil, err
		}
		tools.Items = append(tools.Items, page.Get("tools").Elements()...)
		if nonEmpty(page.Get("nextCursor")) == nil {
			return page.Set("tools", tools), nil
		}
		params.Set("cursor", page.Get("nextCursor"))
	}
	return nil, fmt.Errorf("%s sent more than %d pages of tools", c.name, maxPages)
}

// call passes over whatever else the server prints until the reply comes.
func (c *connection) call(method, params string) (*tree.Node, error) {
	c.id++
	// A failed write shows as the end of the server's output.
	fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.id, method, params)
	for c.lines.Scan() {
		message, err := tree.ParseJSON(c.name, c.lines.Bytes())
		switch {
		case err != nil || message.Get("id") == nil:
		case message.Get("method") != nil:
			fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":%s,"result":{}}`+"\n", message.Get("id").JSON())
		case message.Get("id").Str() != fmt.Sprint(c.id):
		case message.Get("result").Is(tree.Object):
			return message.Get("result"), nil
		default:
			return nil, fmt.Errorf("%s refused %s: %s", c.name, method, cmp.Or(message.Get("error").Get("message").Str(), message.JSON()))
		}
	}
	if errors.Is(c.lines.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("%s sent a line over the limit of %d MiB; save its tools to a file, and import that", c.name, maxLine>>20)
	}
	return nil, fmt.Errorf("%s ended, or took more than %s, without answering %s; check that the command starts an MCP server on stdio", c.name, listTimeout, method)
}
