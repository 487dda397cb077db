package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/catalog"
)

// ErrNotFound marks a resource that does not exist.
var ErrNotFound = errors.New("not found")

// BadURI is an error in the URI that a caller gave. It matches [ErrNotFound].
type BadURI struct{ Err error }

func (b BadURI) Error() string   { return b.Err.Error() }
func (b BadURI) Unwrap() []error { return []error{b.Err, ErrNotFound} }

type resource struct {
	definition *catalog.Resource
	Resource
}

func (e *Engine) addResources(module *Module) error {
	for i := range module.Toolset.Resources {
		definition := &module.Toolset.Resources[i]
		added := &resource{definition, module.Resources[definition.Name]}
		if added.Read == nil {
			return fmt.Errorf("no handler for the resource %s", definition.Name)
		}
		e.resources.Add(definition.URI, added)
		e.templates[definition.URI] = added
	}
	return nil
}

// located is a resource with the valid parameters that a URI gave it.
type located struct {
	*resource
	parameters []byte
	job        Job[*mcp.ResourceContents]
}

func (e *Engine) locate(uri string) (found located, err error) {
	defer e.Recover(uri, &err)
	var variables map[string]string
	if found.resource, variables, err = e.resources.Match(uri); err != nil {
		return found, BadURI{err}
	}
	if found.parameters, err = json.Marshal(variables); err != nil {
		return found, err
	}
	if found.job, err = found.Read(found.parameters); err != nil {
		return found, BadURI{fmt.Errorf("%.200q does not fit %s:\n%w", uri, found.definition.URI, err)}
	}
	return found, nil
}

// ResourceState returns the state that reading uri touches, or "".
func (e *Engine) ResourceState(uri string) string {
	found, _ := e.locate(uri)
	return found.job.State
}

// Read reads a resource, whatever its size.
func (e *Engine) Read(ctx context.Context, uri string, request Request) (contents *mcp.ResourceContents, err error) {
	defer e.Recover(uri, &err)
	found, err := e.locate(uri)
	if err != nil {
		return nil, err
	}
	request.Client = Client{} // only tools and prompts may ask
	ctx, scope := e.enter(ctx, found.definition.Name, request, found.job.Warnings)
	defer scope.leave()
	if contents, err = runJob(ctx, e, found.job); err != nil {
		return nil, err
	}
	contents.URI = cmp.Or(contents.URI, uri)
	contents.MIMEType = cmp.Or(contents.MIMEType, found.definition.MIMEType)
	return contents, nil
}

// CheckContents returns an error if contents are too big to send.
func (e *Engine) CheckContents(contents *mcp.ResourceContents) error {
	if size := framing + contentsSize(contents); e.MaxResult > 0 && size > e.MaxResult {
		return e.overflow(size, "Read a smaller part, or use a tool that pages.")
	}
	return nil
}

// Watch calls changed after each change to a resource, until ctx ends.
func (e *Engine) Watch(ctx context.Context, uri string, changed func()) (err error) {
	defer e.Recover(uri, &err)
	found, err := e.locate(uri)
	if err != nil {
		return err
	}
	if found.Watch == nil {
		return invalidParams("%s does not report its changes; read it again instead", found.definition.URI)
	}
	ctx, _ = e.enter(ctx, found.definition.Name, Request{}, nil)
	return found.Watch(ctx, found.parameters, changed)
}
