package calendar

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func at(t testing.TB, text string) Time {
	t.Helper()
	parsed, _, err := ParseTime(text, nil)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func zone(t testing.TB, name string) *time.Location {
	t.Helper()
	loaded, err := LoadZone(name)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func TestWorkPausesOverWeekendsAndHolidays(t *testing.T) {
	monday := at(t, "2026-03-02")
	d := Standard()
	d.Exceptions = []Exception{{First: at(t, "2026-03-10"), Last: at(t, "2026-03-11")}}
	c := New(d, monday)
	for work, want := range map[int64]string{
		40 * Hour: "2026-03-06T17:00:00", 41 * Hour: "2026-03-09T10:00:00", 56 * Hour: "2026-03-12T17:00:00",
		-Hour: "2026-02-27T16:00:00", (40*52*30 - 16) * Hour: "2056-01-21T17:00:00",
	} {
		if got := c.Add(monday, work).String(); got != want {
			t.Errorf("%d hours end at %s, want %s", work/Hour, got, want)
		}
	}
	if got := c.StartAt(40 * Hour).String(); got != "2026-03-09T09:00:00" {
		t.Errorf("the second week starts at %s", got)
	}
}

func TestNightShiftBelongsToTheDayItStarts(t *testing.T) {
	shift, err := ParseShift("22:00", "06:00")
	if err != nil {
		t.Fatal(err)
	}
	var d Definition
	d.Week[time.Friday] = []Shift{shift}
	origin := at(t, "2026-03-02")
	if got := New(d, origin).Add(origin, 8*Hour).String(); got != "2026-03-07T06:00:00" {
		t.Errorf("the shift ends at %s", got)
	}
}

// The oracle walks the hours one by one.
func TestIndexAgreesWithCounting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	origin := at(t, "2026-01-01T11:00")
	for range 20 {
		var d Definition
		for day := range d.Week {
			for range random.IntN(3) + day/6 {
				from := Time(random.IntN(24)) * Hour
				d.Week[day] = append(d.Week[day], Shift{from, from + Time(1+random.IntN(9))*Hour})
			}
		}
		c := New(d, origin)
		var index int64
		for now := origin; now < origin+700*Day; now += Hour {
			if got := c.Index(now); got != index {
				t.Fatalf("%v: index %d at %s, want %d", d.Week, got, now, index)
			}
			if works(d.Week, now) {
				if c.StartAt(index) != now || c.FinishAt(index+Hour) != now+Hour {
					t.Fatalf("%v: the hour from %s is not found again", d.Week, now)
				}
				index += Hour
			}
		}
	}
}

func works(week Week, t Time) bool {
	for _, midnight := range []Time{t.Midnight(), t.Midnight() - Day} {
		for _, shift := range week[midnight.Clock().Weekday()] {
			if midnight+shift.From <= t && t < midnight+shift.To {
				return true
			}
		}
	}
	return false
}

func TestCalendarsThatNeverMeetEndAtTheHorizon(t *testing.T) {
	origin := at(t, "2026-03-02")
	var weekend Definition
	weekend.Week[time.Sunday] = []Shift{{0, Day}}
	c := Intersect(New(Standard(), origin), New(weekend, origin))
	if err := c.Check(c.Add(origin, Hour)); err == nil || !strings.Contains(err.Error(), "100 years") {
		t.Errorf("got %v", err)
	}
}

func TestCalendarsShareABudget(t *testing.T) {
	origin, d := at(t, "2026-03-02"), Standard()
	d.Budget = &Budget{}
	d.Budget.spent.Store(maxPeriods - 20_000)
	if err := New(d, origin).Check(origin + 90*year); err == nil || !strings.Contains(err.Error(), "fewer different ones") {
		t.Errorf("got %v", err)
	}
}

func TestElapsedHoursFollowDaylightSaving(t *testing.T) {
	berlin := zone(t, "Europe/Berlin")
	for from, want := range map[string]string{
		"2026-03-28T12:00": "2026-03-29T13:00:00+02:00",
		"2026-10-24T12:00": "2026-10-25T11:00:00+01:00",
	} {
		start := at(t, from)
		c := Continuous(start, berlin)
		if got := c.Add(start, 24*Hour).Format(berlin); got != want {
			t.Errorf("24 hours from %s end at %s, want %s", from, got, want)
		}
		for step := int64(0); step < 24*Hour; step += 10 * Minute {
			if now := start + Time(step); c.Index(now+10*Minute) < c.Index(now) || c.StartAt(step+10*Minute) < c.StartAt(step) {
				t.Fatalf("time runs backwards %d s after %s", step, from)
			}
		}
	}
}

func TestParseTime(t *testing.T) {
	berlin := zone(t, "W. Europe Standard Time")
	for text, want := range map[string]string{
		"2026-03-02": "2026-03-02T00:00:00", "2026-03-02 09:30": "2026-03-02T09:30:00",
		"2026-07-01T07:00:00Z": "2026-07-01T09:00:00", "2026-07-01T07:00:00.000-01:00": "2026-07-01T10:00:00",
	} {
		if got, _, err := ParseTime(text, berlin); err != nil || got.String() != want {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"", "2026-02-30", "03/02/2026", "0001-01-01"} {
		if _, _, err := ParseTime(text, nil); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
	for _, name := range []string{"Local", "Mars/Olympus", "", "../../etc/passwd"} {
		if _, err := LoadZone(name); err == nil {
			t.Errorf("zone %q was accepted", name)
		}
	}
}
