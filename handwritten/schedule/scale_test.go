package schedule_test

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/handwritten/schedule"
)

// largeRequest has activities that each follow two of the 300 before them and,
// if there are resources, use three.
func largeRequest(activities, resources int) object {
	random := rand.New(rand.NewPCG(1, 1))
	list, supplies := make([]object, activities), object{}
	for r := range resources {
		supplies[fmt.Sprint("r", r)] = 10
	}
	for i := range list {
		list[i] = object{"id": fmt.Sprint("activity-", i), "duration": float64(1+random.IntN(80)) / 4}
		if i > 0 {
			earlier := func() string { return fmt.Sprint("activity-", i-1-random.IntN(min(i, 300))) }
			list[i]["dependencies"] = []string{earlier(), earlier()}
		}
		if resources > 0 {
			demand := object{}
			for _, r := range random.Perm(resources)[:3] {
				demand[fmt.Sprint("r", r)] = 1 + random.IntN(5)
			}
			list[i]["resources"] = demand
		}
	}
	return object{"schedule_name": "large", "activities": list, "resources": supplies}
}

// BenchmarkCall times schedule_activities from the bytes of its arguments to those
// of its result, storing included.
func BenchmarkCall(b *testing.B) {
	for _, size := range [][2]int{{0, 0}, {10_000, 0}, {100_000, 0}, {10_000, 20}} {
		b.Run(fmt.Sprintf("activities=%d/resources=%d", size[0], size[1]), func(b *testing.B) {
			module, err := schedule.New(&runtime.Host{DataDir: b.TempDir(), Logger: slog.New(slog.DiscardHandler)})
			if err != nil {
				b.Fatal(err)
			}
			arguments := []byte(jsonOf(b, largeRequest(size[0], size[1])))
			b.ReportAllocs()
			for b.Loop() {
				call, err := module.Table.Tools["schedule_activities"](arguments, codec.Options{Repair: true})
				if err == nil {
					_, err = call.Run(b.Context())
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
