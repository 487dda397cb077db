package rest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/fit"
)

// result is the output of every tool that is a request.
type result struct {
	Status   int               `json:"status"`
	Headers  map[string]string `json:"headers,omitempty"`
	Body     json.RawMessage   `json:"body,omitempty"`
	Text     string            `json:"text,omitempty"`
	Warnings []string          `json:"warnings,omitempty"`
}

// maxWarnings is the room of each kind of warning: the request's, the schema's faults, and the cuts.
const maxWarnings = 1000

// deliver offers the response to accept as JSON, and if that is refused, as text.
func (r *response) deliver(accept func(result []byte) error) error {
	base := result{Status: r.status, Headers: r.headers, Warnings: slices.Clip(fit.Messages(r.warnings, maxWarnings))}
	room := runtime.ResultBudget - 3*maxWarnings - len(base.encode())
	if r.whole {
		room = maxResponse * len(`\u0000`)
	}
	if r.isJSON && r.offset < 0 {
		typed, cut := r.asJSON(base, room)
		err := typed.offer(accept)
		if err == nil {
			return nil
		}
		// Cutting may itself have dropped what the schema requires.
		if !cut {
			base.Warnings = append(base.Warnings, "the response is not as the API's description says, so it is given as text: "+fit.Text(err.Error(), maxWarnings))
		}
	}
	return r.asText(base, room).offer(accept)
}

func (r result) encode() []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(r) // the body has been checked
	return bytes.TrimSpace(out.Bytes())
}

// offer moves the headers into the warnings for an output that has no place for them.
func (r result) offer(accept func([]byte) error) error {
	if err := accept(r.encode()); err == nil || len(r.Headers) == 0 {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
		r.Warnings = append(r.Warnings, name+": "+r.Headers[name])
	}
	r.Headers = nil
	return accept(r.encode())
}

func (r *response) asJSON(out result, room int) (_ result, cut bool) {
	if len(r.text) <= room {
		out.Body = json.RawMessage(r.text)
		return out, false
	}
	const prefix = `{"body":`
	object, cuts := fit.JSON(prefix+r.text+"}", room, false)
	out.Body = json.RawMessage(object[len(prefix) : len(object)-1])
	same := 0
	for same < min(len(out.Body), len(r.text)) && out.Body[same] == r.text[same] {
		same++
	}
	described := make([]string, len(cuts))
	for i, cut := range cuts {
		described[i] = cut.String()
	}
	out.Warnings = append(out.Warnings, fmt.Sprintf("the response has %d bytes, and was cut to fit: %s. %s",
		len(r.text), strings.Join(fit.Messages(described, maxWarnings/2), "; "), r.howToGoOn(runeStart(r.text, same))))
	return out, true
}

func (r *response) asText(out result, room int) result {
	from := runeStart(r.text, min(max(r.offset, 0), len(r.text)))
	rest := r.text[from:]
	if out.Text = fit.Text(rest, room); out.Text != rest {
		out.Text = strings.TrimSuffix(out.Text, "…")
		to := from + len(out.Text)
		out.Warnings = append(out.Warnings, fmt.Sprintf("the response has %d bytes, and was cut to fit: text has those from %d to %d. %s", len(r.text), from, to, r.howToGoOn(to)))
	} else if r.offset > 0 && rest == "" {
		out.Warnings = append(out.Warnings, fmt.Sprintf("the response has only %d bytes; leave %s out to start again", len(r.text), r.op.Offset))
	}
	return out
}

var narrowing = regexp.MustCompile(`(?i)limit|page|count|size|cursor|offset|after|max_?(results|items)|fields|select|top$`)

func (r *response) howToGoOn(offset int) string {
	if !r.op.reads() {
		return "The call itself took effect: do not repeat it, but get the rest with a tool that reads."
	}
	var arguments []string
	for _, p := range r.op.Parameters {
		if p.In == "query" && narrowing.MatchString(p.Argument) {
			arguments = append(arguments, p.Argument)
		}
	}
	advice := "Ask for less"
	if len(arguments) > 0 {
		advice += " with " + strings.Join(arguments[:min(len(arguments), 6)], ", ")
	}
	if r.op.Offset != "" {
		return fmt.Sprintf("%s, or repeat the call with %s: %d for the rest as text.", advice, r.op.Offset, offset)
	}
	return advice + " to get the rest."
}
