// Package course authors a vue-skuilder course, and shows what its navigation strategies do to a learner or a class.
package course

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/tenon/tenon/gen/runtime"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/seed"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
	"github.com/tenon/tenon/handwritten/course/internal/storage/couch"
	"github.com/tenon/tenon/handwritten/course/internal/storage/embedded"
	"github.com/tenon/tenon/handwritten/internal/store"
)

// New returns the course toolset.
func New(host *runtime.Host) (runtime.Module, error) {
	courseStore, err := open(host)
	if err != nil {
		return runtime.Module{}, err
	}
	h := &handler{store: courseStore}
	module := runtime.Module{Table: spec.Bind(h), Check: h.check, Close: courseStore.Close}
	module.Table.Tools["simulate_learners"] = withPicture(module.Table.Tools["simulate_learners"])
	if _, live := courseStore.(*couch.Store); live {
		embedded.Declare(host)
		module.Elsewhere, module.Environment = "the course in "+courseStore.String(), []string{"COUCHDB_USERNAME", "COUCHDB_PASSWORD"}
	}
	return module, nil
}

func open(host *runtime.Host) (storage.Store, error) {
	flags := spec.ReadFlags(host)
	id := flags.Course
	if id == "" || len(id) > spec.LimitIDBytes/4 || strings.ContainsFunc(id, unicode.IsControl) {
		return nil, fmt.Errorf("--course must be an id of 1 to %d bytes, without control characters", spec.LimitIDBytes/4)
	}
	if flags.Couchdb != "" {
		return couch.New(flags.Couchdb, id)
	}
	return embedded.New(host, id, func() []content.Change { return seed.For(id) }), nil
}

type handler struct{ store storage.Store }

// read returns what view makes of the course as it is now.
func read[T any](ctx context.Context, h *handler, view func(*content.Course) (T, error)) (result T, err error) {
	err = h.store.Read(ctx, func(course *content.Course) (err error) {
		result, err = view(course)
		return mistake(err)
	})
	return result, err
}

// write makes the changes that plan asks for, and returns its result, or that of the request's first call.
func write[T any](ctx context.Context, h *handler, request storage.Request,
	plan func(*content.Course, storage.Writer) (T, []content.Change, error),
) (result T, err error) {
	encoded, err := h.store.Write(ctx, request, func(course *content.Course, w storage.Writer) (any, []content.Change, error) {
		planned, changes, err := plan(course, w)
		return &planned, changes, mistake(err)
	})
	if err != nil {
		return result, err
	}
	return result, json.Unmarshal(encoded, &result)
}

// mistake marks an error as the caller's to correct, unless it is a store's or has a code of its own.
func mistake(err error) error {
	if _, stores := errors.AsType[*store.Error](err); err == nil || stores || runtime.CodeOf(err) != "" || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return runtime.CodeInvalidArguments.Wrap(err)
}

// missing is a resource's absence, in words of its own.
type missing struct{ error }

func (missing) Is(target error) bool { return target == runtime.ErrNotFound }

func notFound(format string, args ...any) error { return missing{fmt.Errorf(format, args...)} }
