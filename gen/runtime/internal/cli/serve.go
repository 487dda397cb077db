package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/gen/runtime/internal/httpserver"
	"github.com/tenon/tenon/gen/runtime/internal/ratelimit"
	"github.com/tenon/tenon/gen/runtime/internal/service"
)

// serveFlags are the settings of the serve command alone.
type serveFlags struct {
	address   string
	access    httpserver.Options
	token     string
	noToken   bool
	publicURL string
	audiences []string
	timeout   time.Duration
	maxHeavy  uint
	rateLimit uint
}

// httpFlags mean nothing on stdio.
var httpFlags = []string{"http", "token", "no-token", "oauth-issuer", "oauth-audience", "public-url", "signing-key", "allow-origin", "allow-host", "timeout"}

func (a *app) serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use: "serve", Short: "Serve MCP on standard input and output, or over HTTP", Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings := a.serviceSettings(a.toolsets)
			settings.MaxHeavy = int(f.maxHeavy)
			if f.rateLimit > 0 {
				settings.Intercept = append(settings.Intercept, ratelimit.New(int(f.rateLimit), time.Minute))
			}
			if f.address != "" {
				return a.serveHTTP(cmd, f, settings)
			}
			for _, name := range httpFlags {
				if cmd.Flags().Changed(name) {
					return usagef("--%s needs an address to serve on, as in --http :3000", name)
				}
			}
			return a.serveStdio(cmd.Context(), settings)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.address, "http", "", "Serve Streamable HTTP at /mcp on `ADDR`. :3000 is loopback only; name another interface, as in 0.0.0.0:3000.")
	flags.StringVar(&f.token, "token", "", "Require this bearer `TOKEN` on every route but /health and /ready. Other users can see flags: prefer "+a.envName("token")+".")
	flags.BoolVar(&f.noToken, "no-token", false, "Serve beyond loopback with no token, so that anyone who can connect can call every tool.")
	flags.StringVar(&f.access.Issuer, "oauth-issuer", "", "Require a JWT from the OAuth server at `URL`, and the scopes that each call needs. It needs --public-url.")
	flags.StringSliceVar(&f.audiences, "oauth-audience", nil, "Take tokens for these `AUDIENCES` too, from an issuer that cannot name the public URL.")
	flags.StringVar(&f.publicURL, "public-url", "", "The `URL` at which clients reach this server, such as https://example.com/mcp. Tokens must name it as their audience.")
	flags.StringVar(&f.access.SigningKey, "signing-key", "", "Sign browsers' links with `KEY`, so that every replica knows them; by default, with --token. Prefer "+a.envName("signing-key")+".")
	flags.StringSliceVar(&f.access.Origins, "allow-origin", nil, "Admit pages from these `ORIGINS`, such as https://example.com.")
	flags.StringSliceVar(&f.access.Hosts, "allow-host", nil, "Admit requests addressed to these host `NAMES`, such as a proxy's.")
	flags.DurationVar(&f.timeout, "timeout", service.DefaultTimeout, "Stop a call over HTTP after this long; 0 for never.")
	flags.UintVar(&f.maxHeavy, "max-heavy", 0, "Run at most `N` calls of heavy tools at once. By default it follows the number of processors.")
	flags.UintVar(&f.rateLimit, "rate-limit", 0, "Let each caller make `N` calls a minute. By default there is no limit.")
	return cmd
}

func (a *app) serveStdio(ctx context.Context, settings service.Settings) error {
	return a.withService(settings, func(opened *service.Service) error {
		if isTerminal(a.Stdin) {
			fmt.Fprintf(a.Stderr, "%s: waiting for an MCP client on standard input; to try a tool by hand, see '%[1]s call --help'\n", a.Catalog.Name)
		}
		return opened.ServeStdio(ctx, a.Stdin, a.Stdout)
	})
}

func (a *app) serveHTTP(cmd *cobra.Command, f serveFlags, settings service.Settings) error {
	address, err := f.resolve()
	if err == nil {
		err = a.checkSignIn(cmd, &f)
	}
	if err == nil {
		settings.HTTP, settings.Timeout = f.access, f.timeout
		err = settings.SetAccess(f.publicURL, f.audiences)
	}
	if err != nil {
		return usageError{err}
	}
	return a.withService(settings, func(opened *service.Service) error {
		handler := opened.Handler()
		listener, err := net.ListenTCP("tcp", address)
		if err != nil {
			return fmt.Errorf("%w; choose another address with --http", err)
		}
		if greeting := fmt.Sprintf("listening on http://%s (MCP at /mcp)", listener.Addr()); a.logFormat == "json" {
			a.logger.Info(greeting)
		} else {
			fmt.Fprintf(a.Stderr, "%s: %s\n", a.Catalog.Name, greeting)
		}
		return httpserver.Serve(cmd.Context(), handler, listener)
	})
}

// resolve returns the address to listen on, and notes what follows from it.
func (f *serveFlags) resolve() (*net.TCPAddr, error) {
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
	if f.timeout < 0 {
		return nil, errors.New("--timeout must not be negative")
	}
	if f.access.Binding = httpserver.Exposed; address.IP.IsLoopback() {
		f.access.Binding = httpserver.Loopback
	}
	if host != "" {
		f.access.Hosts = append(f.access.Hosts, host)
	}
	return address, nil
}

// checkSignIn sees that there is one way to sign in, or a wish for none.
func (a *app) checkSignIn(cmd *cobra.Command, f *serveFlags) error {
	token, issuer := strings.TrimSpace(f.token), f.access.Issuer
	switch {
	case token == "" && cmd.Flags().Changed("token"):
		return errors.New("--token is empty; give one, or leave the flag out")
	case issuer == "" && cmd.Flags().Changed("oauth-issuer"):
		return errors.New("--oauth-issuer is empty; give one, or leave the flag out")
	case token != "" && f.noToken:
		return fmt.Errorf("--no-token contradicts --token or %s; drop one", a.envName("token"))
	case issuer != "" && f.noToken:
		return errors.New("--no-token contradicts --oauth-issuer; drop one")
	case issuer != "" && f.publicURL == "":
		return errors.New("--oauth-issuer needs --public-url, which tokens must name as their audience")
	case issuer == "" && f.audiences != nil:
		return errors.New("--oauth-audience needs --oauth-issuer")
	case token == "" && issuer == "" && !f.noToken && f.access.Binding == httpserver.Exposed:
		return fmt.Errorf("other machines can reach %s: set a token with --token or %s, name an --oauth-issuer, or let anyone in with --no-token", f.address, a.envName("token"))
	}
	f.access.Token, f.access.SigningKey = token, cmp.Or(f.access.SigningKey, token)
	return nil
}
