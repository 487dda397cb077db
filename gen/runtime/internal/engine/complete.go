package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
)

// maxCompletions is the protocol's limit.
const maxCompletions = 100

// Complete lists the values of a template's variable or a prompt's argument
// that start with what has been typed, in any case.
func (e *Engine) Complete(ctx context.Context, params *mcp.CompleteParams) (*mcp.CompleteResult, error) {
	parameters, completers, err := e.completable(params.Ref)
	if err != nil {
		return nil, err
	}
	name, prefix := params.Argument.Name, params.Argument.Value
	var names []string
	for _, parameter := range parameters {
		names = append(names, parameter.Name)
	}
	index := slices.Index(names, name)
	if index < 0 {
		return nil, invalidParams("%s has no argument %.200q%s", params.Ref.Name+params.Ref.URI, name, codec.Suggest(name, names))
	}
	values := parameters[index].Values
	if complete := completers[name]; complete != nil {
		ctx, _ := e.enter(ctx, name, Request{}, nil)
		found, err := complete(ctx, prefix)
		if err != nil {
			return nil, err
		}
		values = slices.Concat(values, found)
	}
	values = matching(values, prefix)
	return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{
		Values: values[:min(len(values), maxCompletions)], Total: len(values), HasMore: len(values) > maxCompletions,
	}}, nil
}

func (e *Engine) completable(ref *mcp.CompleteReference) ([]catalog.Parameter, map[string]Completer, error) {
	if ref.Type == "ref/prompt" {
		if err := e.CheckPrompt(ref.Name); err != nil {
			return nil, nil, err
		}
		found := e.prompts[ref.Name]
		return found.definition.Arguments, found.Complete, nil
	}
	found := e.templates[ref.URI]
	if found == nil {
		// A template without its query, or partly filled in, still names one.
		var err error
		if found, _, err = e.resources.Match(ref.URI); err != nil {
			return nil, nil, invalidParams("%v", err)
		}
	}
	return found.definition.Parameters, found.Complete, nil
}

func matching(values []string, prefix string) []string {
	prefix = strings.ToLower(prefix)
	seen := map[string]bool{}
	matches := []string{}
	for _, value := range values {
		if !seen[value] && strings.HasPrefix(strings.ToLower(value), prefix) {
			seen[value] = true
			matches = append(matches, value)
		}
	}
	return matches
}
