//go:build unix

package deployment

import (
	"bytes"
	"os/exec"
	"testing"

	"github.com/tenon/tenon/gen/runtime/runtimetest"
	"github.com/tenon/tenon/handwritten/internal/cosmos/live/livetest"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

// tenon is the path of the built binary.
type tenon string

func build(tb testing.TB) tenon {
	tb.Helper()
	return tenon(runtimetest.Build(tb, "github.com/tenon/tenon/cmd/tenon"))
}

// TestBinary has the others as its subtests, so that the binary is linked once.
func TestBinary(t *testing.T) {
	bin := build(t)
	t.Run("TwoReplicas", bin.testTwoReplicas)
	t.Run("ReplicaKilled", bin.testReplicaKilled)
	t.Run("DatabaseRestarted", bin.testDatabaseRestarted)
	t.Run("Releases", bin.testReleases)
	t.Run("RestoreIsAllOrNothing", bin.testRestoreIsAllOrNothing)
	t.Run("NoRoomToGrow", bin.testNoRoomToGrow)
}

type replica struct {
	*runtimetest.HTTPServer
	livetest.Client
}

func (bin tenon) serve(tb testing.TB, db storetest.Database, flags ...string) replica {
	tb.Helper()
	server := runtimetest.SpawnHTTP(tb, string(bin), append(db.Args(), flags...)...)
	return replica{server, livetest.Client(server.URL)}
}

// run returns the output of a command that must succeed.
func (bin tenon) run(tb testing.TB, db storetest.Database, args ...string) string {
	tb.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(tb.Context(), string(bin), append(args, db.Args()...)...)
	cmd.Env, cmd.Stderr = []string{}, &stderr
	output, err := cmd.Output()
	if err != nil {
		tb.Fatalf("tenon %.200q: %v\n%s%s", args, err, output, &stderr)
	}
	return string(output)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
