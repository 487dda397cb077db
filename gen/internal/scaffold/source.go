package scaffold

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/modfile"

	"github.com/tenon/tenon/gen/internal/emit"
)

// Source is the Tenon that a new project requires.
type Source struct {
	Version string
	// Checkout is the folder that replaces the module, if one does.
	Checkout string
	// dir holds its go.mod and go.sum; it is empty if the module is not on this machine.
	dir string
	// sums are its own lines of go.sum.
	sums string
}

// Complete reports whether the project's go.sum can be written without the network.
func (s Source) Complete() bool { return s.dir != "" }

// Version returns the version of the module that this program was built from, or "" if it has none.
func Version() string {
	if module := ownModule(); module != nil && strings.HasPrefix(module.Version, "v") {
		return module.Version
	}
	return ""
}

func ownModule() *debug.Module {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return nil
	}
	modules := append([]*debug.Module{&info.Main}, info.Deps...)
	if i := slices.IndexFunc(modules, func(m *debug.Module) bool { return m.Path == emit.Module }); i >= 0 {
		return modules[i]
	}
	return nil
}

// FindSource returns the checkout, if one is given; otherwise the generator's own
// version; or, for a generator built from a checkout, that checkout.
func FindSource(ctx context.Context, checkout string) (Source, error) {
	if checkout != "" {
		return checkoutSource(checkout)
	}
	if module := ownModule(); module == nil || module.Sum == "" {
		_, file, _, _ := runtime.Caller(0)
		if source, err := checkoutSource(filepath.Join(filepath.Dir(file), "../../..")); err == nil && filepath.IsAbs(file) {
			return source, nil
		}
	}
	version := strings.TrimSuffix(Version(), "+dirty")
	if version == "" {
		return Source{}, errors.New("this tenongen was not built from a released version; give --tenon with the folder of a Tenon checkout")
	}
	var cached struct{ Dir, Sum, GoModSum string }
	text, _ := offline(ctx, os.TempDir(), "mod", "download", "-json", emit.Module+"@"+version).Output() // a miss leaves Dir empty
	_ = json.Unmarshal(text, &cached)
	sums := fmt.Sprintf("%s %s %s\n%[1]s %[2]s/go.mod %[4]s\n", emit.Module, version, cached.Sum, cached.GoModSum)
	return Source{Version: version, dir: cached.Dir, sums: sums}, nil
}

func checkoutSource(dir string) (Source, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Source{}, err
	}
	if text, err := os.ReadFile(filepath.Join(dir, "go.mod")); err != nil || modfile.ModulePath(text) != emit.Module {
		return Source{}, fmt.Errorf("%s is not a Tenon checkout: it has no go.mod for %s", dir, emit.Module)
	}
	return Source{Version: "v0.0.0", Checkout: dir, dir: dir}, nil
}

func offline(ctx context.Context, dir string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir, command.Env = dir, append(os.Environ(), "GOPROXY=off", "GONOPROXY=none", "GOSUMDB=off", "GOWORK=off", "GOTOOLCHAIN=local")
	return command
}

// moduleFiles writes go.mod and go.sum from Tenon's own, which name every version that a build can need.
func (s Source) moduleFiles(modulePath string) (emit.Files, error) {
	files := emit.Files{}
	tenon := &modfile.File{Go: &modfile.Go{Version: "1.26.0"}}
	if s.Complete() {
		text, modErr := os.ReadFile(filepath.Join(s.dir, "go.mod"))
		sums, sumErr := os.ReadFile(filepath.Join(s.dir, "go.sum"))
		parsed, parseErr := modfile.ParseLax("go.mod", text, nil)
		if err := errors.Join(modErr, sumErr, parseErr); err != nil {
			return nil, err
		}
		tenon, files["go.sum"] = parsed, append(sums, s.sums...)
	}
	file := new(modfile.File)
	err := errors.Join(file.AddModuleStmt(modulePath), file.AddGoStmt(tenon.Go.Version), file.AddTool(emit.Module+"/cmd/tenongen"))
	file.AddNewRequire(emit.Module, s.Version, false)
	for _, requirement := range tenon.Require {
		file.AddNewRequire(requirement.Mod.Path, requirement.Mod.Version, true)
	}
	if s.Checkout != "" {
		err = errors.Join(err, file.AddReplace(emit.Module, "", filepath.ToSlash(s.Checkout), ""))
	}
	file.SetRequireSeparateIndirect(file.Require)
	file.Cleanup()
	files["go.mod"] = modfile.Format(file.Syntax)
	return files, err
}

// Tidy drops the requirements that only Tenon's own toolsets have. Without the
// network it may not be able to, which leaves a go.mod that is longer but as good.
func Tidy(ctx context.Context, dir string) {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	_ = offline(ctx, dir, "mod", "tidy").Run()
}
