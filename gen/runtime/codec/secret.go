package codec

import (
	"bytes"
	"slices"
)

// maxSecrets is how many different values [Options.Secrets] is given.
const maxSecrets = 1000

// mask stands in a log for a secret.
const mask = "[secret]"

// extent is where a value is in the document.
type extent struct{ start, end int }

// Secret says that the next value is never to be shown.
func (d *Decoder) Secret() {
	d.next()
	scan := Decoder{buf: d.buf, pos: d.pos}
	if scan.Skip(); d.spend(3 * sizeOf[extent]()) {
		d.secrets = append(d.secrets, extent{d.pos, scan.pos})
	}
}

// touchesSecret reports whether any of the text from start to end is secret.
func (d *Decoder) touchesSecret(start, end int) bool {
	return slices.ContainsFunc(d.secrets, func(secret extent) bool { return secret.start < end && start < secret.end })
}

// hides reports whether the value at offset must not be quoted. A string that
// was meant as an object or a list may hold a secret that could not be found.
func (d *Decoder) hides(offset int) bool {
	if d.opts.Secrets != nil && d.buf[offset] == '"' && bytes.ContainsAny(d.buf[offset:endOfString(d.buf, offset)], "{[") {
		return true
	}
	return d.touchesSecret(offset, offset+1)
}

// secretValues lists the strings and numbers that were secret.
func (d *Decoder) secretValues() (values []string) {
	seen := map[string]bool{"": true}
	var walk func(scan *Decoder)
	walk = func(scan *Decoder) {
		value := ""
		switch kindOf[scan.next()] {
		case String:
			value = string(scan.text())
		case Number:
			value = string(scan.number())
		case Array:
			for items := scan.Array(0, -1); items.Next(); {
				walk(scan)
			}
		case Object:
			for members := scan.Object(nil); members.Next(); {
				walk(scan)
			}
		default:
			scan.Skip()
		}
		if !seen[value] && len(values) < maxSecrets {
			seen[value], values = true, append(values, value)
		}
	}
	for _, secret := range d.secrets {
		walk(&Decoder{buf: d.buf, pos: secret.start})
	}
	return values
}

// Secret reports whether a member that is secret is to be written. A result has no
// writeOnly one, and [Masked] writes the member itself.
func (e *Encoder) Secret(name string, writeOnly bool) bool {
	if e.masking {
		e.Key(name)
		e.String(mask)
		return false
	}
	return !e.result || !writeOnly
}

// Masked returns v as JSON for a log, with no secret in it.
func Masked[T any](v *T, encode func(*Encoder, *T)) string {
	e := Encoder{masking: true}
	encode(&e, v)
	return string(e.buf)
}
