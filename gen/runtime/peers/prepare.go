package main

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/tenon/tenon/gen/runtime/peers/internal/workload"
)

//go:embed servers/tenon servers/typescript
var sources embed.FS

type benchmark struct {
	// work holds what is built and installed, from one run to the next; data is this run's store.
	work, data string
	period     time.Duration
	rounds     int
}

func (b *benchmark) binary(name string) string { return filepath.Join(b.work, "bin", name) }

// prepare builds Tenon, its server of the workload, and the Go peers.
func prepare() (*benchmark, error) {
	root, err := filepath.Abs(filepath.Join("..", "..", ".."))
	if err != nil {
		return nil, err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	b := &benchmark{work: filepath.Join(cache, "tenon-peers", fmt.Sprintf("%.4x", sha256.Sum256([]byte(root))))}
	bin := b.binary("") + string(filepath.Separator)
	if err := command(root, "go", "build", "-o", bin, "./cmd/tenon", "./cmd/tenongen"); err != nil {
		return nil, err
	}
	if err := command(".", "go", "build", "-o", bin, "./servers/..."); err != nil {
		return nil, err
	}
	if err := b.generateWorkload(root); err != nil {
		return nil, err
	}
	b.data, err = os.MkdirTemp(b.work, "data")
	return b, err
}

// generateWorkload makes Tenon's server as a user would: from a spec and a handler.
func (b *benchmark) generateWorkload(root string) error {
	const tenon = "github.com/tenon/tenon"
	project := filepath.Join(b.work, "workload")
	if err := os.RemoveAll(project); err != nil {
		return err
	}
	files := map[string]string{
		"spec/tenon.yaml":            "{name: workload, version: 1.0.0, output: generated, toolsets: [workload]}",
		"spec/workload/toolset.yaml": "{title: Workload, description: The benchmark's tool.}",
		"spec/workload/tools/send_command.json": fmt.Sprintf(`{"name":%q,"description":"Sends a command.","input":%s,"output":%s,`+
			`"annotations":{"readOnlyHint":false,"destructiveHint":true,"idempotentHint":false,"openWorldHint":false}}`, workload.Tool, workload.InputSchema(), workload.OutputSchema),
		"handwritten/workload/workload.go": source("tenon/workload.go.txt"),
	}
	// Tenon's own requirements pin the same versions, which are on this machine already.
	for from, to := range map[string]string{"go.mod": "go.mod", "go.sum": "go.sum", "cmd/tenon/main.go": "cmd/workload/main.go"} {
		data, err := os.ReadFile(filepath.Join(root, from))
		if err != nil {
			return err
		}
		files[to] = string(data)
	}
	files["go.mod"] = strings.Replace(files["go.mod"], "module "+tenon, "module workload", 1) + fmt.Sprintf("\nrequire %s v0.0.0\nreplace %[1]s => %q\n", tenon, root)
	if err := writeFiles(project, files); err != nil {
		return err
	}
	if err := command(project, b.binary("tenongen"), "generate"); err != nil {
		return err
	}
	return command(project, "go", "build", "-o", b.binary("workload"), "./cmd/workload")
}

// installTypeScript returns the path of the TypeScript peer.
func (b *benchmark) installTypeScript() (string, error) {
	dir := filepath.Join(b.work, "typescript")
	if err := writeFiles(dir, map[string]string{"package.json": source("typescript/package.json"), "server.mjs": source("typescript/server.mjs")}); err != nil {
		return "", err
	}
	return filepath.Join(dir, "server.mjs"), command(dir, "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline")
}

func source(name string) string {
	data, err := sources.ReadFile("servers/" + name)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func writeFiles(dir string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func command(dir, name string, args ...string) error {
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w\n%s", name, strings.Join(args, " "), err, output)
	}
	return nil
}
