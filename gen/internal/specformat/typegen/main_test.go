package main

import (
	"os"
	"strings"
	"testing"
)

func TestTypesAreCurrent(t *testing.T) {
	want, err := generate("../" + source)
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile("../" + target); strings.ReplaceAll(string(got), "\r\n", "\n") != string(want) {
		t.Errorf("%s is stale; run go generate ./gen/internal/specformat", target)
	}
}
