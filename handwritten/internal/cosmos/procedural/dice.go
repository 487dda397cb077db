package procedural

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
)

// milli is a number in thousandths. Every sum here is of these, since some processors fuse a
// floating-point product into the sum that follows it, and so would make another universe of the same seed.
type milli int64

func of(x float64) milli { return milli(math.Round(x * 1000)) }

func (m milli) float() float64 { return float64(m) / 1000 }

func (m milli) times(factor float64) milli { return milli(math.Round(float64(m) * factor)) }

// tenths is an angle in tenths of a degree.
type tenths int64

const fullTurn tenths = 3600

func (t tenths) degrees() float64 { return float64(t) / 10 }

// sin and cos return x times the sine or cosine. Six decimals of these are the same on every machine.
func (t tenths) sin(x milli) milli {
	return x * milli(math.Round(math.Sin(float64(t%fullTurn)*(math.Pi/1800))*1e6)) / 1e6
}

func (t tenths) cos(x milli) milli { return (t + fullTurn/4).sin(x) }

// dice are one stream of random numbers. They take only whole words from it, whose sequence Go will not change.
type dice struct{ source *rand.PCG }

// newDice returns the stream that a seed has for one purpose, so that drawing more for one changes no other.
func newDice(seed, purpose string, index int) dice {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d\x00%s", purpose, index, seed))
	return dice{rand.NewPCG(binary.LittleEndian.Uint64(sum[:]), binary.LittleEndian.Uint64(sum[8:]))}
}

// seedText makes one seed of 42, 42.0 and "42", which clients turn into one another.
func seedText(seed json.RawMessage) string {
	text := string(seed)
	if json.Unmarshal(seed, &text) == nil || !strings.ContainsAny(text, ".eE") {
		return text
	}
	number, _ := strconv.ParseFloat(text, 64) // One that overflows is infinite.
	return strconv.FormatFloat(number, 'f', -1, 64)
}

func (d dice) below(n int64) int64 { return int64(d.source.Uint64() % uint64(max(n, 1))) }

func (d dice) chance(share float64) bool { return milli(d.below(1000)) < of(share) }

func (d dice) between(low, high float64) milli {
	return of(low) + milli(d.below(int64(of(high)-of(low)+1)))
}

// number is between, for a value that goes straight into the state.
func (d dice) number(low, high float64) float64 { return d.between(low, high).float() }

func (d dice) angle() tenths { return tenths(d.below(int64(fullTurn))) }

// span is the least and the most of something.
type span struct{ least, most int }

// count returns the least at a density of 0, and the most at 1.
func (d dice) count(s span, density float64) int {
	n := s.least
	for range s.most - s.least {
		if d.chance(density) {
			n++
		}
	}
	return n
}

// particleSeed returns a seed for the editor's own particles.
func (d dice) particleSeed() json.RawMessage { return strconv.AppendInt(nil, d.below(1_000_000), 10) }

func pick[T any](d dice, choices ...T) T { return choices[d.below(int64(len(choices)))] }
