package sysex

import (
	"bytes"
	"errors"
	"fmt"
	"time"
)

const (
	// OpCard carries every [CardRequest] and [CardReply].
	OpCard Op = 0x7A
	// ChunkBytes is how much of a file one [WriteFile] carries.
	ChunkBytes = 512
	// MaxFileBytes is the largest file that can be read, since it comes as one frame.
	MaxFileBytes = 32 << 20
)

// CardAction is an operation on the SD card.
type CardAction int

// The actions. Rescan came with firmware 1.13, and the others with 1.10.
const (
	ListFolder CardAction = iota + 1
	ReadFile
	DeleteFile
	WriteFile
	RenameFile
	Remount
	MakeFolder
	// Rescan looks for plug-ins. It may go unanswered.
	Rescan
)

// Changes reports whether the action does more than read.
func (a CardAction) Changes() bool { return a != ListFolder && a != ReadFile }

// CardRequest asks for a [CardAction]. Unlike a [Command], it has a checksum and is answered.
type CardRequest struct {
	Action CardAction
	Path   string
	// To is the new path of [RenameFile].
	To string
	// Create, Offset and Data are for [WriteFile]. Create empties the file first.
	Create bool
	Offset int64
	Data   []byte
}

func (*CardRequest) op() Op { return OpCard }

func checksum(data []byte) (sum byte) {
	for _, b := range data {
		sum -= b
	}
	return sum & 0x7F
}

func (m *CardRequest) layout(c *coder) {
	if c.reading {
		if len(c.data) == 0 || checksum(c.data) != 0 {
			c.fail(errors.New("the checksum is wrong"))
			return
		}
		c.data = c.data[:len(c.data)-1]
	}
	c.u7((*int)(&m.Action))
	switch m.Action {
	case WriteFile:
		count := int64(len(m.Data))
		c.str(&m.Path)
		c.bits(flag(&m.Create))
		c.u64(&m.Offset)
		c.u64(&count)
		if c.nibbles(&m.Data); count != int64(len(m.Data)) {
			c.fail(errShort)
		}
	case RenameFile:
		c.str(&m.Path)
		c.str(&m.To)
	case Remount:
		if !c.reading {
			c.u7(new(int))
		}
	case Rescan:
	default:
		if c.reading {
			c.str(&m.Path)
		} else {
			c.text(m.Path)
		}
	}
	if !c.reading {
		c.data = append(c.data, checksum(c.data))
	}
}

// CardReply answers a [CardRequest]. A failure has only the module's Reason, and does not say what it answers.
type CardReply struct {
	Failed  bool
	Reason  string
	Action  CardAction
	Entries []Entry
	Data    []byte
}

// Entry is a file or a folder on the SD card.
type Entry struct {
	Name   string
	Folder bool
	Size   int64
	// Modified is the module's wall clock, in steps of two seconds. It has no zone, and is given as UTC.
	Modified time.Time
}

func (r *CardReply) layout(c *coder) {
	status := bit(r.Failed)
	if c.u7(&status); status > 1 {
		c.fail(fmt.Errorf("its status is %02X", status))
	}
	if r.Failed = status != 0; r.Failed {
		c.name(&r.Reason)
		return
	}
	switch c.u7((*int)(&r.Action)); r.Action {
	case ReadFile:
		c.nibbles(&r.Data)
	case ListFolder:
		const shortestEntry = 18
		for i := 0; c.tail(shortestEntry, i < len(r.Entries)); i++ {
			if c.reading && c.data[0] == 0 {
				return
			} else if c.reading {
				r.Entries = append(r.Entries, Entry{})
			}
			r.Entries[i].layout(c)
		}
		if !c.reading {
			c.u7(new(int))
		}
	}
}

func (e *Entry) layout(c *coder) {
	const fatEpoch = 1980
	c.bits(number(new(int), 4), flag(&e.Folder), flag(new(bool)), flag(new(true)))
	t := e.Modified
	date := int64(max(t.Year()-fatEpoch, 0)<<9 | int(t.Month())<<5 | t.Day())
	clock := int64(t.Hour()<<11 | t.Minute()<<5 | t.Second()/2)
	c.wide(&date, 3)
	c.wide(&clock, 3)
	c.u64(&e.Size)
	c.str(&e.Name)
	if d, s := int(date), int(clock); c.reading {
		e.Modified = time.Date(fatEpoch+d>>9, time.Month(d>>5&15), d&31, s>>11, s>>5&63, 2*(s&31), 0, time.UTC)
	}
}

// DecodeCardReply reads the payload of a frame whose command is [OpCard].
func DecodeCardReply(payload []byte) (reply CardReply, err error) {
	c := coder{reading: true, data: payload}
	reply.layout(&c)
	return reply, c.err
}

// EncodeCardReply returns the frame in which a module answers a [CardRequest].
func EncodeCardReply(id byte, reply CardReply) (Frame, error) {
	var c coder
	reply.layout(&c)
	return Frame{ID: id, Op: OpCard, Payload: c.data}, c.err
}

// SetClock gives the module the local time, in seconds since 1970, with which it dates files.
type SetClock struct {
	command
	Seconds int64
}

func (*SetClock) op() Op            { return 0x04 }
func (m *SetClock) layout(c *coder) { c.wide(&m.Seconds, 5) }

func (c *coder) u64(v *int64) { c.wide(v, 10) }

// wide is a number in n bytes of seven bits, the most significant first.
func (c *coder) wide(v *int64, n int) {
	if !c.reading {
		for i := n - 1; i >= 0; i-- {
			c.data = append(c.data, byte(*v>>(7*i))&0x7F)
		}
		return
	}
	*v = 0
	for _, b := range c.take(n) {
		if *v >= 1<<56 {
			c.fail(errors.New("a size is too large"))
			return
		}
		*v = *v<<7 | int64(b)
	}
}

// nibbles is the rest of the message, with each byte sent as two.
func (c *coder) nibbles(data *[]byte) {
	if !c.reading {
		c.data = append(make([]byte, 0, len(c.data)+2*len(*data)+1), c.data...)
		for _, b := range *data {
			c.data = append(c.data, b>>4, b&0x0F)
		}
		return
	}
	if len(c.data)%2 != 0 || bytes.ContainsFunc(c.data, func(r rune) bool { return r > 0x0F }) {
		c.fail(errors.New("the file is not sent as pairs of nibbles"))
		return
	}
	*data = make([]byte, len(c.data)/2)
	for i := range *data {
		(*data)[i] = c.data[2*i]<<4 | c.data[2*i+1]
	}
	c.data = nil
}
