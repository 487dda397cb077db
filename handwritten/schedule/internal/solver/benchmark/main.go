// Benchmark runs the solver and OR-Tools CP-SAT on the public benchmark files,
// with the same time and cores, and prints a Markdown table. From the repository's
// root:
//
//	go run ./handwritten/schedule/internal/solver/benchmark -python PYTHON_WITH_ORTOOLS
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

type settings struct {
	shared, python string
	limit          time.Duration
	work           solver.Work
	seed           uint64
	cores          int
	// only is nil, or matches the names of the files to run.
	only          *regexp.Regexp
	peer, verbose bool
}

// outcome is one solver's answer on one file.
type outcome struct {
	status   solver.Status
	makespan int64
	bound    int64
	seconds  float64
}

func main() {
	var s settings
	flag.StringVar(&s.shared, "shared", "../shared", "the folder that holds data/schedule and tools")
	flag.StringVar(&s.python, "python", "python3", "a Python that can import ortools")
	flag.DurationVar(&s.limit, "time", time.Second, "the limit for each file")
	flag.IntVar(&s.cores, "cores", 2, "the cores for each solver")
	flag.BoolVar(&s.peer, "peer", true, "run CP-SAT too")
	flag.BoolVar(&s.verbose, "v", false, "print each file's result to standard error")
	flag.Int64Var((*int64)(&s.work), "work", 0, "counted work in place of the time, which repeats on a busy machine; the default search has 800000000")
	flag.Uint64Var(&s.seed, "seed", 0, "the solver's seed")
	flag.Func("only", "a regular expression for the names of the files to run", func(pattern string) (err error) {
		s.only, err = regexp.Compile(pattern)
		return err
	})
	sets := flag.String("sets", "j30,j60,j120,multi-mode,rcpsp-max,job-shop,flexible-shop,multi-skill", "the sets to run; rg300 and j30-day-off are others")
	flag.Parse()
	runtime.GOMAXPROCS(s.cores)
	if err := run(os.Stdout, s, strings.Split(*sets, ",")); err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, s settings, sets []string) error {
	fmt.Fprintf(out, "%v on %d cores for each file\n\n", s.limit, s.cores)
	fmt.Fprintln(out, "| set | solver | mean above best known | proved optimal | proved infeasible | no answer | mean time |")
	fmt.Fprintln(out, "| --- | --- | --- | --- | --- | --- | --- |")
	type contender struct {
		name  string
		solve func(settings, []file) ([]outcome, error)
	}
	contenders := []contender{{"Tenon", solveHere}}
	if s.peer {
		contenders = append(contenders, contender{"CP-SAT", solveByPeer})
	}
	for _, set := range sets {
		files, err := readSet(filepath.Join(s.shared, "data", "schedule"), set)
		if err != nil {
			return err
		}
		if files = slices.DeleteFunc(files, func(f file) bool { return s.only != nil && !s.only.MatchString(filepath.Base(f.path)) }); len(files) == 0 {
			continue
		}
		for k, c := range contenders {
			if k > 0 && files[0].dayOff {
				break
			}
			outcomes, err := c.solve(s, files)
			if err != nil {
				return fmt.Errorf("%s on %s: %w", c.name, set, err)
			}
			for k, o := range outcomes {
				if s.verbose {
					fmt.Fprintf(os.Stderr, "%s %s: %v %d, bound %d, best known %d, %.2f s\n", c.name, filepath.Base(files[k].path), o.status, o.makespan, o.bound, files[k].upper, o.seconds)
				}
				if err := files[k].verify(o); err != nil {
					return fmt.Errorf("%s: %w", c.name, err)
				}
			}
			fmt.Fprintf(out, "| %s | %s | %s |\n", set, c.name, summarise(files, outcomes))
		}
	}
	return nil
}

func solveHere(s settings, files []file) (outcomes []outcome, err error) {
	for _, f := range files {
		began := time.Now()
		options := &solver.Options{TimeLimit: s.limit, Work: s.work, Seed: s.seed, SkipExplanation: true}
		if s.work > 0 {
			options.TimeLimit = 0
		}
		result, err := solver.Solve(context.Background(), f.problem, options)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.path, err)
		}
		if f.dayOff {
			result.Makespan, result.LowerBound = result.Makespan/workday, result.LowerBound/workday
		}
		outcomes = append(outcomes, outcome{result.Status, result.Makespan, result.LowerBound, time.Since(began).Seconds()})
	}
	return outcomes, nil
}

// summarise takes the mean gap over the files for which a plan was found.
func summarise(files []file, outcomes []outcome) string {
	var gap, seconds float64
	var infeasible int
	counts := map[solver.Status]int{}
	for k, o := range outcomes {
		counts[o.status]++
		if seconds += o.seconds; files[k].infeasible {
			infeasible++
		} else if o.status != solver.Unknown {
			gap += 100 * float64(o.makespan-files[k].upper) / float64(files[k].upper)
		}
	}
	// Some of the peer's scripts report no time.
	mean := ""
	if seconds > 0 {
		mean = fmt.Sprintf("%.2f s", seconds/float64(len(files)))
	}
	return fmt.Sprintf("%.2f%% | %d of %d | %d of %d | %d | %s",
		gap/float64(max(counts[solver.Feasible]+counts[solver.Optimal], 1)), counts[solver.Optimal], len(files)-infeasible,
		counts[solver.Infeasible], infeasible, counts[solver.Unknown], mean)
}
