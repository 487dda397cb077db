//go:build unix

package storetest

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
)

// Server is a PostgreSQL server of one test's own, which the test may stop.
type Server struct {
	Database

	tb      testing.TB
	bin     string
	dir     string
	port    int
	owner   *syscall.Credential
	running bool
}

// StartServer starts a server on loopback, from the programs in TENON_TEST_POSTGRES_BIN.
// Its URL holds the password "hunter2".
func StartServer(tb testing.TB) *Server {
	tb.Helper()
	s := &Server{tb: tb, bin: Setting(tb, "TENON_TEST_POSTGRES_BIN"), port: FreePort(tb)}
	address := fmt.Sprintf("postgres://tenon:hunter2@127.0.0.1:%d/postgres?sslmode=disable&connect_timeout=%s", s.port, connectSeconds)
	s.Database = Database{DataDir: tb.TempDir(), URL: address}

	// Not tb.TempDir, which another user could not enter.
	dir, err := os.MkdirTemp("/tmp", "tenon-postgres")
	s.must(err)
	s.dir = dir
	tb.Cleanup(func() {
		if s.running {
			s.Crash()
		}
		s.must(os.RemoveAll(dir))
	})
	if os.Geteuid() == 0 {
		s.dropRoot()
	}
	password := filepath.Join(dir, "password")
	s.must(os.WriteFile(password, []byte("hunter2"), 0o644))
	s.run("initdb", "--no-sync", "--auth=password", "--pwfile="+password, "--username=tenon", "--locale=C")
	s.Start()
	return s
}

// dropRoot gives the server to the postgres user, as it refuses to run as root.
func (s *Server) dropRoot() {
	account, err := user.Lookup("postgres")
	s.must(err)
	uid, err := strconv.Atoi(account.Uid)
	s.must(err)
	gid, err := strconv.Atoi(account.Gid)
	s.must(err)
	s.must(os.Chown(s.dir, uid, gid))
	s.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
}

// Start returns once the server accepts connections.
func (s *Server) Start() {
	s.tb.Helper()
	// Only the server crashes here, never the machine, so fsync would add nothing but time.
	s.run("pg_ctl", "start", "--wait", "--timeout=180", "--log=log", fmt.Sprintf("--options=-F -h 127.0.0.1 -p %d -k %s", s.port, s.dir))
	s.running = true
}

// Crash stops the server without a checkpoint, so that the next start has to recover.
func (s *Server) Crash() {
	s.tb.Helper()
	s.running = false
	s.run("pg_ctl", "stop", "--wait", "--mode=immediate")
}

func (s *Server) run(program string, args ...string) {
	s.tb.Helper()
	cmd := exec.Command(filepath.Join(s.bin, program), append(args, "--pgdata=data")...)
	cmd.Dir = s.dir
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.owner}
	if output, err := cmd.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		s.tb.Fatalf("%s: %v\n%s%s", program, err, output, log)
	}
}

func (s *Server) must(err error) {
	s.tb.Helper()
	if err != nil {
		s.tb.Fatal(err)
	}
}

// FreePort returns a loopback port that nothing listens on. It lies below the range that
// the system hands out, so that it stays free while its server is down.
func FreePort(tb testing.TB) int {
	tb.Helper()
	for range 100 {
		port := 10_000 + rand.N(10_000)
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil && listener.Close() == nil {
			return port
		}
	}
	tb.Fatal("no free port")
	return 0
}
