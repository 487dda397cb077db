package pack

import (
	"archive/zip"
	"bytes"
	"context"
	"debug/buildinfo"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Binary is the server's program for one system and processor.
type Binary struct {
	system, processor string
	data              []byte
}

// platforms are the bundle format's names for the systems that it knows.
var platforms = map[string]string{"darwin": "darwin", "linux": "linux", "windows": "win32"}

// Build compiles the server in dir for a platform such as linux/amd64.
func (p *Package) Build(ctx context.Context, dir, platform string) (Binary, error) {
	system, processor, _ := strings.Cut(platform, "/")
	if platforms[system] == "" || processor == "" {
		return Binary{}, fmt.Errorf("the platform is %q; give darwin, linux or windows, and a processor, as in darwin/arm64", platform)
	}
	scratch, err := os.MkdirTemp("", "tenongen")
	if err != nil {
		return Binary{}, err
	}
	defer os.RemoveAll(scratch)
	file := filepath.Join(scratch, "server")
	build := exec.CommandContext(ctx, "go", "build", "-trimpath", "-ldflags=-s -w", "-o", file, p.main)
	build.Dir, build.Env = dir, append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor)
	if out, err := build.CombinedOutput(); err != nil {
		return Binary{}, fmt.Errorf("building %s for %s: %w\n%s", p.main, platform, err, bytes.TrimSpace(out))
	}
	return p.ReadBinary(file)
}

// ReadBinary reads a program that has been built, and perhaps signed, already.
func (p *Package) ReadBinary(file string) (b Binary, err error) {
	if b.data, err = os.ReadFile(file); err != nil {
		return b, err
	}
	info, err := buildinfo.Read(bytes.NewReader(b.data))
	if err != nil || info.Path != p.main {
		return b, fmt.Errorf("%s is not a build of %s", file, p.main)
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "GOOS":
			b.system = setting.Value
		case "GOARCH":
			b.processor = setting.Value
		}
	}
	if platforms[b.system] == "" {
		return b, fmt.Errorf("%s is for %s; a bundle takes darwin, linux and windows", file, b.system)
	}
	return b, nil
}

// BundleName is the name of the bundle's file.
func (p *Package) BundleName() string {
	return p.model.Catalog.Name + "-" + p.model.Catalog.Version + ".mcpb"
}

// Bundle returns a .mcpb archive of the binaries and some other files, by name. The same input gives the same bytes.
func (p *Package) Bundle(binaries []Binary, others map[string][]byte) ([]byte, error) {
	files, programs := map[string][]byte{}, map[string]string{}
	maps.Copy(files, others)
	for _, b := range binaries {
		name := "server/" + b.system + "-" + b.processor + "/" + p.model.Catalog.Name
		if b.system == "windows" {
			name += ".exe"
		}
		if programs[platforms[b.system]] != "" {
			return nil, fmt.Errorf("there are two programs for %s, and a host chooses by system alone; make a bundle for each processor, with --out", b.system)
		}
		files[name], programs[platforms[b.system]] = b.data, name
	}
	files["manifest.json"] = indented(p.manifest(programs))
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header, mode := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}, fs.FileMode(0o644)
		if strings.HasPrefix(name, "server/") {
			mode = 0o755
		}
		header.SetMode(mode)
		entry, err := archive.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(files[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
