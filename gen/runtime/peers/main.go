// Peers measures Tenon beside other MCP servers, on the same schema and calls,
// and prints Markdown tables. Run it from this folder:
//
//	go run .                  stdio, then HTTP
//	go run . stdio            needs node and npm
//	go run . http
//	go run . -time 10m soak   the memory of tenon itself under HTTP load
//
// It is a module of its own, so that the peers stay out of Tenon's go.mod.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

func main() {
	log.SetFlags(0)
	period := flag.Duration("time", 600*time.Millisecond, "how long each measurement runs")
	rounds := flag.Int("rounds", 3, "how often each server is measured, in turn; the median is shown")
	flag.Parse()
	parts := flag.Args()
	if len(parts) == 0 {
		parts = []string{"stdio", "http"}
	}
	if err := run(parts, *period, *rounds); err != nil {
		log.Fatal(err)
	}
}

func run(parts []string, period time.Duration, rounds int) error {
	bench, err := prepare()
	if err != nil {
		return err
	}
	defer os.RemoveAll(bench.data)
	bench.period, bench.rounds = period, rounds
	for _, part := range parts {
		measure := map[string]func() error{"stdio": bench.compareStdio, "http": bench.compareHTTP, "soak": bench.soak}[part]
		if measure == nil {
			return fmt.Errorf("unknown part %q: the choices are stdio, http and soak", part)
		}
		if err := measure(); err != nil {
			return err
		}
	}
	return nil
}

func median(values []float64) float64 { return quantile(values, 0.5) }

func quantile(values []float64, q float64) float64 {
	slices.Sort(values)
	return values[int(q*float64(len(values)-1))]
}

// processorTime returns how long a process's threads have run, or 0 where there is no /proc.
func processorTime(pid int) (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, path := range threads {
		text, _ := os.ReadFile(path)
		var ran int64
		_, _ = fmt.Sscan(string(text), &ran)
		total += time.Duration(ran)
	}
	return total
}

// residentMiB returns a process's resident memory, or "?" where there is no /proc.
func residentMiB(pid int) string {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmRSS:")
	var kiB float64
	if _, err := fmt.Sscan(rest, &kiB); err != nil {
		return "?"
	}
	return fmt.Sprintf("%.0f", kiB/1024)
}
