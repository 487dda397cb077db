package runtime

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"sync"

	"github.com/tenon/tenon/gen/runtime/catalog"
)

// Server is a catalogue and the constructor of each of its toolsets, by name.
type Server struct {
	Catalog *catalog.Server
	Modules map[string]Constructor
	// Intercept wraps every call, the first outermost, however the server is run.
	Intercept []Interceptor
}

// Constructor makes a toolset's module once the flags are known. It touches no
// file, device or network: those open at first use. An error means a bad flag.
type Constructor func(host *Host) (Module, error)

// Module is a toolset, or a service that toolsets share, as the runtime sees it.
// Every field is optional.
type Module struct {
	Table Table
	// Routes adds HTTP routes, which the runtime guards as it does its own: a GET
	// needs the scope NAME:read, where NAME is the module's, and any other method NAME:write.
	// A browser may reach them under a path prefix, so pages use relative URLs.
	// A GET that flushes is a stream: its context ends when shutdown begins.
	Routes func(mux *http.ServeMux)
	// Origins are browser origins whose pages may use these routes, and no others, without --allow-origin.
	Origins []string
	// Ready returns an error while the module cannot serve, which fails /ready. It is called often, so it must be quick.
	Ready func(ctx context.Context) error
	// Check says what the module can reach, for the doctor command.
	Check func(ctx context.Context) []Finding
	// Backup writes all that the module stores, and Restore reads it back, all
	// or nothing. Unless replace is set, Restore refuses to overwrite data. When
	// only its commit remains, it calls others, which restores the remaining
	// modules, and changes nothing if that fails.
	Backup  func(ctx context.Context, w io.Writer) error
	Restore func(ctx context.Context, r io.Reader, replace bool, others func() error) error
	// IsEmpty reports that nothing has been stored. If that is so of every
	// module, the backup may be of the wrong place, and replaces no other.
	IsEmpty func(ctx context.Context) (bool, error)
	// Identity names the store that the module backs up, so that its backup never replaces
	// another's. A backup records the first name, and may be replaced while that is
	// among them. If no module has one, the data directory is the store's name.
	Identity func(ctx context.Context) ([]string, error)
	// Elsewhere says what a backup leaves out, such as "the orders in the shop's database".
	Elsewhere string
	// Environment names the variables, other than flags', that the module reads.
	// The install command puts those that are set in the client's configuration, as secrets.
	Environment []string
	// Close runs after the last call. Modules close in the reverse of the order they were made in.
	Close func() error
}

// Finding is one line of the doctor command's report.
type Finding struct {
	Subject string
	OK      bool
	Detail  string
	// Fix says how to put right what is not OK.
	Fix string
}

// Host gives modules their settings and the services that they share.
type Host struct {
	// DataDir is where the user's data lives. It may not exist yet.
	DataDir string
	Logger  *slog.Logger
	// Flags holds the value of every flag that the spec declares, defaults
	// included. Read them through the generated ReadFlags.
	Flags map[string]string
	// Strict is whether --strict has turned argument repair off.
	Strict bool

	mu       sync.Mutex
	services []*sharedService
	// opened are the services made since the runtime last looked, in order of completion.
	opened []*sharedService
}

type sharedService struct {
	name   string
	once   sync.Once
	value  any
	module Module
}

// Service returns the host's one value of that name, made by open the first
// time it is asked for. The module that open returns is run like a toolset's.
// It is meant for constructors, and open is as lazy as they are.
func Service[T any](host *Host, name string, open func() (T, Module)) T {
	entry := host.service(name)
	entry.once.Do(func() {
		entry.value, entry.module = open()
		host.mu.Lock()
		defer host.mu.Unlock()
		host.opened = append(host.opened, entry)
	})
	value, _ := entry.value.(T)
	return value
}

func (h *Host) service(name string) *sharedService {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, entry := range h.services {
		if entry.name == name {
			return entry
		}
	}
	entry := &sharedService{name: name}
	h.services = append(h.services, entry)
	return entry
}

func (h *Host) takeOpened() []*sharedService {
	h.mu.Lock()
	defer h.mu.Unlock()
	opened := h.opened
	h.opened = nil
	return opened
}
