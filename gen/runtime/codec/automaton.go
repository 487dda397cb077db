package codec

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// automaton is a pattern as a DFA, which matches ASCII text about ten times
// faster than the regexp package does. Every result that has a pattern is checked against it.
type automaton []state

type state struct {
	next [256]uint16
	// accepts says whether the text may end here.
	accepts bool
}

// The states before the initial one end the search.
const (
	undecided = iota // the text is not ASCII
	failed
	matched
	initial

	maxStates = 600
)

// newAutomaton returns nil for a pattern that needs too many states, or that looks for the edges of words or lines.
func newAutomaton(pattern string) automaton {
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil
	}
	program, err := syntax.Compile(re.Simplify())
	if err != nil || slices.ContainsFunc(program.Inst, func(inst syntax.Inst) bool {
		return inst.Op == syntax.InstEmptyWidth && syntax.EmptyOp(inst.Arg)&^(syntax.EmptyBeginText|syntax.EmptyEndText) != 0
	}) {
		return nil
	}
	start := uint32(program.Start)
	// Each state stands for the instructions that the text so far leads to. A match may begin anywhere, so start is always one.
	sets, numbers := [][]uint32{initial: {start}}, map[string]uint16{}
	a := make(automaton, initial)
	for len(a) < len(sets) {
		if len(sets) > maxStates {
			return nil
		}
		var edge syntax.EmptyOp
		if len(a) == initial {
			edge = syntax.EmptyBeginText
		}
		var s state
		_, s.accepts = closure(program, sets[len(a)], edge|syntax.EmptyEndText)
		waiting, done := closure(program, sets[len(a)], edge)
		var set []uint32
		var key []byte
		for c := range rune(utf8.RuneSelf) {
			set, key = append(set[:0], start), key[:0]
			for _, pc := range waiting {
				if inst := &program.Inst[pc]; inst.MatchRune(c) {
					set, key = append(set, inst.Out), binary.AppendUvarint(key, uint64(inst.Out))
				}
			}
			switch number, known := numbers[string(key)]; {
			case done:
				s.next[c] = matched
			case len(key) == 0 && program.StartCond()&syntax.EmptyBeginText != 0:
				s.next[c] = failed
			case known:
				s.next[c] = number
			default:
				s.next[c], numbers[string(key)] = uint16(len(sets)), uint16(len(sets))
				sets = append(sets, slices.Clone(set))
			}
		}
		a = append(a, s)
	}
	return a
}

// closure returns the instructions that wait for a character once those of set have gone as far as they can without one, and whether any matched.
func closure(program *syntax.Prog, set []uint32, edges syntax.EmptyOp) (waiting []uint32, done bool) {
	seen := make([]bool, len(program.Inst))
	for stack := slices.Clone(set); len(stack) > 0; {
		pc := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &program.Inst[pc]; inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			stack = append(stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^edges == 0 {
				stack = append(stack, inst.Out)
			}
		case syntax.InstMatch:
			done = true
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			waiting = append(waiting, pc)
		}
	}
	slices.Sort(waiting)
	return waiting, done
}

// match reports whether the pattern occurs in s, if that can be decided.
func (a automaton) match(s string) (matches, decided bool) {
	if a == nil {
		return false, false
	}
	number, current := uint16(initial), &a[initial]
	for i := range len(s) {
		if next := current.next[s[i]]; next != number {
			if next < initial {
				return next == matched, next != undecided
			}
			number, current = next, &a[next]
		}
	}
	return current.accepts, true
}
