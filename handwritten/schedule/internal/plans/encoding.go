package plans

import (
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/report"
)

// encoded is a record as it is stored.
type encoded struct {
	problem, summary, implied []byte
	// pages has at least one.
	pages [][]byte
}

func encode(record *Record) (stored encoded, err error) {
	var problemErr error
	var problem sync.WaitGroup
	problem.Go(func() { stored.problem, problemErr = codec.Marshal(&record.Problem, gen.EncodeProblem) })
	summary := record.Result
	summary.Schedule = nil
	var summaryErr, impliedErr error
	if stored.summary, summaryErr = codec.Marshal(&summary, gen.EncodeResult); record.Implied != nil {
		stored.implied, impliedErr = json.Marshal(record.Implied)
	}
	// The first page leaves room for the analysis.
	stored.pages, err = paginate(record.Result.Schedule, report.Room-min(len(stored.summary), report.AnalysisRoom))
	problem.Wait()
	return stored, errors.Join(err, problemErr, summaryErr, impliedErr)
}

// paginate fills pages with rows. Each has at least one, however long.
func paginate(rows []gen.Row, firstRoom int) (pages [][]byte, err error) {
	page, room := []byte{'['}, firstRoom
	for i := range rows {
		row, err := codec.Marshal(&rows[i], gen.EncodeRow)
		if err != nil {
			return nil, err
		}
		switch {
		case len(page) == 1:
		case len(page)+len(row) < room:
			page = append(page, ',')
		default:
			pages = append(pages, append(page, ']'))
			page, room = append(make([]byte, 0, report.Room+2), '['), report.Room
		}
		page = append(page, row...)
	}
	return append(pages, append(page, ']')), nil
}

func (e *encoded) decode(version int64) (*Record, error) {
	record := &Record{Version: version}
	err := errors.Join(decode(e.problem, &record.Problem, gen.DecodeProblem), decode(e.summary, &record.Result, gen.DecodeResult))
	if err == nil && e.implied != nil {
		err = json.Unmarshal(e.implied, &record.Implied)
	}
	for i := 0; i < len(e.pages) && err == nil; i++ {
		record.Result.Schedule, err = decodeRows(record.Result.Schedule, e.pages[i])
	}
	return record, err
}

// decodeRows appends the rows of a page.
func decodeRows(rows []gen.Row, page []byte) ([]gen.Row, error) {
	var holder gen.PlanPage
	err := decode(fmt.Appendf(nil, `{"schedule":%s}`, page), &holder, gen.DecodePlanPage)
	return append(rows, holder.Schedule...), err
}

func decode[T any](data []byte, value *T, decoder func(*codec.Decoder, *T)) error {
	if _, err := codec.Unmarshal(data, value, decoder, codec.Options{Trusted: true}); err != nil {
		return fmt.Errorf("the stored plan cannot be read: %w", err)
	}
	return nil
}
