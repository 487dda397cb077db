package codec

import (
	"fmt"
	"slices"
	"strings"
)

// Branch is one of the schemas that a value is tried against.
type Branch struct {
	// ID is unique in the program. A trial's outcome is remembered under it, so
	// that nested alternatives take polynomial time.
	ID string
	// Want describes the values that pass.
	Want  string
	Check Check
}

// Mark is a value that has been, or is about to be, read.
type Mark struct {
	offset     int
	faultCount int
}

type trials struct {
	running  int
	outcomes map[trialKey]int
	// depth is where the innermost trial began, and score weighs its faults.
	depth, score int
	// reread counts the bytes that were read more than once.
	reread int
}

type trialKey struct {
	branch string
	offset int
	first  byte
	repair bool
}

// Mark marks the next value, for the keywords that need it whole.
func (d *Decoder) Mark() Mark {
	d.next()
	return Mark{offset: d.pos, faultCount: d.faultCount}
}

func (d *Decoder) is(mark Mark, kind Kind) bool {
	return d.broken == nil && kindOf[d.buf[mark.offset]] == kind
}

func (d *Decoder) seek(offset int) {
	if d.broken == nil {
		d.pos = offset
	}
}

// Also runs check on the value at mark, unless that is already known to be invalid.
func (d *Decoder) Also(mark Mark, check Check) {
	if d.faultCount == mark.faultCount {
		d.reread(mark.offset, check)
	}
}

// reread runs check at an earlier offset. It repairs nothing: the value has been decoded already.
func (d *Decoder) reread(offset int, check Check) {
	repair := d.repair
	d.repair = false
	d.visit(offset, check)
	d.repair = repair
}

func (d *Decoder) visit(offset int, check Check) {
	if d.broken != nil {
		return
	}
	resume := d.pos
	d.pos = offset
	check(d)
	if d.trials.reread += d.pos - offset; d.trials.reread > 1<<24+64*len(d.buf) {
		d.abort("checking this value against its schema's nested alternatives takes too long; send a flatter value")
	}
	d.seek(resume)
}

// try weighs the faults of the value at offset against a branch, 0 being none, and leaves no trace.
func (d *Decoder) try(offset int, branch Branch, repair bool) int {
	if d.broken != nil {
		return 1
	}
	key := trialKey{branch.ID, offset, d.buf[offset], repair}
	if faults, known := d.trials.outcomes[key]; known && (faults > 0 || !d.concealing) {
		return faults
	}
	wasRepair, faultCount, edits := d.repair, d.faultCount, len(d.edits.undo)
	depth, score, unsent := d.trials.depth, d.trials.score, len(d.unsent)
	d.repair, d.trials.depth, d.trials.score = repair, d.depth, 0
	d.trials.running++
	d.visit(offset, branch.Check)
	d.trials.running--
	faults := d.trials.score
	d.repair, d.faultCount, d.trials.depth, d.trials.score = wasRepair, faultCount, depth, score
	if d.rollBack(edits); faults > 0 {
		d.unsent = d.unsent[:unsent]
	}
	// Only a value that holds others can be tried again and again.
	if d.trials.running > 0 && kindOf[key.first]&(Array|Object) != 0 && d.spend(entryBytes*sizeOf[trialKey]()) {
		if d.trials.outcomes == nil {
			d.trials.outcomes = map[trialKey]int{}
		}
		d.trials.outcomes[key] = faults
	}
	return faults
}

// Passes reports whether the value at mark is valid against a branch.
func (d *Decoder) Passes(mark Mark, branch Branch) bool {
	return d.try(mark.offset, branch, false) == 0
}

// Not requires the value at mark to be invalid against a branch.
func (d *Decoder) Not(mark Mark, branch Branch) {
	if d.Passes(mark, branch) && d.counts() {
		d.record(mark.offset, d.found(mark.offset)+"; it must not be "+branch.Want)
	}
}

// survey tries each branch, and returns those that pass and the one that comes closest.
func (d *Decoder) survey(offset int, branches []Branch, repair, all bool) (passed []int, closest int) {
	fewest := -1
	for i, branch := range branches {
		faults := d.try(offset, branch, repair)
		if fewest < 0 || faults < fewest {
			fewest, closest = faults, i
		}
		if faults == 0 {
			if passed = append(passed, i); !all {
				break
			}
		}
	}
	return passed, closest
}

// Choose returns the branch that the next value is to be decoded as: the one
// that it passes, or else the closest, so that only that one's faults are
// reported. If exclusive and it passes several, or if several repairs would
// do, Choose reports that, consumes the value and returns -1.
func (d *Decoder) Choose(exclusive bool, branches ...Branch) int {
	d.next()
	offset := d.pos
	passed, closest := d.survey(offset, branches, false, exclusive && d.enforcing())
	if len(passed) == 0 && d.repair {
		passed, closest = d.survey(offset, branches, true, true)
	}
	if len(passed) > 1 {
		d.Skip()
		d.ambiguous(offset, branches, passed)
		return -1
	}
	if len(passed) == 0 && d.trials.running == 0 && d.is(Mark{offset: offset}, Object) {
		d.tied(offset, branches, closest)
	}
	return closest
}

// tied names the branches that an object misses by as little as the closest, whose faults would otherwise read as if it were the only one.
func (d *Decoder) tied(offset int, branches []Branch, closest int) {
	least := d.try(offset, branches[closest], d.repair)
	var tied []int
	for i, branch := range branches {
		if i == closest || d.try(offset, branch, d.repair) == least {
			tied = append(tied, i)
		}
	}
	if len(tied) > 1 && d.counts() {
		d.record(offset, d.found(offset)+"; expected "+describe(branches, tied, ", or "))
	}
}

// Alternatives requires the value at mark to pass one of branches, and no more if exclusive.
func (d *Decoder) Alternatives(mark Mark, exclusive bool, branches ...Branch) {
	if d.faultCount > mark.faultCount {
		return
	}
	passed, closest := d.survey(mark.offset, branches, false, exclusive || d.concealing)
	if exclusive && len(passed) > 1 {
		d.ambiguous(mark.offset, branches, passed)
	}
	if len(passed) > 0 || !d.counts() {
		return
	}
	d.record(mark.offset, d.found(mark.offset)+"; expected "+describe(branches, nil, ", or "))
	if d.is(mark, Object) || d.is(mark, Array) {
		d.reread(mark.offset, branches[closest].Check)
	}
}

func (d *Decoder) ambiguous(offset int, branches []Branch, passed []int) {
	if d.counts() {
		d.record(offset, fmt.Sprintf("%s, which can be read as %s; it must fit exactly one", d.found(offset), describe(branches, passed, " and as ")))
	}
}

func describe(branches []Branch, only []int, separator string) string {
	var wants []string
	for i, branch := range branches {
		if only == nil || slices.Contains(only, i) {
			wants = append(wants, branch.Want)
		}
	}
	return strings.Join(wants, separator)
}

// Delegate has a library check the text of the value at mark.
func (d *Decoder) Delegate(mark Mark, validate func(text []byte) []Fault) {
	// What the library makes is garbage once it returns.
	defer func(before int) { d.allocated = before }(d.allocated)
	if d.broken != nil || d.faultCount > mark.faultCount || !d.spend(libraryBytes(d.buf[mark.offset:d.pos])) {
		return
	}
	for _, f := range validate(d.buf[mark.offset:d.pos]) {
		if d.counts() {
			if d.opts.Secrets != nil || d.touchesSecret(mark.offset, d.pos) {
				f.Message = "breaks its schema; it is not shown, since it may hold a secret"
			}
			d.faults = append(d.faults, fault{offset: mark.offset, below: f.Pointer, message: f.Message})
		}
	}
}
