package goname

import "testing"

func TestPackageAvoidsNamesThatGoCannotBuild(t *testing.T) {
	for toolset, want := range map[string]string{"type": "typetools", "main": "maintools", "documentation": "documentationtools", "a_test": "atest"} {
		if got := Package(toolset); got != want {
			t.Errorf("%s: got %s, want %s", toolset, got, want)
		}
	}
}
