package course

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/fit"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/simulation"
	"github.com/tenon/tenon/handwritten/internal/words"
)

func (h *handler) SimulateLearners(ctx context.Context, in spec.SimulateLearnersInput) (out spec.SimulateLearnersOutput, err error) {
	var drafts []*content.Strategy
	var warnings []string
	// The class studies a copy, so that writes need not wait for it.
	course, err := read(ctx, h, func(course *content.Course) (_ *content.Course, err error) {
		if len(course.Cards()) == 0 {
			return nil, fmt.Errorf("the course %s has no cards to study; add some with import_course", words.Quote(course.ID))
		}
		// A fixed time gives a draft the same id, and so the same weights, in every call.
		drafts, warnings, err = readDrafts(course, in.Draft, time.UnixMilli(0))
		return course.Fork(), err
	})
	if err != nil {
		return out, err
	}
	sets := [][]*content.Strategy{slices.Concat(course.Strategies(), drafts)}
	if drafts != nil {
		sets = append(sets, course.Strategies())
	}
	settings := simulation.Settings{
		Days: int(in.DaysOrDefault()), Learners: int(in.LearnersOrDefault()), Minutes: in.MinutesPerDayOrDefault(), Accuracy: in.Accuracy, Seed: in.SeedOrDefault(),
	}
	classes, err := simulation.Run(ctx, course, settings, sets, func(done, total int) { runtime.Progress(ctx, float64(done), float64(total), "sessions") })
	if err != nil {
		return out, mistake(err)
	}
	if drafts == nil {
		out = classes[0].Report(nil)
	} else {
		out = classes[0].Report(classes[1])
		out.Draft.StrategyIDs = content.StrategyIDs(drafts)
	}
	for _, strategy := range course.Strategies() {
		if problem := strategy.Config().Problem; problem != "" {
			warnings = append(warnings, "strategy "+strategy.ID+" "+problem)
		}
	}
	if picture, wanted := ctx.Value(pictureKey{}).(*[]byte); wanted && in.ChartOrDefault() {
		*picture, err = simulation.Chart(&out)
	}
	out.Warnings = fit.Messages(warnings, 2000)
	if !in.FullOrDefault() {
		shorten(&out)
	}
	return out, err
}

// shorten fits a report into a result. Of too many tags, it keeps those that are locked at first or never reached.
func shorten(out *spec.SimulateLearnersOutput) {
	const listBytes, noteBytes = 2000, 300
	if fit.Size(out, spec.EncodeSimulateLearnersOutput) < runtime.ResultBudget {
		return
	}
	all, unreached, locked := out.Tags, len(out.NeverReached), len(out.NeverUnlocked)
	out.Tags, out.Findings = nil, fit.Messages(out.Findings, 3*listBytes)
	out.NeverReached, out.NeverUnlocked = out.NeverReached[:fit.Strings(out.NeverReached, listBytes)], out.NeverUnlocked[:fit.Strings(out.NeverUnlocked, listBytes)]
	budget := runtime.ResultBudget - noteBytes - fit.Size(out, spec.EncodeSimulateLearnersOutput)
	for i := range all {
		all[i].FirstSeenSpread, all[i].UnlockedSpread = nil, nil
	}
	plain := func(tag spec.TagProgress) bool { return codec.Or(tag.UnlockedDay, 0) == 1 && tag.FirstSeenDay != nil }
	byInterest := slices.Concat(slices.DeleteFunc(slices.Clone(all), plain), slices.DeleteFunc(slices.Clone(all), func(tag spec.TagProgress) bool { return !plain(tag) }))
	kept := map[string]bool{}
	for _, tag := range byInterest[:fit.Count(byInterest, budget, spec.EncodeTagProgress)] {
		kept[tag.Name] = true
	}
	total := len(all)
	out.Tags = slices.DeleteFunc(all, func(tag spec.TagProgress) bool { return !kept[tag.Name] })
	out.Warnings = append(out.Warnings, fmt.Sprintf("to fit a result, this has %d of %d tags without their spreads, %d of %d in neverReached and %d of %d in neverUnlocked; give full: true for all",
		len(out.Tags), total, len(out.NeverReached), unreached, len(out.NeverUnlocked), locked))
}

type pictureKey struct{}

// withPicture lets a tool that has an output schema send a PNG after its JSON.
func withPicture(tool runtime.Tool) runtime.Tool {
	return func(arguments []byte, opts codec.Options) (runtime.Call[runtime.Result], error) {
		call, err := tool(arguments, opts)
		run := call.Run
		call.Run = func(ctx context.Context) (runtime.Result, error) {
			var picture []byte
			result, err := run(context.WithValue(ctx, pictureKey{}, &picture))
			if picture != nil {
				result.Content = append(result.Content, runtime.Image{MIMEType: "image/png", Data: picture})
			}
			return result, err
		}
		return call, err
	}
}
