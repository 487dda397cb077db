package storage

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

const (
	// PageBytes is what a page's rows and analysis may fill, and AnalysisBytes the analysis's part of the first.
	PageBytes     = gen.LimitResultBytes - 4000
	AnalysisBytes = 14_000
)

// The options are valid, so neither constructor fails. Each serves any number of goroutines.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(2), zstd.WithWindowSize(1<<17))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(2))
		return decoder
	})
)

// compress gives the encoder a buffer, since its own would be as large as the data.
func compress(data []byte) []byte { return compressor().EncodeAll(data, make([]byte, 0, len(data)/4)) }

func decompress(data []byte) ([]byte, error) {
	if isFirstFormat(data) {
		return data, nil
	}
	return decompressor().DecodeAll(data, nil)
}

// encoded is a plan as it is stored.
type encoded struct {
	plan                      *request.Scheduled
	problem, summary, implied []byte
	problemDigest             []byte
	// pages has at least one.
	pages [][]byte
	// err is why it cannot be stored.
	err error
}

// usualActivityBytes spares a large problem most of the copies that a growing buffer makes.
const usualActivityBytes = 160

// encode returns nil for no plan.
func encode(plan *request.Scheduled) *encoded {
	if plan == nil {
		return nil
	}
	stored := &encoded{plan: plan}
	var problemErr, impliedErr error
	var others sync.WaitGroup
	others.Go(func() {
		problem := plan.Problem
		problem.ScheduleName, problem.History, problem.Detail = "-", nil, nil
		stored.problem, problemErr = codec.Append(make([]byte, 0, usualActivityBytes*len(problem.Domain.Activities)), &problem, gen.EncodeProblem)
		digest := sha256.Sum256(stored.problem)
		if stored.problem, stored.problemDigest = compress(stored.problem), digest[:]; plan.Implied != nil {
			stored.implied, impliedErr = json.Marshal(plan.Implied)
			stored.implied = compress(stored.implied)
		}
	})
	result := plan.Result
	result.Schedule = nil
	summary, summaryErr := codec.Marshal(&result, gen.EncodeResult)
	pages, err := paginate(plan.Result.Schedule, PageBytes-min(len(summary), AnalysisBytes))
	others.Wait()
	stored.summary, stored.pages, stored.err = compress(summary), pages, errors.Join(err, problemErr, summaryErr, impliedErr)
	return stored
}

// paginate fills pages with rows. Each has at least one, however long.
func paginate(rows []gen.Row, firstRoom int) (pages [][]byte, err error) {
	page, room := []byte{'['}, firstRoom
	var row []byte
	for i := range rows {
		if row, err = codec.Append(row[:0], &rows[i], gen.EncodeRow); err != nil {
			return nil, err
		}
		switch {
		case len(page) == 1:
		case len(page)+len(row) < room:
			page = append(page, ',')
		default:
			pages = append(pages, compress(append(page, ']')))
			page, room = page[:1], PageBytes
		}
		page = append(page, row...)
	}
	return append(pages, compress(append(page, ']'))), nil
}

func (e *encoded) decode(m *meta) (*request.Scheduled, error) {
	plan := &request.Scheduled{}
	var problemErr error
	var problem sync.WaitGroup
	problem.Go(func() {
		if isFirstFormat(e.problem) {
			problemErr = decodeFirstFormat(e.problem, &plan.Problem)
		} else {
			problemErr = decode(e.problem, &plan.Problem, gen.DecodeProblem)
			plan.Problem.History = m.History
		}
	})
	err := decode(e.summary, &plan.Result, gen.DecodeResult)
	if err == nil && e.implied != nil {
		if e.implied, err = decompress(e.implied); err == nil {
			err = json.Unmarshal(e.implied, &plan.Implied)
		}
	}
	plan.Result.Schedule = make([]gen.Row, 0, m.Info.Activities)
	for i := 0; i < len(e.pages) && err == nil; i++ {
		err = decodeRows(e.pages[i], &plan.Result.Schedule)
	}
	problem.Wait()
	return plan, errors.Join(err, problemErr)
}

// decodeRows appends those of a page to a list.
func decodeRows(page []byte, rows *[]gen.Row) error {
	return decode(page, new(gen.Row), func(d *codec.Decoder, row *gen.Row) {
		for items := d.Array(0, -1); items.Next(); {
			// As the planner leaves it: an empty map for each row adds up.
			if gen.DecodeRow(d, row); len(row.Resources) == 0 {
				row.Resources = nil
			}
			*rows, *row = append(*rows, *row), gen.Row{}
		}
	})
}

func decode[T any](data []byte, value *T, decoder func(*codec.Decoder, *T)) error {
	data, err := decompress(data)
	if err == nil {
		_, err = codec.Unmarshal(data, value, decoder, codec.Options{Trusted: true})
	}
	if err != nil {
		return fmt.Errorf("the stored plan cannot be read: %w", err)
	}
	return nil
}
