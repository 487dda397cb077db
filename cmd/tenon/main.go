// Command tenon is an MCP server with the toolsets of spec/tenon.yaml.
package main

import "github.com/tenon/tenon/gen/runtime"

func main() { runtime.Main(server()) }
