//go:build generate || tools

// Package tenon holds no code. It starts generation, and pins the libraries that the generator is built on.
package tenon

import (
	_ "github.com/atombender/go-jsonschema/pkg/generator"
	_ "github.com/dave/jennifer/jen"
	_ "github.com/santhosh-tekuri/jsonschema/v6"
	_ "github.com/xeipuuv/gojsonschema"
)

//go:generate go run ./cmd/tenongen generate
