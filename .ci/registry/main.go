// Command check holds a server.json against the MCP registry's own validator, with no network.
package main

import (
	"encoding/json"
	"log"
	"os"

	"github.com/modelcontextprotocol/registry/internal/validators"
	registry "github.com/modelcontextprotocol/registry/pkg/api/v0"
)

func main() {
	for _, name := range os.Args[1:] {
		file, err := os.Open(name)
		if err != nil {
			log.Fatal(err)
		}
		var server registry.ServerJSON
		decoder := json.NewDecoder(file)
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&server); err != nil {
			log.Fatalf("%s: %v", name, err)
		}
		if result := validators.ValidateServerJSON(&server, validators.ValidationAll); len(result.Issues) > 0 {
			log.Fatalf("%s: %+v", name, result.Issues)
		}
		log.Printf("%s is valid, with %d packages", name, len(server.Packages))
	}
}
