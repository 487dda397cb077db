// Package redact keeps secrets out of what a server writes. Start at [New].
package redact

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Mask stands in a secret's place, as it does in [url.URL.Redacted].
const Mask = "xxxxx"

// A shorter secret would match by chance. In a message it is masked only as a whole word; in users' data, not at all.
const (
	shortestInText   = 4
	shortestInResult = 6
)

// Redactor masks some secrets, and the password of any URL. The nil one knows no secrets.
type Redactor struct {
	// inText and inResults are longest first, so that no secret leaves a part of another showing.
	inText    []string
	inResults []replacement
}

type replacement struct{ old, new []byte }

// A password may stand before the host, unescaped, or as a parameter of a query or a connection string.
var passwords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(://[^\s:/?#"]*:)([^\s/"]+|[^\s"\d][^\s"@]*)(@)|(?i:(password=)('[^']*'|[^\s&"'` + "`" + `]+))`)
})

// New returns a redactor of those secrets. Of one that holds a password, as a database's URL may, only that is masked.
func New(secrets ...string) *Redactor { return (*Redactor)(nil).With(secrets...) }

// With returns a redactor that knows more secrets than r.
func (r *Redactor) With(secrets ...string) *Redactor {
	if len(secrets) == 0 {
		return r
	}
	more := new(Redactor)
	if r != nil {
		more.inText, more.inResults = slices.Clone(r.inText), slices.Clone(r.inResults)
	}
	for _, secret := range secrets {
		more.add(secret)
	}
	slices.SortFunc(more.inText, func(a, b string) int { return len(b) - len(a) })
	slices.SortFunc(more.inResults, func(a, b replacement) int { return len(b.old) - len(a.old) })
	return more
}

func (r *Redactor) add(secret string) {
	if !HasPassword(secret) {
		r.addToText(secret)
		if len(secret) >= shortestInResult {
			r.addToResults(secret, Mask)
		}
		return
	}
	for _, match := range passwords().FindAllStringSubmatch(secret, -1) {
		password := match[2] + strings.Trim(match[5], "'")
		r.addToText(password)
		if decoded, err := url.PathUnescape(password); err == nil {
			r.addToText(decoded)
		}
		// Such a password is often a plain word, which users' data may hold too.
		r.addToResults(match[0], maskPasswords(match[0]))
	}
}

func (r *Redactor) addToText(secret string) {
	if secret == "" {
		return
	}
	quoted := strconv.Quote(secret)
	for _, form := range []string{secret, quoted[1 : len(quoted)-1], url.QueryEscape(secret), string(escape(secret, false)), string(escape(secret, true))} {
		if !slices.Contains(r.inText, form) {
			r.inText = append(r.inText, form)
		}
	}
}

// addToResults adds the forms that a JSON string may give a secret.
func (r *Redactor) addToResults(secret, masked string) {
	for _, escapeHTML := range []bool{false, true} {
		old := escape(secret, escapeHTML)
		if !slices.ContainsFunc(r.inResults, func(known replacement) bool { return bytes.Equal(known.old, old) }) {
			r.inResults = append(r.inResults, replacement{old, escape(masked, false)})
		}
	}
}

func escape(text string, escapeHTML bool) []byte {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(escapeHTML)
	_ = encoder.Encode(text) // a string always encodes
	return quoted.Bytes()[1 : quoted.Len()-len("\"\n")]
}

// HasPassword reports whether text holds a URL or a connection string with a password.
func HasPassword(text string) bool { return maskPasswords(text) != text }

func maskPasswords(text string) string {
	if !strings.Contains(text, "@") && !strings.Contains(text, "d=") && !strings.Contains(text, "D=") {
		return text
	}
	return passwords().ReplaceAllStringFunc(text, func(match string) string {
		if strings.HasSuffix(match, ":PASSWORD@") { // advice on how to write one
			return match
		}
		return passwords().ReplaceAllString(match, "${1}${4}"+Mask+"${3}")
	})
}

// String masks the secrets in a message, and the password of any URL.
func (r *Redactor) String(text string) string {
	if r != nil {
		for _, secret := range r.inText {
			if len(secret) < shortestInText {
				text = maskWord(text, secret)
			} else {
				text = strings.ReplaceAll(text, secret, Mask)
			}
		}
	}
	return maskPasswords(text)
}

// maskWord masks a word where no letter or digit adjoins it.
func maskWord(text, word string) string {
	inWord := func(c rune, _ int) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }
	var masked strings.Builder
	copied := 0
	for from := 0; ; {
		found := strings.Index(text[from:], word)
		if found < 0 {
			return masked.String() + text[copied:]
		}
		start, end := from+found, from+found+len(word)
		if from = start + 1; !inWord(utf8.DecodeLastRuneInString(text[:start])) && !inWord(utf8.DecodeRuneInString(text[end:])) {
			masked.WriteString(text[copied:start] + Mask)
			copied, from = end, end
		}
	}
}

// Result masks the secrets in a result's JSON or text. A result holds users' data, so all else stays as it is.
func (r *Redactor) Result(data []byte) []byte {
	if r == nil {
		return data
	}
	for _, secret := range r.inResults {
		if bytes.Contains(data, secret.old) {
			data = bytes.ReplaceAll(data, secret.old, secret.new)
		}
	}
	return data
}

// ResultText is [Redactor.Result] for a string.
func (r *Redactor) ResultText(text string) string {
	if r == nil || len(r.inResults) == 0 {
		return text
	}
	return string(r.Result([]byte(text)))
}

// Error returns an error that wraps err, and has no secret in its message.
func (r *Redactor) Error(err error) error {
	if err == nil {
		return nil
	}
	message := err.Error()
	if masked := r.String(message); masked != message {
		return &maskedError{masked, err}
	}
	return err
}

type maskedError struct {
	message string
	cause   error
}

func (m *maskedError) Error() string { return m.message }
func (m *maskedError) Unwrap() error { return m.cause }

// Logger returns a logger that masks each record's message and attributes.
func (r *Redactor) Logger(logger *slog.Logger) *slog.Logger {
	return slog.New(handler{logger.Handler(), r})
}

type handler struct {
	slog.Handler
	redactor *Redactor
}

func (h handler) Handle(ctx context.Context, record slog.Record) error {
	masked := slog.NewRecord(record.Time, record.Level, h.redactor.String(record.Message), record.PC)
	for attr := range record.Attrs {
		masked.AddAttrs(h.mask(attr))
	}
	return h.Handler.Handle(ctx, masked)
}

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return handler{h.Handler.WithAttrs(h.maskAll(attrs)), h.redactor}
}

func (h handler) WithGroup(name string) slog.Handler {
	return handler{h.Handler.WithGroup(name), h.redactor}
}

func (h handler) maskAll(attrs []slog.Attr) []slog.Attr {
	masked := make([]slog.Attr, len(attrs))
	for i, attr := range attrs {
		masked[i] = h.mask(attr)
	}
	return masked
}

func (h handler) mask(attr slog.Attr) slog.Attr {
	switch attr.Value = attr.Value.Resolve(); attr.Value.Kind() {
	case slog.KindGroup:
		attr.Value = slog.GroupValue(h.maskAll(attr.Value.Group())...)
	case slog.KindString:
		attr.Value = slog.StringValue(h.redactor.String(attr.Value.String()))
	case slog.KindInt64, slog.KindUint64, slog.KindFloat64:
		if h.redactor != nil && slices.Contains(h.redactor.inText, attr.Value.String()) {
			attr.Value = slog.StringValue(Mask)
		}
	case slog.KindAny:
		// A text log prints the value, and a JSON log follows its pointers, unless it is an error.
		texts := []string{printed(attr.Value.Any())}
		if _, isError := attr.Value.Any().(error); !isError {
			encoded, _ := json.Marshal(attr.Value.Any())
			texts = append(texts, string(encoded))
		}
		for _, text := range texts {
			if masked := h.redactor.String(text); masked != text {
				attr.Value = slog.StringValue(masked)
				break
			}
		}
	}
	return attr
}

func printed(value any) string {
	if data, ok := value.([]byte); ok {
		return string(data)
	}
	return fmt.Sprintf("%+v", value)
}
