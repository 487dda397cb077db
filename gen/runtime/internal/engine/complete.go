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

// Completion returns a call that lists the values of a template's variable or
// a prompt's argument that start with what has been typed, in any case.
func (e *Engine) Completion(ref mcp.CompleteReference, name, prefix string) *Call {
	completed, parameters, completers, err := e.completable(ref)
	if err != nil {
		return e.unknown(Complete, ref.Name, err)
	}
	c := e.newCall(Complete, completed, nil)
	c.info.URI = ref.URI
	var names []string
	for _, parameter := range parameters {
		names = append(names, parameter.Name)
	}
	index := slices.Index(names, name)
	if index < 0 {
		c.refused = InvalidArguments.Errorf("%s has no argument %.200q%s", ref.Name+ref.URI, name, codec.Suggest(name, names))
	}
	c.job.Run = func(ctx context.Context) (Result, error) {
		values := parameters[index].Values
		if complete := completers[name]; complete != nil {
			found, err := complete(ctx, prefix)
			if err != nil {
				return Result{}, err
			}
			values = slices.Concat(values, found)
		}
		values = matching(values, prefix)
		return Result{Completion: &mcp.CompletionResultDetails{
			Values: values[:min(len(values), maxCompletions)], Total: len(values), HasMore: len(values) > maxCompletions,
		}}, nil
	}
	return c
}

func (e *Engine) completable(ref mcp.CompleteReference) (*target, []catalog.Parameter, map[string]Completer, error) {
	if ref.Type == "ref/prompt" {
		if _, err := e.FindPrompt(ref.Name); err != nil {
			return nil, nil, nil, err
		}
		found := e.prompts[ref.Name]
		return &found.target, found.definition.Arguments, found.Complete, nil
	}
	found := e.templates[ref.URI]
	if found == nil {
		// A template without its query, or partly filled in, still names one.
		var err error
		if found, _, err = e.resources.Match(ref.URI); err != nil {
			return nil, nil, nil, err
		}
	}
	return &found.target, found.definition.Parameters, found.Complete, nil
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
