package client

import (
	"slices"
	"time"

	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// latestReply is how long after it was given up on a reply may still overtake others.
const latestReply = 5 * time.Second

// ledger counts the replies to each query that may still be on their way.
type ledger struct {
	debts map[sysex.Query]*debt
	// answered counts the exchanges that have ended with an answer.
	answered int
}

type debt struct {
	replies int
	// missed is when each wait for one ran out.
	missed []time.Time
	// answeredBefore is the ledger's count when the query was last sent.
	answeredBefore int
}

func (l *ledger) sent(q sysex.Query) {
	if l.debts[q] == nil {
		l.debts[q] = &debt{}
	}
	l.debts[q].replies++
	l.debts[q].answeredBefore = l.answered
}

func (l *ledger) missed(q sysex.Query) {
	if d := l.debts[q]; d != nil {
		d.missed = append(d.missed, time.Now())
	}
}

// received takes a reply off what is owed, and says what it answers.
func (l *ledger) received(frame sysex.Frame) (q sysex.Query, body []byte, ok bool) {
	q, body, ok = sysex.Answered(frame)
	if d := l.debts[q]; ok && d != nil {
		if d.replies--; d.replies <= 0 {
			delete(l.debts, q)
		}
	}
	return q, body, ok
}

// owed returns how many old replies to q may yet come. Once a later query has
// been answered, the module's queue is past q, and all but recent misses are written off.
func (l *ledger) owed(q sysex.Query) int {
	d := l.debts[q]
	if d == nil {
		return 0
	}
	d.missed = slices.DeleteFunc(d.missed, func(at time.Time) bool { return time.Since(at) > latestReply })
	if ownExchange := 1; l.answered > d.answeredBefore+ownExchange {
		d.replies = min(d.replies, len(d.missed))
	}
	return d.replies
}
