package pack

import (
	"archive/zip"
	"bytes"
	"flag"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/tenon/tenon/gen/internal/ir"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

func describe(t *testing.T, server, importPath string) (*Package, error) {
	t.Helper()
	model, err := ir.Load(fstest.MapFS{
		"tenon.yaml": {Data: []byte("name: my-shop\ntoolsets: [orders]\n" + server)},
		"orders/toolset.yaml": {Data: []byte(`{description: "Places orders. And more.", api: {credentials: [{name: key, in: bearer}]},
  flags: [{name: page-size, type: integer, default: 20, description: Orders in a page.}, {name: dry, type: boolean, description: Sends nothing.}]}`)},
		"orders/tools/list.yaml": {Data: []byte(`{name: list, description: "Lists orders. At length.", annotations: {}, http: {method: GET, path: /}, input: {type: object}}`)},
	}, "spec")
	if err != nil {
		t.Fatal(err)
	}
	return New(model, importPath)
}

// CI also holds testdata/server.json against the registry's validator.
func TestAPackagesFiles(t *testing.T) {
	p, err := describe(t, "version: 1.2.0\npackage: {image: registry.example.com/ada/shop, url: 'https://shop.example.com/mcp'}", "github.com/ada/shop/v2")
	if err != nil {
		t.Fatal(err)
	}
	binaries := []Binary{{"windows", "amd64", []byte("MZ")}, {"linux", "arm64", []byte("ELF")}}
	bundle, err := p.Bundle(binaries, nil)
	if again, _ := p.Bundle(binaries, nil); err != nil || !bytes.Equal(bundle, again) {
		t.Fatalf("the bundle differs from run to run, or %v", err)
	}
	archive, _ := zip.NewReader(bytes.NewReader(bundle), int64(len(bundle)))
	if info, err := fs.Stat(archive, "server/linux-arm64/my-shop"); err != nil || info.Mode() != 0o755 {
		t.Errorf("the program is %v, %v", info, err)
	}
	manifest, _ := fs.ReadFile(archive, "manifest.json")
	listing, _ := p.Listing([]byte("abc"))
	for name, got := range map[string][]byte{"manifest.json": manifest, "server.json": listing, "Dockerfile": p.Dockerfile("1.26.0")} {
		if *update {
			_ = os.WriteFile("testdata/"+name, got, 0o644)
		}
		want, _ := os.ReadFile("testdata/" + name)
		if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r", ""), string(got)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
	if _, err := p.Bundle(append(binaries, Binary{system: "linux", processor: "amd64"}), nil); err == nil || !strings.Contains(err.Error(), "two programs for linux") {
		t.Errorf("got %v", err)
	}
}

func TestDefaultsAndRefusals(t *testing.T) {
	p, err := describe(t, "version: 1.0.0-rc.1+7", "tools.example.com/shop")
	if err != nil {
		t.Fatal(err)
	}
	if _, obtainable := p.Listing(nil); obtainable || p.RegistryName != "com.example.tools/my-shop" {
		t.Errorf("got %s, which can be had: %v", p.RegistryName, obtainable)
	}
	if got := registryWord("p_"); got != "p-mcp" {
		t.Errorf("got %s", got)
	}
	if _, err := p.ReadBinary(os.Args[0]); err == nil || !strings.Contains(err.Error(), "is not a build of tools.example.com/shop/cmd/my-shop") {
		t.Errorf("got %v", err)
	}
	if _, err := describe(t, "version: 1.2", "shop"); err == nil || !strings.HasPrefix(err.Error(), `spec/tenon.yaml:3:10: the version is "1.2"`) {
		t.Errorf("got %v", err)
	}
}
