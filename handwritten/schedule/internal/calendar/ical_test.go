package calendar

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tenon/tenon/handwritten/internal/shareddata"
)

func occurrences(t *testing.T, text string, window Span) []string {
	t.Helper()
	events, _, err := ParseEvents(text, time.UTC)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, series := range events.list {
		starts, err := series.starts(window.To+32*Day, events.project, new(maxOccurrences))
		if err != nil {
			t.Fatal(err)
		}
		for _, start := range starts {
			switch o, as := series.occurrence(start, events.project); {
			case as.cancelled || o.From < window.From || o.From >= window.To:
			case series.start.dateOnly:
				lines = append(lines, o.From.Date()+","+o.To.Date())
			default:
				lines = append(lines, o.From.String()+"Z,"+o.To.String()+"Z")
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func TestOccurrencesOfRealFiles(t *testing.T) {
	want := map[[3]string][]string{}
	for _, line := range strings.Fields(string(shareddata.Read(t, "schedule/ical/occurrences.csv")))[1:] {
		cells := strings.SplitN(line, ",", 4)
		want[[3]string(cells)] = append(want[[3]string(cells)], cells[3])
	}
	want[[3]string{"exchange-display-name-zones.ics", "2020-10-01", "2020-11-03"}] = []string{
		"2020-10-28T02:30:00Z,2020-10-28T04:00:00Z", "2020-10-28T17:30:00Z,2020-10-28T19:00:00Z", "2020-11-02T18:30:00Z,2020-11-02T20:00:00Z",
		"2020-11-02T18:30:00Z,2020-11-02T20:00:00Z", // The first of a series.
	}
	for key, lines := range want {
		got := occurrences(t, string(shareddata.Read(t, "schedule/ical/"+key[0])), Span{at(t, key[1]), at(t, key[2])})
		if slices.Sort(lines); !slices.Equal(got, lines) {
			t.Errorf("%s:\n got %v\nwant %v", key[0], got, lines)
		}
	}
}

func eventText(lines ...string) string {
	return "BEGIN:VEVENT\n" + strings.Join(lines, "\n") + "\nEND:VEVENT\n"
}

const customZone = `BEGIN:VTIMEZONE
TZID:Customized Time Zone
BEGIN:STANDARD
DTSTART:16010101T030000
TZOFFSETFROM:+0200
TZOFFSETTO:+0100
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10
END:STANDARD
BEGIN:DAYLIGHT
DTSTART:16010101T020000
TZOFFSETFROM:+0100
TZOFFSETTO:+0200
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3
END:DAYLIGHT
END:VTIMEZONE
`

func TestSeries(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"a zone that only the file defines": {
			customZone + eventText("DTSTART;TZID=Customized Time Zone:20260323T100000", "DURATION:PT1H", "RRULE:FREQ=WEEKLY;COUNT=2"),
			"2026-03-23T09:00:00Z,2026-03-23T10:00:00Z 2026-03-30T08:00:00Z,2026-03-30T09:00:00Z",
		},
		"moved from one occurrence on": {
			eventText("UID:a", "DTSTART;VALUE=DATE:20260302", "RRULE:FREQ=WEEKLY;COUNT=3") +
				eventText("UID:a", "RECURRENCE-ID;RANGE=THISANDFUTURE;VALUE=DATE:20260309", "DTSTART;VALUE=DATE:20260310"),
			"2026-03-02,2026-03-03 2026-03-10,2026-03-11 2026-03-17,2026-03-18",
		},
		"one occurrence cancelled, one added": {
			eventText("UID:a", "DTSTART;VALUE=DATE:20260302", "RRULE:FREQ=DAILY;UNTIL=20260303", "RDATE;VALUE=DATE:20260320") +
				eventText("UID:a", "RECURRENCE-ID;VALUE=DATE:20260302", "STATUS:CANCELLED"),
			"2026-03-03,2026-03-04 2026-03-20,2026-03-21",
		},
		"revised later in the file": {
			eventText("UID:a", "DTSTART;VALUE=DATE:20260302") + eventText("UID:a", "SEQUENCE:1", "DTSTART;VALUE=DATE:20260303") +
				eventText("UID:b", "DTSTART;VALUE=DATE:20260309") + eventText("UID:b", "DTSTART;VALUE=DATE:20260310"),
			"2026-03-03,2026-03-04 2026-03-09,2026-03-10 2026-03-10,2026-03-11",
		},
		"by the minute, with an end": {
			eventText("DTSTART:20260302T090000Z", "DURATION:PT10M", "RRULE:FREQ=MINUTELY;INTERVAL=90;COUNT=2"),
			"2026-03-02T09:00:00Z,2026-03-02T09:10:00Z 2026-03-02T10:30:00Z,2026-03-02T10:40:00Z",
		},
		"a folded zone with a colon and no quotes, and an empty rule": {
			eventText(`DTSTART;TZID=(UTC+01:00) Amsterdam\, Ber`, " lin:20260701T100000", "DTEND;TZID=tzone://Microsoft/Utc:20260701T090000", "RRULE:"),
			"2026-07-01T08:00:00Z,2026-07-01T09:00:00Z",
		},
		"in lower case": {
			eventText("dtstart;tzid=Europe/Berlin:20260701T100000", "duration:PT1H"), "2026-07-01T08:00:00Z,2026-07-01T09:00:00Z",
		},
		"a day that never comes": {
			eventText("DTSTART;VALUE=DATE:20260302", "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30"), "2026-03-02,2026-03-03",
		},
	} {
		if got := strings.Join(occurrences(t, c.text, Span{at(t, "2026-01-01"), at(t, "2027-01-01")}), " "); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestWhatCountsAsTimeOff(t *testing.T) {
	events, _, err := ParseEvents(eventText("DTSTART;VALUE=DATE:20260302", "TRANSP:TRANSPARENT")+
		eventText("DTSTART:20260303T090000Z", "DTEND:20260303T110000Z")+
		eventText("DTSTART:20260304T090000Z", "DTEND:20260304T120000Z", "TRANSP:TRANSPARENT")+
		eventText("DTSTART:20260305T090000Z", "DTEND:20260305T130000Z", "X-MICROSOFT-CDO-BUSYSTATUS:FREE"), zone(t, "Europe/Berlin"))
	if err != nil {
		t.Fatal(err)
	}
	events.ReadFreeDays(nil)
	d, monday := Standard(), at(t, "2026-03-02")
	d.TimeOff = []*Events{events}
	if got := New(d, monday).Work(monday, monday+7*Day); got != 30*Hour {
		t.Errorf("the week has %d hours, want 30", got/Hour)
	}
}

func TestRecurrenceIsBounded(t *testing.T) {
	for text, want := range map[string]string{
		"https://example.com/holidays.ics":                                          "not iCalendar text",
		eventText("DTSTART:20260302T090000", "RRULE:FREQ=SECONDLY"):                 "too often",
		eventText("DTSTART:20260302T090000", "RRULE:FREQ=DAILY;BYDAY=XX"):           "RRULE",
		eventText("DTSTART:20260302T090000", "RRULE:FREQ=SECONDLY;COUNT=999999999"): "recur more than",
		eventText("DTSTART:18000302T090000", "RRULE:FREQ=HOURLY"):                   "recur more than",
		"BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20260302T090000\nSUMMARY:":          "cut short",
	} {
		events, _, err := ParseEvents(text, nil)
		if err == nil {
			origin := at(t, "2026-03-02")
			err = New(Definition{TimeOff: []*Events{events}}, origin).Check(origin)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzEvents(f *testing.F) {
	f.Add(customZone + eventText("UID:a", "DTSTART;TZID=Customized Time Zone:20260323T100000", "DURATION:PT1H",
		"RRULE:FREQ=MONTHLY;BYDAY=MO,2TU;BYSETPOS=-1;UNTIL=20270101T000000Z", "EXDATE:20260330T080000Z", "RDATE:20260401T080000Z/PT2H"))
	f.Add(eventText(`DTSTART;TZID="(UTC-05:00) Eastern Time (US & Canada)":20260302T090000`, "RRULE:FREQ=YEARLY;BYWEEKNO=53;BYDAY=-1SU"))
	origin := at(f, "2026-03-02")
	f.Fuzz(func(t *testing.T, text string) {
		events, _, err := ParseEvents(text, time.UTC)
		if err != nil {
			return
		}
		d := Standard()
		d.TimeOff = []*Events{events}
		if c := New(d, origin); c.Check(origin) == nil && c.Work(origin, origin+7*Day) > 40*Hour {
			t.Error("time off added work")
		}
	})
}
