package course

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/handwritten/course/internal/authoring"
	"github.com/tenon/tenon/handwritten/course/internal/blank"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/internal/store"
	"github.com/tenon/tenon/handwritten/internal/words"
)

func (h *handler) check(ctx context.Context) []runtime.Finding {
	findings, err := read(ctx, h, func(course *content.Course) ([]runtime.Finding, error) {
		summary := runtime.Finding{Subject: "course", OK: true, Detail: fmt.Sprintf("%s has %s, %s and %d strategies, in %s",
			words.Quote(course.ID), words.Count(len(course.Cards()), "card"), words.Count(len(course.Tags()), "tag"), len(course.Strategies()), h.store)}
		return append([]runtime.Finding{summary}, examine(course)...), nil
	})
	if err == nil {
		return findings
	}
	finding := runtime.Finding{Subject: "course", Detail: err.Error()}
	if failure, ok := errors.AsType[*store.Error](err); ok {
		finding.Detail, finding.Fix = failure.Problem, failure.Fix
	}
	return []runtime.Finding{finding}
}

// examine fails a course that learners cannot get through, and warns of what a call can repair.
func examine(course *content.Course) (findings []runtime.Finding) {
	for _, strategy := range course.Strategies() {
		if reading := strategy.Config(); reading.Fatal {
			problem, fix, _ := strings.Cut(reading.Problem, ". ")
			findings = append(findings, runtime.Finding{Subject: "course", Detail: "strategy " + strategy.ID + " " + problem, Fix: fix})
		}
	}
	for _, lock := range authoring.Locks(course, nil, nil, course.Strategies()...) {
		findings = append(findings, runtime.Finding{Subject: "course", Detail: lock, Fix: "Add the cards that are missing, or leave the strategy behind: " + authoring.WithdrawCall + "."})
	}
	warn := func(detail, fix string) {
		findings = append(findings, runtime.Finding{Subject: "course", OK: true, Detail: "warning: " + detail, Fix: fix})
	}
	if problem := authoring.Unrated(course, course.Strategies()); problem != "" {
		warn(problem, "To repair the whole course, call "+authoring.RepairCall)
	}
	var misgraded []string
	for _, card := range course.Cards() {
		if text, fillIn := course.Input(card); fillIn {
			if fault := blank.Misgrading(text); fault != "" {
				misgraded = append(misgraded, "card "+words.Quote(card.ID)+" is misgraded: "+fault)
			}
		}
	}
	for _, detail := range words.Cap(misgraded, words.Listed) {
		warn(detail, "Correct it with update_card.")
	}
	return findings
}
