package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/psplib"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

// file is a problem and what is known of its best makespan.
type file struct {
	path         string
	problem      *model.Problem
	lower, upper int64
	infeasible   bool
	// dayOff means that the problem has been given one, so that upper is no bound on it.
	dayOff bool
}

// readSet reads the files that bounds.csv lists in the folder named set, which may end in "-day-off".
func readSet(dir, set string) (files []file, err error) {
	set, dayOff := strings.CutSuffix(set, "-day-off")
	data, err := os.ReadFile(filepath.Join(dir, "bounds.csv"))
	if err != nil {
		return nil, err
	}
	rows, err := readTable(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("bounds.csv: %w", err)
	}
	for _, row := range rows {
		if path.Base(path.Dir(row["instance"])) != set {
			continue
		}
		f := file{path: filepath.Join(dir, row["instance"]), lower: whole(row["lower"]), upper: whole(row["upper"]), infeasible: row["status"] == "infeasible"}
		text, err := os.ReadFile(f.path)
		if err != nil {
			return nil, err
		}
		if f.problem, err = readProblem(f.path, text); err != nil {
			return nil, fmt.Errorf("%s: %w", f.path, err)
		}
		if f.dayOff = dayOff; dayOff {
			withDayOff(f.problem)
		}
		files = append(files, f)
	}
	if files == nil {
		return nil, fmt.Errorf("bounds.csv lists no set %q", set)
	}
	return files, nil
}

func readProblem(path string, text []byte) (*model.Problem, error) {
	switch extension := filepath.Ext(path); extension {
	case ".jss", ".fjs":
		return readShop(string(text), extension == ".fjs")
	case ".dzn":
		return readSkills(string(text))
	}
	format, _ := psplib.FormatOf(path)
	instance, err := psplib.Read(text, format)
	if err != nil {
		return nil, err
	}
	return &instance.Problem, nil
}

// readTable returns the rows of a CSV file by column name.
func readTable(r io.Reader) (rows []map[string]string, err error) {
	records, err := csv.NewReader(r).ReadAll()
	for k := 1; k < len(records); k++ {
		row := map[string]string{}
		for column, name := range records[0] {
			row[name] = records[k][column]
		}
		rows = append(rows, row)
	}
	return rows, err
}

// whole reads an empty cell as 0.
func whole(cell string) int64 {
	v, _ := strconv.ParseInt(cell, 10, 64)
	return v
}

// verify reports an outcome that contradicts what is known.
func (f file) verify(o outcome) error {
	solved := o.status == solver.Feasible || o.status == solver.Optimal
	if solved && (f.infeasible || o.makespan < f.lower) || !f.infeasible && (o.status == solver.Infeasible || o.bound > f.upper && !f.dayOff) {
		return fmt.Errorf("%s: %v at %d with bound %d contradicts the known range, %d to %d", f.path, o.status, o.makespan, o.bound, f.lower, f.upper)
	}
	return nil
}
