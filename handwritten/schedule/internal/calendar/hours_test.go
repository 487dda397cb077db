package calendar

import (
	"math/rand/v2"
	"testing"
)

func TestHoursAgreeWithTheIntersection(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	const origin = Time(20514*Day + 5*Hour)
	for range 30 {
		var hours Hours
		var all []*Calendar
		for range 2 + r.IntN(2) {
			var d Definition
			for day := range d.Week {
				if from := Time(r.IntN(12)) * Hour; day == 3 || r.IntN(4) > 0 {
					d.Week[day] = []Shift{{from, 13*Hour + Time(r.IntN(14))*Hour}}
				}
			}
			all = append(all, New(d, origin))
			hours = hours.And(all[len(all)-1])
		}
		table := HoursOf(Intersect(all[0], all[1:]...))
		for range 100 {
			at, by := (r.Int64N(2000)-500)*Hour, (r.Int64N(200)-100)*Hour
			got := [...]int64{hours.Next(at), hours.Prev(at), hours.Add(at, by), hours.Work(at, at+by)}
			if want := [...]int64{table.Next(at), table.Prev(at), table.Add(at, by), table.Work(at, at+by)}; got != want {
				t.Fatalf("at %d by %d: got %v, want %v", at, by, got, want)
			}
		}
	}
}
