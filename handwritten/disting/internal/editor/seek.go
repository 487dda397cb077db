package editor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tenon/tenon/handwritten/disting/internal/client"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

const (
	// textDelay is how long the maker's editor gives a value's text to follow the value.
	textDelay = 10 * time.Millisecond
	// maxProbes bounds the values that one search tries.
	maxProbes = 512
	// tolerance is how far, as a share of what was asked for, the nearest step of a scale may be.
	tolerance = 0.05
)

// seeker finds the value that has some text. A module gives the text of the
// current value only, so each guess is written, with the slot bypassed.
type seeker struct {
	*Editor
	slot      *slot
	parameter *Parameter
	// texts are those seen so far, by raw value.
	texts map[int]string
	// bypass is set once the search has switched it on, or may have.
	bypass  *Parameter
	started bool
}

// seek gives w's parameter the value whose text is w.sought, or leaves the slot as it was.
func (e *Editor) seek(ctx context.Context, s *slot, w *Write) (err error) {
	values, err := ask[sysex.Values](ctx, e, sysex.AskValues, s.index, 0)
	if err != nil {
		return err
	}
	if w.Reading, err = e.value(ctx, s, w.Parameter); err == nil {
		err = e.word(ctx, s, &w.Reading)
	}
	if err != nil {
		return err
	}
	old := w.Raw
	k := &seeker{Editor: e, slot: s, parameter: w.Parameter, texts: map[int]string{old: w.Text}}
	raw, err := k.find(ctx, w.sought, old)
	if err != nil {
		raw = old
	}
	if k.started {
		if failure := k.finish(context.WithoutCancel(ctx), raw, rawValues(values), err); failure != nil {
			w.Status, w.Before, w.wanted = Unconfirmed, Setting{Raw: old}, Setting{Raw: raw}
			return fmt.Errorf("the search for %q stopped, so %s may be at another value than its %s, and the slot may be left bypassed: %w", w.sought, w.Name, w.Reading, failure)
		}
	}
	if err != nil {
		return err
	}
	w.Status, w.Before, w.Raw, w.Text = Applied, Setting{Raw: old}, raw, k.texts[raw]
	return nil
}

func (k *seeker) finish(ctx context.Context, raw int, before []int, cause error) error {
	if linkFailed(cause) {
		return cause
	}
	err := k.put(ctx, k.slot, k.parameter, raw)
	// A new script starts from its own values.
	if err == nil && k.parameter.kind == chooser && (!k.slot.scripted() || raw == before[k.parameter.Number]) {
		err = k.restoreFollowers(ctx, k.slot, k.parameter.Number, before)
	}
	if k.bypass != nil && !linkFailed(err) {
		err = errors.Join(err, k.put(ctx, k.slot, k.bypass, 0))
	}
	return err
}

func (k *seeker) start(ctx context.Context) error {
	bypass, _, err := k.describe(ctx, k.slot, 0)
	if err != nil {
		return err
	}
	if !strings.EqualFold(bypass.Name, "Bypass") {
		return refuse("%s has no Bypass, so finding a value of %s by its text would be heard; give a number from %d to %d", k.slot, k.parameter.Name, k.parameter.Min, k.parameter.Max)
	}
	now, err := k.value(ctx, k.slot, bypass)
	if k.started = err == nil; k.started && now.Raw == 0 {
		k.bypass = bypass
		err = k.put(ctx, k.slot, bypass, 1)
	}
	return err
}

func (k *seeker) text(ctx context.Context, raw int) (string, error) {
	if text, known := k.texts[raw]; known {
		return text, nil
	} else if len(k.texts) >= maxProbes {
		return "", refuse("No match was found for %s within the limit of %d tries; give a number from %d to %d", k.parameter.Name, maxProbes, k.parameter.Min, k.parameter.Max)
	}
	if !k.started {
		if err := k.start(ctx); err != nil {
			return "", err
		}
	}
	err := k.put(ctx, k.slot, k.parameter, raw)
	if err == nil && !k.call.Instant {
		err = client.Pause(ctx, textDelay)
	}
	if err != nil {
		return "", err
	}
	text, err := ask[sysex.Text](ctx, k.Editor, sysex.AskText, k.slot.index, k.parameter.Number)
	k.texts[raw] = string(text)
	return string(text), k.explain(ctx, k.slot.index, err)
}

// cutNumber splits "text #12", in which a patch gives the number behind a text or a name.
func cutNumber(s string) (text string, number int, found bool) {
	at := strings.LastIndexByte(s, '#')
	number, err := strconv.Atoi(s[at+1:])
	if at < 0 || err != nil || at > 0 && s[at-1] != ' ' {
		return s, 0, false
	}
	return strings.TrimSpace(s[:at]), number, true
}

func (k *seeker) find(ctx context.Context, sought string, current int) (int, error) {
	p := k.parameter
	if k.texts[current] == "" && p.kind != chooser {
		return 0, refuse("The module gives no text for %s, so it needs a number from %d to %d", p.Name, p.Min, p.Max)
	}
	if text, raw, hinted := cutNumber(sought); hinted && p.kind != chooser {
		if sought = text; raw >= p.Min && raw <= p.Max {
			if shown, err := k.text(ctx, raw); err != nil || shown == text {
				return raw, err
			}
		}
	}
	if sameText(k.texts[current], sought) {
		return current, nil
	}
	if wanted, ok := parseQuantity(sought); ok && p.kind == ownText {
		if raw, err := k.onScale(ctx, sought, wanted, current); !errors.Is(err, errNoScale) {
			return raw, err
		}
	}
	return k.inList(ctx, sought)
}

// sameText lets a file be named without its extension.
func sameText(shown, sought string) bool {
	extension := path.Ext(shown)
	return squash(shown) == squash(sought) || !strings.ContainsAny(extension, "0123456789") && squash(strings.TrimSuffix(shown, extension)) == squash(sought)
}

var errNoScale = errors.New("the texts are not a scale")

// point is a value on a scale.
type point struct {
	raw int
	quantity
}

// end returns the outermost value that is a number: a scale may begin with "Off", or end with "inf".
func (k *seeker) end(ctx context.Context, raw, inward int) (point, error) {
	for _, raw := range []int{raw, min(max(raw+inward, k.parameter.Min), k.parameter.Max)} {
		text, err := k.text(ctx, raw)
		if q, ok := parseQuantity(text); ok || err != nil {
			return point{raw, q}, err
		}
	}
	return point{}, errNoScale
}

// onScale interpolates, on a linear or a logarithmic scale as the last guess suggests, and bisects when that is slow.
func (k *seeker) onScale(ctx context.Context, sought string, wanted quantity, current int) (int, error) {
	low, err := k.end(ctx, k.parameter.Min, 1)
	if err != nil {
		return 0, err
	}
	high, err := k.end(ctx, k.parameter.Max, -1)
	if err != nil {
		return 0, err
	} else if low.unit != high.unit {
		return 0, errNoScale
	} else if low.value > high.value {
		low, high = high, low
	}
	if wanted.unit != low.unit || wanted.value < low.value-low.step/2 || wanted.value > high.value+high.step/2 {
		return 0, refuse("Value %s is out of range for parameter %s. Valid range: %s to %s", sought, k.parameter.Name, k.texts[low.raw], k.texts[high.raw])
	}
	miss := func(p point) float64 { return math.Abs(p.value - wanted.value) }
	width := func() int { return max(high.raw-low.raw, low.raw-high.raw) }
	guess := func(value float64, logarithmic bool) float64 {
		share := (value - low.value) / (high.value - low.value)
		if logarithmic && low.value > 0 {
			share = math.Log(value/low.value) / math.Log(high.value/low.value)
		}
		return float64(low.raw) + share*float64(high.raw-low.raw)
	}
	fine, logarithmic, slow := width() > math.MaxInt8, true, 0
	for raw := current; width() > 1 && miss(low) >= low.step/2 && miss(high) >= high.step/2; {
		if first, last := min(low.raw, high.raw), max(low.raw, high.raw); raw > first && raw < last {
			text, err := k.text(ctx, raw)
			q, ok := parseQuantity(text)
			if err != nil {
				return 0, err
			} else if !ok || q.unit != wanted.unit || q.value < low.value || q.value > high.value {
				return 0, errNoScale
			}
			logarithmic = math.Abs(guess(q.value, true)-float64(raw)) < math.Abs(guess(q.value, false)-float64(raw))
			if q.value < wanted.value {
				low = point{raw, q}
			} else {
				high = point{raw, q}
			}
			if slow++; 2*width() <= last-first+1 {
				slow = 0
			}
		}
		first, last := min(low.raw, high.raw), max(low.raw, high.raw)
		if raw = (first + last) / 2; slow < 2 {
			raw = min(max(int(math.Round(guess(wanted.value, logarithmic))), first+1), last-1)
		}
	}
	best := low
	if miss(high) < miss(low) {
		best = high
	}
	if miss(best) >= best.step/2 {
		if !fine && miss(best) > tolerance*math.Abs(wanted.value) {
			return 0, refuse("%s has no value %s; the nearest are %s and %s", k.parameter.Name, sought, k.texts[low.raw], k.texts[high.raw])
		}
		k.Warn("%s has no step at %s, so it was set to the nearest, %s.", k.parameter.Name, sought, k.texts[best.raw])
	}
	return best.raw, nil
}

// inList bisects, since files are usually in the order of their names, and only then tries the rest.
func (k *seeker) inList(ctx context.Context, sought string) (int, error) {
	p := k.parameter
	for low, high := p.Min, p.Max; low <= high && p.kind == chooser; {
		middle := low + (high-low)/2
		switch text, err := k.text(ctx, middle); {
		case err != nil || sameText(text, sought):
			return middle, err
		case strings.ToLower(text) < strings.ToLower(sought):
			low = middle + 1
		default:
			high = middle - 1
		}
	}
	last := p.Max
	if p.kind != chooser && p.Max-p.Min >= maxProbes {
		last = p.Min // Only an end of a long scale can have a name.
		if text, err := k.text(ctx, p.Max); err != nil || sameText(text, sought) {
			return p.Max, err
		}
	}
	for raw := p.Min; raw <= last; raw++ {
		if text, err := k.text(ctx, raw); err != nil || sameText(text, sought) {
			return raw, err
		}
	}
	var texts []string
	var partial []int
	for _, raw := range slices.Sorted(maps.Keys(k.texts)) {
		if texts = append(texts, k.texts[raw]); p.kind == chooser && strings.Contains(squash(k.texts[raw]), squash(sought)) {
			partial = append(partial, raw)
		}
	}
	if raw, err := strconv.Atoi(sought); err == nil && raw >= p.Min && raw <= p.Max {
		k.Warn("%s has no choice called %q, so it was taken as an index, which is %q.", p.Name, sought, k.texts[raw])
		return raw, nil
	} else if len(partial) == 1 {
		return partial[0], nil
	} else if last != p.Max {
		return 0, refuse("%s has no value %q. Valid range: %s to %s", p.Name, sought, k.texts[p.Min], k.texts[p.Max])
	}
	return 0, refuse("%s has no value %q. Valid values: %s", p.Name, sought, List(texts))
}

// restoreFollowers puts back the values that moving a chooser dragged along, as far as they are in range:
// a sample follows its folder, and a script's parameters follow the script.
func (e *Editor) restoreFollowers(ctx context.Context, s *slot, leader int, before []int) error {
	now, err := ask[sysex.Values](ctx, e, sysex.AskValues, s.index, 0)
	if err == nil {
		err = e.recount(ctx, s, s.Identity)
	}
	for number := leader + 1; number < min(len(before), len(now), len(s.parameters)) && err == nil; number++ {
		if now[number].Raw == before[number] {
			continue
		}
		var p *Parameter
		if p, _, err = e.describe(ctx, s, number); err == nil && p.follows(s) && before[number] >= p.Min && before[number] <= p.Max {
			err = e.put(ctx, s, p, before[number])
		}
	}
	return err
}
