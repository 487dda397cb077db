package instance

import "math/bits"

// Layout packs several resources into a machine word, each in a field with a guard
// bit above it. One subtraction takes a demand from all of them, and it fits if
// every guard bit is still set.
type Layout struct {
	// Full and Guards are by word.
	Full, Guards []uint64
	// Fields is by resource.
	Fields []Field
	// Dense means that the times are small enough to be counted one by one.
	Dense bool
}

// Field is where a resource lies. Word is -1 for one that is left out.
type Field struct{ Word, Shift, Width int32 }

// Load is what it takes to place a mode.
type Load struct {
	// Duration is work on Calendar. A milestone has a calendar only if it waits for work to start.
	Duration Time
	Calendar *Calendar
	// Parts are its uses, packed.
	Parts    []Part
	Machines []int32
	// Scarcest is the resource of which it takes the greatest share.
	Scarcest int
}

// Part is what a load needs of one word.
type Part struct {
	Word int
	Need uint64
}

// A grid, with a cell for each unit of time, is faster than a list of changes
// while durations and the whole plan are short.
const (
	maxGridPerActivity = 40
	maxGridActivities  = 1000
	maxGridWords       = 6
)

func (in *Instance) addLayout() {
	n := len(in.Activities)
	small := n <= maxGridActivities
	in.assignFields(func(int) (skip, alone bool) { return false, false })
	if in.Dense = small && len(in.Full) <= maxGridWords && in.Horizon <= Time(maxGridPerActivity*(n+10)); !in.Dense && in.Staffed {
		// A crew is picked by asking after one resource at a time, which is quickest on a list of its own changes.
		in.assignFields(func(r int) (skip, alone bool) { return in.Resources[r].Source < 0 && !small, in.Resources[r].kept })
	}
	size := 0
	for i := range in.Activities {
		size += len(in.Activities[i].Modes)
	}
	store := make([]Part, 0, size)
	for i, mode := range in.EachMode {
		if cap(store) < len(mode.Uses) {
			store = make([]Part, 0, size+len(mode.Uses))
		}
		mode.Parts = store
		in.Pack(&mode.Load, mode.Uses, i < in.Real)
		mode.Parts, store = mode.Parts[:len(mode.Parts):len(mode.Parts)], store[len(mode.Parts):len(mode.Parts):cap(store)]
	}
}

func (in *Instance) assignFields(treat func(resource int) (skip, alone bool)) {
	in.Full, in.Guards, in.Fields = []uint64{0}, []uint64{0}, make([]Field, len(in.Capacities))
	used := 0
	for r, capacity := range in.Capacities {
		width := bits.Len64(uint64(capacity))
		skip, alone := treat(r)
		if skip {
			in.Fields[r].Word = -1
			continue
		}
		if used+width+1 > 64 || alone && used > 0 {
			in.Full, in.Guards, used = append(in.Full, 0), append(in.Guards, 0), 0
		}
		w := len(in.Full) - 1
		in.Fields[r] = Field{int32(w), int32(used), int32(width)}
		in.Guards[w] |= 1 << (used + width)
		in.Full[w] |= uint64(capacity)<<used | in.Guards[w]
		if used += width + 1; alone {
			used = 64
		}
	}
}

// Pack appends uses to a load's parts and, with machines, those of them that have setups to its machines.
func (in *Instance) Pack(load *Load, uses []Use, machines bool) {
	most := 0.0
	for _, u := range uses {
		field := in.Fields[u.Resource]
		if field.Word < 0 {
			continue
		}
		if len(load.Parts) == 0 || load.Parts[len(load.Parts)-1].Word != int(field.Word) {
			load.Parts = append(load.Parts, Part{Word: int(field.Word)})
		}
		load.Parts[len(load.Parts)-1].Need |= uint64(u.Amount) << field.Shift
		if share := float64(u.Amount) / float64(in.Capacities[u.Resource]); share > most {
			load.Scarcest, most = u.Resource, share
		}
		if m := in.Resources[u.Resource].Machine; m >= 0 && machines {
			load.Machines = append(load.Machines, m)
		}
	}
}
