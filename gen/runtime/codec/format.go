package codec

import (
	"encoding/base64"
	"encoding/binary"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Format is one of the [Formats].
type Format struct {
	name string
	format
}

// FormatNamed returns one of the [Formats].
func FormatNamed(name string) *Format { return &Format{name, formats[name]} }

type format struct {
	valid   func(string) bool
	example string
}

var formats = map[string]format{
	"date-time":             {isDateTime, "2026-03-14T09:30:00Z"},
	"date":                  {isDate, "2026-03-14"},
	"time":                  {isTime, "09:30:00Z"},
	"duration":              {durationPattern.Matches, "P2DT4H"},
	"email":                 {isEmail, "name@example.com"},
	"hostname":              {isHostname, "www.example.com"},
	"ipv4":                  {isIPv4, "192.0.2.1"},
	"ipv6":                  {isIPv6, "2001:db8::1"},
	"uri":                   {uriFormat(true, false), "https://example.com/page"},
	"uri-reference":         {uriFormat(false, false), "../page"},
	"iri":                   {uriFormat(true, true), "https://example.com/café"},
	"iri-reference":         {uriFormat(false, true), "../café"},
	"uri-template":          {uriTemplatePattern.Matches, "https://example.com/{id}"},
	"uuid":                  {isUUID, "123e4567-e89b-12d3-a456-426614174000"},
	"json-pointer":          {pointerPattern.Matches, "/items/0"},
	"relative-json-pointer": {relativePointerPattern.Matches, "1/name"},
	"regex":                 {isRegexp, "^[a-z]+$"},
	"byte":                  {isBase64, "aGVsbG8="},
}

// Formats lists the string formats that decoders enforce.
func Formats() []string { return slices.Sorted(maps.Keys(formats)) }

// HasFormat reports whether s has one of the [Formats], and gives an example that does.
func HasFormat(s, name string) (ok bool, example string) {
	f, known := formats[name]
	return known && f.valid(s), f.example
}

const (
	durationTime = `T(\d+H(\d+M(\d+S)?)?|\d+M(\d+S)?|\d+S)`
	pointer      = `(/([^~/]|~[01])*)*`
	uriByte      = `(?:[\w.~!$&'()*+,;=-]|%[[:xdigit:]]{2}|[^\x00-\x9f])`
	uriPath      = `(?:` + uriByte + `|[:@/])*`
	uriAuthority = `//(?:(?:` + uriByte + `|:)*@)?(?:\[[^\]]*\]|` + uriByte + `*)(?::\d*)?(?:/` + uriPath + `)?`
	uriEnd       = `(?:\?(?:` + uriByte + `|[:@/?])*)?(?:#(?:` + uriByte + `|[:@/?])*)?$`
	uriRooted    = `/(?:(?:` + uriByte + `|[:@])` + uriPath + `)?`
	templateName = `[\w%]+(\.[\w%]+)*(\*|:[1-9]\d{0,3})?`
)

var (
	durationPattern        = &Pattern{Source: `^P((\d+D|\d+M(\d+D)?|\d+Y(\d+M(\d+D)?)?)(` + durationTime + `)?|` + durationTime + `|\d+W)$`}
	pointerPattern         = &Pattern{Source: `^` + pointer + `$`}
	relativePointerPattern = &Pattern{Source: `^(0|[1-9]\d*)(#|` + pointer + `)$`}
	absoluteURIPattern     = &Pattern{Source: `^[a-zA-Z][a-zA-Z0-9+.-]*:(?:` + uriAuthority + `|` + uriRooted + `|(?:` + uriByte + `|[:@])` + uriPath + `)?` + uriEnd}
	relativeURIPattern     = &Pattern{Source: `^(?:` + uriAuthority + `|` + uriRooted + `|(?:` + uriByte + `|@)+(?:/` + uriPath + `)?)?` + uriEnd}
	uriTemplatePattern     = &Pattern{Source: `^([^{}\x00-\x20\x7f]|\{[+#./;?&]?` + templateName + `(,` + templateName + `)*\})*$`}
	quotedMailboxPattern   = &Pattern{Source: `^"([ !#-\[\]-~]|\\[ -~])*"$`}
	futureHostPattern      = &Pattern{Source: `^[vV][[:xdigit:]]+\.[\w.~!$&'()*+,;=:-]+$`}
)

// The commonest formats are read by hand, since every result that has them is checked.

// twoDigits returns the number at s[i:i+2], or more than any field allows if there is none.
func twoDigits(s string, i int) int {
	if !isDigit(s[i]) || !isDigit(s[i+1]) {
		return 100
	}
	return int(s[i]-'0')*10 + int(s[i+1]-'0')
}

func isDate(s string) bool {
	if len(s) != 10 || s[4] != '-' || s[7] != '-' {
		return false
	}
	century, year, month, day := twoDigits(s, 0), twoDigits(s, 2), twoDigits(s, 5), twoDigits(s, 8)
	return century < 100 && year < 100 && 1 <= month && month <= 12 && 1 <= day &&
		(day <= 28 || day <= time.Date(century*100+year, time.Month(month+1), 0, 0, 0, 0, 0, time.UTC).Day())
}

func isTime(s string) bool {
	if len(s) < 9 || s[2] != ':' || s[5] != ':' {
		return false
	}
	hour, minute, second, zone := twoDigits(s, 0), twoDigits(s, 3), twoDigits(s, 6), s[8:]
	if len(zone) > 1 && zone[0] == '.' && isDigit(zone[1]) {
		for zone = zone[2:]; zone != "" && isDigit(zone[0]); {
			zone = zone[1:]
		}
	}
	offset := 0
	if zone != "Z" && zone != "z" {
		if len(zone) != 6 || (zone[0] != '+' && zone[0] != '-') || zone[3] != ':' || twoDigits(zone, 1) > 23 || twoDigits(zone, 4) > 59 {
			return false
		}
		if offset = twoDigits(zone, 1)*60 + twoDigits(zone, 4); zone[0] == '-' {
			offset = -offset
		}
	}
	const day = 24 * 60
	leap := second == 60 && (hour*60+minute-offset+day)%day == day-1
	return hour < 24 && minute < 60 && (second < 60 || leap)
}

// isUUID tests eight digits at a time.
func isUUID(s string) bool {
	if len(s) != 36 || s[8] != '-' || s[13] != '-' || s[18] != '-' || s[23] != '-' {
		return false
	}
	four := func(i int) uint64 { return uint64(binary.LittleEndian.Uint32([]byte(s[i : i+4]))) }
	return isHex(four(0)|four(4)<<32) && isHex(four(9)|four(14)<<32) && isHex(four(19)|four(24)<<32) && isHex(four(28)|four(32)<<32)
}

func isHex(word uint64) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	// Adding sets the high bit of an ASCII byte that is at least the first bound, and of one that is above the second.
	within := func(w, low, high uint64) uint64 { return (w + ones*(0x80-low)) &^ (w + ones*(0x7f-high)) }
	return (within(word, '0', '9')|within(word|ones*0x20, 'a', 'f'))&^word&highs == highs && word&highs == 0
}

func isDateTime(s string) bool {
	return len(s) > 11 && (s[10] == 'T' || s[10] == 't') && isDate(s[:10]) && isTime(s[11:])
}

// The bytes that may stand in a host's label, and in an unquoted mailbox.
const (
	inLabel = 1 << iota
	inMailbox
)

var byteUses = func() (uses [256]uint8) {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	for use, others := range map[uint8]string{inLabel: "-", inMailbox: "!#$%&'*+/=?^_`{|}~-"} {
		for _, c := range []byte(alphanumeric + others) {
			uses[c] |= use
		}
	}
	return uses
}()

// isDotted reports whether s is words of one use's bytes, joined by dots. A label has at most 63, and no hyphen at either end.
func isDotted(s string, use uint8) bool {
	for start, i := 0, 0; i <= len(s); i++ {
		if i < len(s) && byteUses[s[i]]&use != 0 {
			continue
		}
		if i == start || (i < len(s) && s[i] != '.') || (use == inLabel && (i-start > 63 || s[start] == '-' || s[i-1] == '-')) {
			return false
		}
		start = i + 1
	}
	return true
}

func isHostname(s string) bool { return len(s) <= 253 && isDotted(s, inLabel) }

func isEmail(s string) bool {
	at := strings.LastIndexByte(s, '@')
	if at < 0 || (!isDotted(s[:at], inMailbox) && !quotedMailboxPattern.Matches(s[:at])) {
		return false
	}
	domain := s[at+1:]
	if len(domain) < 2 || domain[0] != '[' || domain[len(domain)-1] != ']' {
		return isHostname(domain)
	}
	address, six := strings.CutPrefix(domain[1:len(domain)-1], "IPv6:")
	return (six && isIPv6(address)) || (!six && isIPv4(address))
}

func isIPv4(s string) bool {
	address, err := netip.ParseAddr(s)
	return err == nil && address.Is4()
}

func isIPv6(s string) bool {
	address, err := netip.ParseAddr(s)
	return err == nil && address.Is6() && address.Zone() == ""
}

// uriFormat follows RFC 3986's grammar, which net/url reads more loosely.
func uriFormat(absolute, international bool) func(string) bool {
	return func(s string) bool {
		if !absoluteURIPattern.Matches(s) && (absolute || !relativeURIPattern.Matches(s)) {
			return false
		}
		if !international && plainEnd([]byte(s), 0) < len(s) {
			return false
		}
		// Brackets stand only around a host.
		open := strings.IndexByte(s, '[')
		if open < 0 {
			return true
		}
		literal := s[open+1 : strings.IndexByte(s, ']')]
		return isIPv6(literal) || futureHostPattern.Matches(literal)
	}
}

func isRegexp(s string) bool {
	_, err := regexp.Compile(s)
	return err == nil
}

func isBase64(s string) bool {
	_, err := base64.StdEncoding.DecodeString(s)
	return err == nil
}
