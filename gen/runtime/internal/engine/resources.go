package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

type resource struct {
	target
	definition *catalog.Resource
	Resource
}

func (e *Engine) addResources(module *Module) error {
	for i := range module.Toolset.Resources {
		definition := &module.Toolset.Resources[i]
		added := &resource{newTarget(module, definition.Name, true, definition.Scopes), definition, module.Resources[definition.Name]}
		if added.Read == nil {
			return fmt.Errorf("no handler for the resource %s", definition.Name)
		}
		added.overflow = "Read a smaller part, or use a tool that pages."
		e.resources.Add(definition.URI, added, definition.Parameters...)
		e.templates[definition.URI] = added
	}
	return nil
}

// locate returns a call whose job reads uri, and the resource unless the call is refused.
func (e *Engine) locate(method, uri string) (c *Call, _ *resource) {
	found, variables, err := e.resources.Match(uri)
	if err != nil {
		c = e.unknown(method, "", err)
		c.info.URI = uri
		return c, nil
	}
	parameters, _ := json.Marshal(variables) // only strings
	c = e.newCall(method, &found.target, parameters)
	c.info.URI = uri
	defer catch(&c.refused)
	if c.job, err = found.Read(parameters); err != nil {
		c.refused = NotFound.Errorf("%.200q does not fit %s:\n%w", uri, found.definition.URI, err)
		return c, nil
	}
	return c, found
}

// Resource decodes the reading of a resource.
func (e *Engine) Resource(uri string) *Call {
	c, found := e.locate(ReadResource, uri)
	if found == nil {
		return c
	}
	read := c.job.Run
	c.job.Run = func(ctx context.Context) (Result, error) {
		result, err := read(ctx)
		if err == nil {
			contents := result.Contents
			contents.URI, contents.MIMEType = cmp.Or(contents.URI, uri), cmp.Or(contents.MIMEType, found.definition.MIMEType)
			contents.Meta = MetaOf(found.definition.Meta)
		}
		return result, err
	}
	return c
}

// MetaOf returns the members of a spec's _meta object, as they were written.
func MetaOf(object catalog.JSON) mcp.Meta {
	meta := mcp.Meta{}
	wire.Members([]byte(object), func(key, value []byte) { meta[string(key)] = json.RawMessage(value) })
	return meta
}

// ReadResource reads a resource as part of the scope's own call, whatever its size.
func (s *Scope) ReadResource(ctx context.Context, uri string) (*mcp.ResourceContents, error) {
	c := s.Engine.Resource(uri)
	// Whoever may make the outer call may read its toolset's ordinary resources through it.
	if !slices.Equal(c.Scopes(), []string{s.call.target.module.Scope(true)}) {
		if err := PrincipalOf(ctx).Check(c.Name(), c.Scopes()); err != nil {
			return nil, err
		}
	}
	if c.refused != nil {
		return nil, c.refused
	}
	result, err := c.job.Run(ctx)
	return result.Contents, err
}

// Watch returns a call that sets a watch up. The watch calls changed after each change to a resource, until lifetime ends.
func (e *Engine) Watch(lifetime context.Context, uri string, changed func()) *Call {
	c, found := e.locate(Subscribe, uri)
	switch {
	case found == nil:
	case found.Watch == nil:
		c.refused = InvalidArguments.Errorf("%s does not report its changes; read it again instead", found.definition.URI)
	default:
		c.job.Run = func(ctx context.Context) (Result, error) {
			return Result{}, found.Watch(WithValues(lifetime, context.WithoutCancel(ctx)), c.info.Arguments, changed)
		}
	}
	return c
}

// List returns a call that lists a template's resources, or nil if it has no list.
func (e *Engine) List(template string) *Call {
	found := e.templates[template]
	if found.List == nil {
		return nil
	}
	c := e.newCall(ListResources, &found.target, nil)
	c.info.URI = template
	c.job.Run = func(ctx context.Context) (Result, error) {
		links, err := found.List(ctx)
		for _, link := range links {
			if link.URI == "" {
				err = errors.Join(err, InternalError.Errorf("the list of %s has a link with no URI", template))
			}
			link.Name, link.MIMEType = cmp.Or(link.Name, link.URI), cmp.Or(link.MIMEType, found.definition.MIMEType)
		}
		return Result{Links: links}, err
	}
	return c
}

// WithValues returns a context that ends with ctx, and also has the values of other.
func WithValues(ctx, other context.Context) context.Context { return joined{ctx, other} }

type joined struct {
	context.Context
	other context.Context
}

func (j joined) Value(key any) any {
	if value := j.Context.Value(key); value != nil {
		return value
	}
	return j.other.Value(key)
}
