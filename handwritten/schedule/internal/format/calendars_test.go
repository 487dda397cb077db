package format_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// The first of March 2027 is a Monday.
func datedRequest(constraints, activities, resources string) string {
	return fmt.Sprintf(`{"schedule_name": "dated", "constraints": {"start_date": "2027-03-01"%s}, "activities": [%s], "resources": {%s}}`, constraints, activities, resources)
}

func TestCalendarsOfARequest(t *testing.T) {
	c := connect(t)
	const week, off = `{"id": "a", "duration": 5}`, `BEGIN:VEVENT\nDTSTART;TZID=Eastern Standard Time:20270301T030000\nDURATION:PT4H\nRRULE:FREQ=DAILY;COUNT=2\nEND:VEVENT`
	for _, test := range [][4]string{
		{"", week, "", "a 03-01T09:00 03-05T17:00"},
		{`, "calendar": {"holidays": ["2027-03-01", "2027-03-03/2027-03-04", ["2027-03-08", "2027-03-09"], {"from": "2027-03-11", "to": "2027-03-11"}]}`, week, "", "a 03-02T09:00 03-15T17:00"},
		{`, "calendar": {"working_days": ["Saturday", "sun"], "hours": [["10:00", "14:00"]]}`, week, "", "a 03-06T10:00 03-20T14:00"},
		{`, "calendar": {"day_hours": {"fri": [["09:00", "13:00"]]}, "exceptions": [{"from": "2027-03-06", "hours": [["08:00", "12:00"]]}]}`, week, "", "a 03-01T09:00 03-06T12:00"},
		{`, "time_zone": "Europe/Berlin", "calendar": {"ics": "` + off + `"}`, week, "", "a 03-01T13:00 03-08T17:00"},
		{`, "time_zone": "Europe/Berlin", "calendar": {"ics": "` + strings.ReplaceAll(off, `\n`, `\r`) + `"}`, week, "", "a 03-01T13:00 03-08T17:00"},
		{`, "time_zone": "America/New_York"`, `{"id": "a", "duration": 11}`, "", "a 03-01T09:00 03-15T17:00"},
		{`, "time_unit": "hour"`, `{"id": "a", "duration": 9, "release": "2027-03-05"}`, "", "a 03-05T09:00 03-08T10:00"},
		{"", week + `, {"id": "b", "duration": 2, "elapsed": true, "dependencies": ["a"], "deadline": "2027-03-07"}`, "", "a 03-01T09:00 03-05T17:00; b 03-05T17:00 03-07T17:00"},
		{
			`, "calendar": {"holidays": ["2027-03-02"]}`, `{"id": "a", "duration": 5, "resources": ["ann"]}, {"id": "b", "duration": 1, "resources": ["ann", "bo"], "dependencies": ["a"]}`,
			`"ann": {"calendar": {"working_days": ["tue", "wed", "sat"]}}, "bo": 1`, "a 03-03T09:00 03-13T17:00; b 03-16T09:00 03-16T17:00",
		},
		{"", `{"id": "a", "duration": 2, "any_of": ["ann", "bo"]}`, `"ann": {"calendar": {"holidays": ["2027-03-01/2027-03-05"]}}, "bo": 1`, "a 03-01T09:00 03-02T17:00"},
	} {
		c.wantOutline(c.schedule(datedRequest(test[0], test[1], test[2])), test[3])
	}
	for _, test := range [][4]string{
		{`, "time_zone": "Berlin"`, week, "", "Europe/Berlin"},
		{`, "calendar": {"working_days": []}`, week, "", "no working time"},
		{`, "calendar": {"hours": [["nine", "17:00"]]}`, week, "", `"nine" is not a time of day`},
		{`, "calendar": {"holidays": ["2027-03-09/2027-03-02"]}`, week, "", "holidays[0]"},
		{`, "calendar": {"base": "x"}, "calendars": {"x": {"base": "x"}}`, week, "", "inherits from itself"},
		{"", `{"id": "a", "duration": 30000}`, "", "100 years"},
		{"", `{"id": "a", "duration": 1, "resources": ["ann", "bo"]}`, `"ann": {"calendar": {"working_days": ["sun"]}}, "bo": 1`, "ann"},
	} {
		c.refuses("schedule_activities", json.RawMessage(datedRequest(test[0], test[1], test[2])), test[3])
	}
}

func TestEventsAsCalendarsMeanThem(t *testing.T) {
	c := connect(t)
	event := func(lines ...string) string { return `BEGIN:VEVENT\n` + strings.Join(lines, `\n`) + `\nEND:VEVENT\n` }
	const first, free = "DTSTART;VALUE=DATE:20270301", "TRANSP:TRANSPARENT"
	home, holiday := event(first, free, "SUMMARY:Home", "RRULE:FREQ=WEEKLY;BYDAY=MO,TU"), event(first, free, "SUMMARY:Holiday")
	for _, test := range [][5]string{
		{"Europe/Berlin", event(first, "RRULE:FREQ=DAILY;UNTIL=20270302T230000Z"), "", "a 03-04T09:00 03-10T17:00"},
		{"Europe/Berlin", event(first, "RRULE:FREQ=DAILY;UNTIL=20270303T235959Z"), "", "a 03-04T09:00 03-10T17:00"},
		{"America/New_York", event(first, "RRULE:FREQ=DAILY;UNTIL=20270303T000000Z"), "", "a 03-04T09:00 03-10T17:00"},
		{"Australia/Sydney", `X-WR-TIMEZONE:Australia/Sydney\n` + event("DTSTART:20270228T220000Z", "DURATION:PT8H", "RRULE:FREQ=WEEKLY;BYDAY=SU"), "", "a 03-02T09:00 03-09T17:00"},
		{"UTC", home, "", "a 03-01T09:00 03-05T17:00", `such as "Home", were read as working days`},
		{"UTC", home, `, "ics_free_days": "off"`, "a 03-03T09:00 03-11T17:00"},
		{"UTC", holiday, "", "a 03-02T09:00 03-08T17:00", `such as "Holiday", were read as days off`},
		{"UTC", holiday, `, "ics_free_days": "working"`, "a 03-01T09:00 03-05T17:00"},
	} {
		result := c.schedule(datedRequest(fmt.Sprintf(`, "time_zone": %q, "calendar": {"ics": "%s"%s}`, test[0], test[1], test[2]), `{"id": "a", "duration": 5}`, ""))
		c.wantOutline(result, test[3])
		c.wantWarning(result, test[4])
	}
	c.wantOutline(c.schedule(datedRequest("", `{"id": "a", "duration": 2, "timing": {"pauses": [["2027-03-02", "2027-03-03"]]}}`, "")), "a 03-01T09:00 03-04T17:00")
}

func TestICalendarFilesWithAByteOrderMark(t *testing.T) {
	c := connect(t)
	dayOff := func(day string) arguments {
		return arguments{"ics": "\ufeffBEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nDTSTART;VALUE=DATE:" + day + "\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"}
	}
	c.wantOutline(c.importFile(arguments{"content": "Task,Days\na,3\n", "start_date": monday, "calendar": dayOff("20270302")}), "a 03-01T09:00 03-04T17:00")
	c.wantOutline(c.replan(arguments{"schedule_name": "imported", "now": 0, "constraints": arguments{"calendar": dayOff("20270303")}}), "a 03-01T09:00 03-05T17:00")
}

func TestWorkWeeksAndTheDaysOfADerivedCalendar(t *testing.T) {
	c := connect(t)
	day := func(code, working int) string {
		return field("WeekDay", field("DayType", code)+field("DayWorking", working))
	}
	firstWeek := field("TimePeriod", field("FromDate", "2027-03-01T00:00:00")+field("ToDate", "2027-03-07T23:59:00"))
	// The derived one comes first, and has no Wednesdays. Its base has no Tuesday in the first week, but a Saturday.
	calendars := field("Calendar", field("UID", 2)+field("BaseCalendarUID", 1)+field("WeekDays", day(4, 0))) +
		field("Calendar", field("UID", 1)+field("WorkWeeks", field("WorkWeek", firstWeek+field("WeekDays", day(3, 0)+day(7, 1)))))
	plan := c.importFile(projectXML(field("Calendars", calendars), taskXML(1, 40), taskXML(2, 56, field("CalendarUID", 2))))
	c.wantOutline(plan, "1 03-01T08:00 03-06T17:00; 2 03-01T08:00 03-11T17:00")
}
