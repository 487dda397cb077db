package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestContentIsPureData(t *testing.T) {
	const module = "github.com/tenon/tenon"
	out, err := exec.Command("go", "list", "-deps", module+"/generated/content").Output()
	if got, want := strings.Fields(string(out)), module+"/gen/runtime/catalog "+module+"/generated/content"; strings.Join(got, " ") != want {
		t.Errorf("it is made of %v (%v)", got, err)
	}
}

func TestGeneratorKnowsNoToolset(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "../tenongen", "../../gen/runtime/...").Output()
	if err != nil || strings.Contains(string(out), "tenon/generated") || strings.Contains(string(out), "tenon/handwritten") {
		t.Errorf("it imports %s (%v)", out, err)
	}
}
