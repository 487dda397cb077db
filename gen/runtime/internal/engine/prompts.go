package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
)

type prompt struct {
	definition *catalog.Prompt
	Prompt
}

func (e *Engine) addPrompts(module *Module) error {
	for i := range module.Toolset.Prompts {
		definition := &module.Toolset.Prompts[i]
		added := &prompt{definition, module.Prompts[definition.Name]}
		if added.Get == nil {
			return fmt.Errorf("no handler for the prompt %s", definition.Name)
		}
		e.prompts[definition.Name] = added
	}
	return nil
}

// CheckPrompt returns the protocol's error for a prompt that is not on, or nil.
func (e *Engine) CheckPrompt(name string) *jsonrpc.Error {
	if e.prompts[name] != nil {
		return nil
	}
	return invalidParams("unknown prompt %.200q%s", name, codec.Suggest(name, slices.Sorted(maps.Keys(e.prompts))))
}

func (e *Engine) preparePrompt(name string, arguments []byte) (job Job[[]*mcp.PromptMessage], err error) {
	defer e.Recover(name, &err)
	if err := e.CheckPrompt(name); err != nil {
		return job, err
	}
	if len(arguments) == 0 || string(arguments) == "null" {
		arguments = []byte("{}")
	}
	if job, err = e.prompts[name].Get(arguments); err != nil {
		return job, invalidParams("Invalid arguments for %s:\n%v", name, err)
	}
	return job, nil
}

// PromptState returns the state that getting a prompt touches, or "".
func (e *Engine) PromptState(name string, arguments []byte) string {
	job, _ := e.preparePrompt(name, arguments)
	return job.State
}

// Prompt fills a prompt in. The error may be a [*Pending].
func (e *Engine) Prompt(ctx context.Context, name string, arguments []byte, request Request) (messages []*mcp.PromptMessage, err error) {
	defer e.Recover(name, &err)
	job, err := e.preparePrompt(name, arguments)
	if err != nil {
		return nil, err
	}
	ctx, scope := e.enter(ctx, name, request, job.Warnings)
	defer scope.leave()
	messages, err = runJob(ctx, e, job)
	if interruption := scope.interruption(err); interruption != nil {
		return nil, interruption
	}
	size := framing
	for _, message := range messages {
		size += framing + blockSize(message.Content)
	}
	if e.MaxResult > 0 && size > e.MaxResult {
		return nil, e.overflow(size, "Ask for less at a time.")
	}
	return messages, err
}
