// Command tenongen generates MCP servers from specs.
package main

import "github.com/tenon/tenon/gen"

func main() { gen.Main() }
