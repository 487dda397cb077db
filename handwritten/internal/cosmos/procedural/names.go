package procedural

import (
	"strings"
	"unicode"
)

// namer invents words. Every name begins with one, and its id is the name in lower case, so both are distinct if the words are.
type namer struct {
	taken map[string]bool
}

// newNamer returns one that avoids the first word of each of the names and ids.
func newNamer(names []string) namer {
	n := namer{map[string]bool{}}
	for _, name := range names {
		if end := strings.IndexFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }); end >= 0 {
			name = name[:end]
		}
		n.taken[strings.ToLower(name)] = true
	}
	return n
}

func (n namer) word(d dice) string {
	for tries := 0; ; tries++ {
		word := pick(d, "al", "an", "ar", "bel", "cal", "cor", "cyr", "dar", "del", "el", "er", "fal", "gal", "hal", "hes", "il", "ith", "jor", "kal", "kes",
			"lor", "lyr", "mar", "mer", "mir", "nal", "nor", "ol", "or", "pel", "quel", "ran", "sar", "sel", "tal", "thal", "tor", "ul", "val", "vel", "ver", "xan", "yl", "zan", "zeph")
		for range d.below(2) + int64(tries/4) {
			word += pick(d, "ad", "am", "ar", "av", "ed", "el", "en", "er", "eth", "id", "im", "in", "ion", "ol", "om", "or", "ov", "un")
		}
		word += pick(d, "ae", "aris", "ara", "ax", "ea", "eia", "en", "eon", "era", "es", "ia", "ion", "ira", "ith", "ix", "oa", "on", "ora", "os", "une", "yne", "ys")
		if !n.taken[word] {
			n.taken[word] = true
			return strings.ToUpper(word[:1]) + word[1:]
		}
	}
}

func idOf(name string) string { return strings.ToLower(strings.ReplaceAll(name, " ", "-")) }

// numeral names the planet of an index.
func numeral(i int) string {
	return [...]string{"I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"}[i]
}
