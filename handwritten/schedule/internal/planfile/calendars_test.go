package planfile_test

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
