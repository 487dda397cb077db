package cli

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
	"github.com/tenon/tenon/gen/runtime/internal/httpserver"
	"github.com/tenon/tenon/gen/runtime/internal/protocol"
	"github.com/tenon/tenon/gen/runtime/internal/stdio"
)

const (
	// stdioMaxResult is the size of the buffer that most clients read a line into.
	stdioMaxResult      = 10 << 20
	httpMaxHeavyWaiting = 256
)

// serveFlags are the settings of the serve command alone.
type serveFlags struct {
	address  string
	access   httpserver.Options
	noToken  bool
	timeout  time.Duration
	maxHeavy uint
}

func (a *app) serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use: "serve", Short: "Serve MCP on standard input and output, or over HTTP", Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if f.address != "" {
				return a.serveHTTP(cmd.Context(), f, cmd.Flags().Changed("token"))
			}
			for _, name := range []string{"http", "token", "no-token", "allow-origin", "allow-host", "timeout"} {
				if cmd.Flags().Changed(name) {
					return usagef("--%s needs an address to serve on, as in --http :3000", name)
				}
			}
			return a.serveStdio(cmd.Context(), f)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.address, "http", "", "Serve Streamable HTTP at /mcp on `ADDR`. :3000 is loopback only; name another interface, as in 0.0.0.0:3000.")
	flags.StringVar(&f.access.Token, "token", "", "Require this bearer `TOKEN` on every route but /health. Other users can see flags: prefer "+a.envName("token")+".")
	flags.BoolVar(&f.noToken, "no-token", false, "Serve beyond loopback with no token, so that anyone who can connect can call every tool.")
	flags.StringSliceVar(&f.access.Origins, "allow-origin", nil, "Admit pages from these `ORIGINS`, such as https://example.com.")
	flags.StringSliceVar(&f.access.Hosts, "allow-host", nil, "Admit requests addressed to these host `NAMES`, such as a proxy's.")
	flags.DurationVar(&f.timeout, "timeout", 10*time.Minute, "Stop a call over HTTP after this long; 0 for never.")
	flags.UintVar(&f.maxHeavy, "max-heavy", 0, "Run at most `N` calls of heavy tools at once. By default it follows the number of processors.")
	return cmd
}

func (a *app) serveStdio(ctx context.Context, f serveFlags) error {
	paths, err := a.stdioPaths()
	if err != nil {
		return err
	}
	opts := engine.Options{
		Paths: paths, MaxResult: cmp.Or(int(a.maxResult), stdioMaxResult),
		// The connection bounds the calls that wait.
		MaxHeavy: cmp.Or(int(f.maxHeavy), max(4, runtime.GOMAXPROCS(0))), MaxHeavyWaiting: 1 << 20,
	}
	return a.withEngine(a.toolsets, opts, func(e *engine.Engine) error {
		if isTerminal(a.Stdin) {
			fmt.Fprintf(a.Stderr, "%s: waiting for an MCP client on standard input; to try a tool by hand, see '%[1]s call --help'\n", a.Catalog.Name)
		}
		return stdio.Serve(ctx, protocol.New(e), a.Stdin, a.Stdout)
	})
}

func (a *app) serveHTTP(ctx context.Context, f serveFlags, tokenGiven bool) error {
	address, err := a.checkHTTP(&f, tokenGiven)
	if err != nil {
		return usageError{err}
	}
	opts := engine.Options{
		MaxResult: int(a.maxResult), Timeout: f.timeout,
		// Half the processors are left to cheap calls, but one long call never holds up all heavy ones.
		MaxHeavy: cmp.Or(int(f.maxHeavy), max(2, runtime.GOMAXPROCS(0)/2)), MaxHeavyWaiting: httpMaxHeavyWaiting,
	}
	return a.withEngine(a.toolsets, opts, func(e *engine.Engine) error {
		listener, err := net.ListenTCP("tcp", address)
		if err != nil {
			return fmt.Errorf("%w; choose another address with --http", err)
		}
		fmt.Fprintf(a.Stderr, "%s: listening on http://%s (MCP at /mcp)\n", a.Catalog.Name, listener.Addr())
		return httpserver.Serve(ctx, protocol.New(e), listener, f.access)
	})
}

// checkHTTP returns the address to listen on, and puts the other flags in their usual form.
func (a *app) checkHTTP(f *serveFlags, tokenGiven bool) (*net.TCPAddr, error) {
	if _, err := strconv.ParseUint(f.address, 10, 16); err == nil {
		f.address = ":" + f.address
	}
	host, port, err := net.SplitHostPort(f.address)
	var address *net.TCPAddr
	if err == nil {
		address, err = net.ResolveTCPAddr("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	}
	if err != nil {
		return nil, fmt.Errorf("--http takes HOST:PORT, or :PORT for loopback: %w", err)
	}
	f.access.Token = strings.TrimSpace(f.access.Token)
	switch {
	case f.access.Token == "" && tokenGiven:
		return nil, fmt.Errorf("--token is empty; give one, or leave the flag out")
	case f.access.Token != "" && f.noToken:
		return nil, fmt.Errorf("--no-token contradicts --token or %s; drop one", a.envName("token"))
	case f.access.Token == "" && !f.noToken && !address.IP.IsLoopback():
		return nil, fmt.Errorf("other machines can reach %s: set a token with --token or %s, or let anyone in with --no-token", f.address, a.envName("token"))
	case f.timeout < 0:
		return nil, fmt.Errorf("--timeout must not be negative")
	}
	if host != "" {
		f.access.Hosts = append(f.access.Hosts, host)
	}
	for _, name := range f.access.Hosts {
		if strings.ContainsAny(name, "/*") {
			return nil, fmt.Errorf("--allow-host: %q is not a host name; give one such as example.com, with no scheme, path or wildcard", name)
		}
	}
	for i, origin := range f.access.Origins {
		if f.access.Origins[i], err = httpserver.ParseOrigin(origin); err != nil {
			return nil, fmt.Errorf("--allow-origin: %w", err)
		}
	}
	return address, nil
}
