package runtimetest_test

import (
	"errors"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/internal/example"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
)

var server = example.Server

func TestAReaderCannotWrite(t *testing.T) {
	session := runtimetest.Start(t, server())
	reader := session.As(&runtime.Principal{Subject: "bob", Scopes: []string{"tickets:read"}})
	if _, err := reader.CallTool(t.Context(), "create_ticket", nil); !errors.Is(err, runtime.CodeForbidden) {
		t.Errorf("got %v", err)
	}
}

func ExampleSession_As() {
	_ = func(t *testing.T) {
		session := runtimetest.Start(t, server())
		ann := session.As(&runtime.Principal{Subject: "ann", Scopes: []string{"tickets:write"}})
		if _, err := ann.CallTool(t.Context(), "create_ticket", nil); err != nil {
			t.Error(err)
		}
	}
}
