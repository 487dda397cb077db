// Package gen is the tenongen command. Generated servers import its runtime subpackage instead.
package gen

import (
	"context"
	"os"
	"os/signal"

	"github.com/tenon/tenon/gen/internal/cli"
)

// Main runs tenongen with the process's arguments, and exits.
func Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	code := cli.Run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}
