// Package desk implements the desk toolset.
package desk

import (
	"context"
	"fmt"

	api "github.com/tenon/tenon/gen/internal/sample/generated/desk"
	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
)

type handler struct{}

// New returns the toolset's module.
func New(*runtime.Host) (runtime.Module, error) {
	return runtime.Module{Table: api.Bind(handler{})}, nil
}

func (handler) OpenTicket(_ context.Context, in api.Ticket) (api.Ticket, []runtime.Content, error) {
	if in.Login != nil && in.Login.User == "" {
		return in, nil, fmt.Errorf("nobody has the password %s", in.Login.Password)
	}
	return in, []runtime.Content{api.FileLink(api.FileParams{Path: "scans/" + in.Title})}, nil
}

func (handler) CloseTickets(ctx context.Context, in api.CloseTicketsInput) (out api.CloseTicketsOutput, err error) {
	switch codec.Or(in.Assignee, "") {
	case "":
		answer, accepted, err := api.AskConfirm(ctx, "Close every ticket?")
		if err != nil || (accepted && answer.Sure) {
			return out, err
		}
		return out, fmt.Errorf("the user said no")
	case "done":
		return out, fmt.Errorf("ticket 7: %w", api.ErrClosed)
	case "careless":
		out.Closed = []api.Row{{Title: "No id"}}
	}
	return out, nil
}

func (handler) ReadFile(_ context.Context, params api.FileParams) (runtime.Contents, error) {
	return runtime.Contents{Text: fmt.Sprintf("%s %q", params.Path, params.Tag)}, nil
}

func (handler) ListFileResources(context.Context) ([]api.FileParams, error) {
	return []api.FileParams{{Path: "docs/a b.md"}}, nil
}
