// Command examples prints the catalogue as JSON, for clients that are not written in Go.
package main

import (
	"encoding/json"
	"log"
	"os"

	"github.com/tenon/tenon/generated/content"
)

func main() {
	if err := json.NewEncoder(os.Stdout).Encode(content.Server); err != nil {
		log.Fatal(err)
	}
}
