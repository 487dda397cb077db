package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/gen/runtime/files"
	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

func (a *app) callCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use: "call TOOL [JSON | @FILE | -]", Short: "Call a tool and print the result's JSON", Args: takes(1, 2),
		Long: "Call a tool and print the result's JSON. The arguments are a JSON object, a file that holds one, or - for standard input.\n" +
			"The exit code is 1 if the tool failed, and 2 if the command line is wrong.",
		ValidArgsFunction: a.completeTool,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withEngine(a.toolsets, func(e *engine.Engine) error {
				return a.call(cmd.Context(), e, args[0], strings.Join(args[1:], ""), out)
			})
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "Save the result's picture, or else its JSON, in `FILE`; - is standard output.")
	return cmd
}

func (a *app) call(ctx context.Context, e *engine.Engine, tool, source, out string) error {
	if _, err := e.FindTool(tool); err != nil {
		return usagef("%v\nRun '%s tools' for the list.", err, a.Catalog.Name)
	}
	arguments, err := a.readArguments(ctx, source)
	if err != nil {
		return usageError{err}
	}
	call := e.Tool(tool, arguments, e.Profiles.For(""))
	if out == "" {
		result, err := a.run(ctx, call)
		if err != nil {
			return err
		}
		return a.printResult(&result)
	}
	return a.callToFile(ctx, call, out)
}

func (a *app) callToFile(ctx context.Context, call *engine.Call, path string) error {
	var result engine.Result
	var saved file
	called := false
	fill := func(w io.Writer) (err error) {
		called = true
		if result, err = a.run(ctx, call); err != nil {
			return err
		}
		if saved, err = takeFile(&result, path); err != nil {
			return errors.Join(err, a.printResult(&result))
		}
		_, err = w.Write(saved.data)
		return err
	}
	if path == "-" {
		return fill(a.Stdout)
	}
	// The file is opened first, so that a wrong path is found before the call takes effect.
	if err := files.Replace(path, 0o644, fill); !called {
		return usageError{err}
	} else if err != nil {
		return err
	}
	fmt.Fprintf(a.Stderr, "saved %s\n", path)
	if named := typeNamedBy(path); named != "" && saved.mimeType != "" && saved.mimeType != named {
		fmt.Fprintf(a.Stderr, "warning: it holds %s, not the %s that its name says; rename it\n", saved.mimeType, named)
	}
	if saved.isResult && isTerminal(a.Stdout) {
		return nil // the file holds all of it
	}
	return a.printResult(&result)
}

// run runs a call. A failure is an error, and its shape, if it has one, is printed.
func (a *app) run(ctx context.Context, call *engine.Call) (engine.Result, error) {
	var request engine.Request
	line := progressLine{out: a.Stderr}
	if isTerminal(a.Stderr) {
		request.Progress = line.show
	}
	result, err := call.Run(ctx, request)
	line.clear()
	for _, warning := range result.Warnings {
		fmt.Fprintf(a.Stderr, "warning: %s\n", warning)
	}
	if result.Warnings = nil; err != nil || result.Failure == nil {
		return result, err
	}
	if len(result.Structured) > 0 {
		err = a.printJSON(result.Structured)
	}
	return result, errors.Join(result.Failure, err)
}

func (a *app) readArguments(ctx context.Context, source string) ([]byte, error) {
	name, open := "the arguments", func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(source)), nil }
	if path, isFile := strings.CutPrefix(source, "@"); isFile {
		name, open = path, func() (io.ReadCloser, error) { return os.Open(path) }
	} else if source == "-" {
		name, open = "standard input", func() (io.ReadCloser, error) { return io.NopCloser(a.Stdin), nil }
	}
	data, err := readAll(ctx, open)
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading %s: %w", name, err)
	case len(data) > wire.MaxMessage:
		return nil, fmt.Errorf("%s: over the limit of %d MiB", name, wire.MaxMessage>>20)
	case source == "":
		return nil, nil
	}
	text, readAs, err := files.Text(data, "")
	if err != nil || readAs != "" {
		return nil, fmt.Errorf("%s: not Unicode, as JSON must be; save it as UTF-8", name)
	}
	data = []byte(text)
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok && !strings.Contains(syntax.Error(), "max depth") {
		before := data[:max(syntax.Offset-1, 0)]
		line, column := bytes.Count(before, []byte("\n"))+1, len(before)-bytes.LastIndexByte(before, '\n')
		return nil, fmt.Errorf(`%s: not valid JSON at line %d, column %d: %w; give an object such as '{"name": "value"}', @FILE or -`, name, line, column, syntax)
	}
	return bytes.TrimSpace(data), nil
}

// readAll gives up when ctx ends, since a terminal or a pipe may never do so.
func readAll(ctx context.Context, open func() (io.ReadCloser, error)) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		in, err := open()
		if err == nil {
			defer in.Close()
			data, err = io.ReadAll(io.LimitReader(in, wire.MaxMessage+1))
		}
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
