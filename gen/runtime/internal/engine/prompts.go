package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
)

type prompt struct {
	target
	definition *catalog.Prompt
	Prompt
}

func (e *Engine) addPrompts(module *Module) error {
	for i := range module.Toolset.Prompts {
		definition := &module.Toolset.Prompts[i]
		added := &prompt{newTarget(module, definition.Name, true, definition.Scopes), definition, module.Prompts[definition.Name]}
		if added.Get == nil {
			return fmt.Errorf("no handler for the prompt %s", definition.Name)
		}
		e.prompts[definition.Name] = added
	}
	return nil
}

// FindPrompt returns a prompt's definition, or says why none is on.
func (e *Engine) FindPrompt(name string) (*catalog.Prompt, error) {
	if found := e.prompts[name]; found != nil {
		return found.definition, nil
	}
	return nil, fmt.Errorf("unknown prompt %.200q%s", name, codec.Suggest(name, slices.Sorted(maps.Keys(e.prompts))))
}

// Prompt decodes the filling in of a prompt.
func (e *Engine) Prompt(name string, arguments []byte) *Call {
	if _, err := e.FindPrompt(name); err != nil {
		return e.unknown(GetPrompt, name, err)
	}
	found := e.prompts[name]
	c := e.newCall(GetPrompt, &found.target, arguments)
	c.decode(func() (Job, error) { return found.Get(c.info.Arguments) })
	return c
}
