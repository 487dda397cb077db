package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tenon/tenon/generated/content"
)

func TestLimitsPageHasTheSpecsLimits(t *testing.T) {
	page, err := os.ReadFile("../../docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, toolset := range content.Server.Toolsets {
		for _, limit := range toolset.Limits {
			if row := fmt.Sprintf("| %s | %d | %s |", limit.Name, limit.Value, limit.Description); !strings.Contains(string(page), row) {
				t.Errorf("docs/limits.md lacks this row for %s:\n%s", toolset.Name, row)
			}
		}
	}
}
