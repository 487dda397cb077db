package codec

import (
	"encoding/base64"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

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
	"uuid":                  {uuidPattern.Matches, "123e4567-e89b-12d3-a456-426614174000"},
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
	// uriSyntax captures the scheme, the host, and the path if there is no host.
	uriSyntax = `^(?:([a-zA-Z][a-zA-Z0-9+.-]*):)?(?://(?:(?:` + uriByte + `|:)*@)?(\[[^\]]*\]|` + uriByte + `*)(?::\d*)?(?:/` + uriPath + `)?|(/?(?:(?:` + uriByte + `|[:@])` + uriPath + `)?))` +
		`(?:\?(?:` + uriByte + `|[:@/?])*)?(?:#(?:` + uriByte + `|[:@/?])*)?$`
	templateName = `[\w%]+(\.[\w%]+)*(\*|:[1-9]\d{0,3})?`
)

var (
	durationPattern        = &Pattern{Source: `^P((\d+D|\d+M(\d+D)?|\d+Y(\d+M(\d+D)?)?)(` + durationTime + `)?|` + durationTime + `|\d+W)$`}
	timePattern            = &Pattern{Source: `^\d\d:\d\d:\d\d(\.\d+)?([Zz]|[+-]([01]\d|2[0-3]):[0-5]\d)$`}
	uuidPattern            = &Pattern{Source: `^[[:xdigit:]]{8}-[[:xdigit:]]{4}-[[:xdigit:]]{4}-[[:xdigit:]]{4}-[[:xdigit:]]{12}$`}
	pointerPattern         = &Pattern{Source: `^` + pointer + `$`}
	relativePointerPattern = &Pattern{Source: `^(0|[1-9]\d*)(#|` + pointer + `)$`}
	uriTemplatePattern     = &Pattern{Source: `^([^{}\x00-\x20\x7f]|\{[+#./;?&]?` + templateName + `(,` + templateName + `)*\})*$`}
	labelPattern           = &Pattern{Source: `^[[:alnum:]]([[:alnum:]-]{0,61}[[:alnum:]])?$`}
	mailboxPattern         = &Pattern{Source: "^([\\w!#$%&'*+/=?^`{|}~-]+(\\.[\\w!#$%&'*+/=?^`{|}~-]+)*|\"([ !#-\\[\\]-~]|\\\\[ -~])*\")$"}
	futureHostPattern      = &Pattern{Source: `^[vV][[:xdigit:]]+\.[\w.~!$&'()*+,;=:-]+$`}
)

func isDate(s string) bool {
	_, err := time.Parse(time.DateOnly, s)
	return err == nil
}

func isTime(s string) bool {
	if !timePattern.Matches(s) {
		return false
	}
	leap := s[6:8] == "60"
	if leap {
		s = s[:6] + "59" + s[8:]
	}
	t, err := time.Parse("15:04:05Z07:00", strings.ToUpper(s))
	return err == nil && (!leap || (t.UTC().Hour() == 23 && t.UTC().Minute() == 59))
}

func isDateTime(s string) bool {
	return len(s) > 11 && (s[10] == 'T' || s[10] == 't') && isDate(s[:10]) && isTime(s[11:])
}

func isHostname(s string) bool {
	return len(s) <= 253 && !slices.ContainsFunc(strings.Split(s, "."), func(label string) bool { return !labelPattern.Matches(label) })
}

func isEmail(s string) bool {
	at := strings.LastIndexByte(s, '@')
	if at < 0 || !mailboxPattern.Matches(s[:at]) {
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

var uriParts = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(uriSyntax) })

// uriFormat follows RFC 3986's grammar, which net/url reads more loosely.
func uriFormat(absolute, international bool) func(string) bool {
	return func(s string) bool {
		parts := uriParts().FindStringSubmatch(s)
		if parts == nil || (!international && utf8.RuneCountInString(s) != len(s)) {
			return false
		}
		scheme, host, path := parts[1], parts[2], parts[3]
		if first, _, _ := strings.Cut(path, "/"); scheme == "" && (absolute || strings.Contains(first, ":")) {
			return false
		}
		literal := strings.Trim(host, "[]")
		return !strings.HasPrefix(host, "[") || isIPv6(literal) || futureHostPattern.Matches(literal)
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
