package schedule_test

import (
	"maps"
	"testing"

	"github.com/tenon/tenon/gen/runtime/runtimetest"
	gen "github.com/tenon/tenon/generated/schedule"
)

func TestAHolidayAnswersForItsOwnDay(t *testing.T) {
	session := runtimetest.Start(t, scheduleServer())
	for name, c := range map[string]struct {
		progress []object
		holiday  string
		want     map[gen.CauseKind]float64
	}{
		"in work that has not started": {[]object{}, "2027-03-09", map[gen.CauseKind]float64{gen.CauseKindReport: 5, gen.CauseKindLeave: 1}},
		"in work that started late": {
			[]object{{"id": "a", "actual_start": "2027-03-03"}}, "2027-03-09", map[gen.CauseKind]float64{gen.CauseKindReport: 2, gen.CauseKindLeave: 1},
		},
		"in a lag after work that ended early": {[]object{{"id": "a", "actual_end": "2027-03-04"}}, "2027-03-15", map[gen.CauseKind]float64{gen.CauseKindLeave: 1}},
	} {
		send(t, session, "schedule_activities", object{"schedule_name": name, "constraints": object{"start_date": "2027-03-01"}, "activities": []object{
			{"id": "a", "duration": 10}, {"id": "b", "duration": 2, "dependencies": []object{{"id": "a", "type": "SS", "lag": 12}}},
		}})
		replan := parseJSON[gen.Result](t, sendRaw(t, session, "replan_schedule", object{
			"schedule_name": name, "now": "2027-03-08", "progress": c.progress, "constraints": object{"calendar": object{"holidays": []string{c.holiday}}},
		}))
		shares := map[gen.CauseKind]float64{}
		for _, cause := range replan.Analysis.Causes {
			if cause.FinishSlip != 0 {
				shares[cause.Kind] += cause.FinishSlip
			}
		}
		if !maps.Equal(shares, c.want) {
			t.Errorf("%s: the slip is shared as %v, want %v", name, shares, c.want)
		}
	}
}
