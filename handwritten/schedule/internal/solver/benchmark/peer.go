package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

// generalPeer models what the shared scripts do not read: modes and lags.
//
//go:embed cpsat.py
var generalPeer string

var peerScripts = map[string]string{".sm": "cpsat_baseline.py", ".jss": "cpsat_shops.py", ".fjs": "cpsat_shops.py", ".dzn": "cpsat_shops.py"}

// peerProblem is the part of a problem that generalPeer reads.
type peerProblem struct {
	Activities []model.Activity
	Links      []model.Link
	Resources  []peerResource
}

type peerResource struct {
	Capacity int64
	Budget   bool
}

var peerStatuses = map[string]solver.Status{"OPTIMAL": solver.Optimal, "FEASIBLE": solver.Feasible, "INFEASIBLE": solver.Infeasible}

func solveByPeer(s settings, files []file) (outcomes []outcome, err error) {
	seconds, workers := fmt.Sprint(s.limit.Seconds()), strconv.Itoa(s.cores)
	var command *exec.Cmd
	if script := peerScripts[filepath.Ext(files[0].path)]; script != "" {
		command = exec.Command(s.python, filepath.Join(s.shared, "tools", script), "--seconds", seconds, "--workers", workers)
		for _, f := range files {
			command.Args = append(command.Args, f.path)
		}
	} else {
		var problems bytes.Buffer
		for _, f := range files {
			problem := peerProblem{Activities: f.problem.Activities, Links: f.problem.Links}
			for _, r := range f.problem.Resources {
				problem.Resources = append(problem.Resources, peerResource{r.Capacity, r.Budget})
			}
			if err := json.NewEncoder(&problems).Encode(problem); err != nil {
				return nil, err
			}
		}
		command = exec.Command(s.python, "-c", generalPeer, seconds, workers)
		command.Stdin = &problems
	}
	var complaints bytes.Buffer
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%w; give -python one that has ortools, or -peer=false\n%s", err, &complaints)
	}
	rows, err := readTable(bytes.NewReader(output))
	if err != nil {
		return nil, err
	}
	if len(rows) != len(files) {
		return nil, fmt.Errorf("%d answers for %d files", len(rows), len(files))
	}
	for _, row := range rows {
		o := outcome{status: peerStatuses[row["status"]], makespan: whole(row["makespan"]), bound: whole(row["lower_bound"])}
		o.seconds, _ = strconv.ParseFloat(row["seconds"], 64)
		outcomes = append(outcomes, o)
	}
	return outcomes, nil
}
