package store_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	osexec "os/exec"
	"testing"

	"go.uber.org/goleak"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/handwritten/internal/store"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

func TestMain(m *testing.M) {
	if dir := os.Getenv("COUNTER_DATA"); dir != "" {
		countUntilKilled(dir, os.Getenv("COUNTER_DB"))
	}
	goleak.VerifyTestMain(m)
}

// countUntilKilled is a child process. When its input ends it starts to count, and prints each count once it is committed.
func countUntilKilled(dir, url string) {
	s := store.For(&runtime.Host{DataDir: dir, Flags: map[string]string{"db": url}}, notes, seeded)
	_, err := io.Copy(io.Discard, os.Stdin)
	for err == nil {
		var count int
		err = s.Write(context.Background(), "notes", func(tx *store.Tx) (err error) {
			if count, err = increment(tx); err == nil {
				_, err = tx.Exec("INSERT INTO notes (id) VALUES (?)", fmt.Sprint(count))
			}
			return err
		})
		if err == nil {
			_, err = fmt.Println(count)
		}
	}
	fmt.Println(err)
	os.Exit(1)
}

func TestProcessesStartTogetherAndAreKilled(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		const processes, writesEach = 10, 5
		start, signal, err := os.Pipe()
		must(t, err)
		defer start.Close()
		highest := make(chan int, processes)
		for range processes {
			child := osexec.CommandContext(t.Context(), os.Args[0])
			child.Env = append(os.Environ(), "COUNTER_DATA="+db.DataDir, "COUNTER_DB="+db.URL)
			child.Stdin = start
			output, err := child.StdoutPipe()
			must(t, err)
			must(t, child.Start())
			go func() {
				count := 0
				for lines, n := bufio.NewScanner(output), 1; lines.Scan(); n++ {
					if _, err := fmt.Sscan(lines.Text(), &count); err != nil {
						t.Errorf("a process failed: %s", lines.Text())
					}
					if n == writesEach {
						_ = child.Process.Kill()
					}
				}
				_ = child.Wait()
				highest <- count
			}()
		}
		must(t, signal.Close())
		acknowledged := 0
		for range processes {
			acknowledged = max(acknowledged, <-highest)
		}

		s := db.Open(t, notes, seeded)
		wantColumn(t, s, "SELECT count(*) FROM seeded_names", 2)
		wantColumn(t, s, "SELECT count(*) - 1 - max(count) FROM notes", 0) // No write is half done.
		if stored := column[int](t, s, "SELECT count FROM notes WHERE id = 'n'")[0]; stored < max(acknowledged, processes*writesEach) {
			t.Errorf("%d writes were acknowledged, and %d stored", acknowledged, stored)
		}
	})
}
