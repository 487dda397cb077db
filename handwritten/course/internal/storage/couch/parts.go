package couch

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"github.com/go-kivik/kivik/v4"
	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
)

// Select implements [storage.Store].
func (s *Store) Select(ctx context.Context, selection storage.Selection) (changes []content.Change, err error) {
	if s.mirror.Loaded() {
		return nil, storage.ErrReadWhole
	}
	take := func(id string, doc gjson.Result) {
		if doc.IsObject() {
			changes = append(changes, content.Whole(id, doc.Raw))
		}
	}
	if selection.Limit > 0 {
		err = eachRow(s.db.AllDocs(ctx, kivik.Params(map[string]any{
			"startkey": selection.From, "endkey": selection.To, "inclusive_end": false, "limit": selection.Limit, "include_docs": true,
		})), true, take)
	}
	if err == nil && len(selection.IDs) > 0 {
		err = s.eachOf(ctx, selection.IDs, take)
	}
	if err == nil && selection.TagsOf != "" {
		err = eachWithPrefix(ctx, s.db, content.TagPrefix, true, func(name string, doc gjson.Result) {
			if tag := content.Whole(content.TagPrefix+name, doc.Raw); slices.Contains(tag.Add, selection.TagsOf) {
				changes = append(changes, content.Change{ID: tag.ID, Body: tag.Body, Add: []string{selection.TagsOf}})
			}
		})
	}
	if err != nil {
		return nil, s.explain(err, "read "+s.database)
	}
	return changes, nil
}

// fetchPart is for [storage.ReadPart]. With no view, nothing finds a document by its content.
func (s *Store) fetchPart(ctx context.Context, ids, links []string) (changes []content.Change, err error) {
	if slices.ContainsFunc(links, func(link string) bool { return content.LinkPrefix(link) == "" }) {
		return nil, storage.ErrReadWhole
	}
	take := func(_ string, doc gjson.Result) {
		if doc.IsObject() {
			changes = append(changes, content.Whole(doc.Get("_id").Str, doc.Raw))
		}
	}
	if len(ids) > 0 {
		err = s.eachOf(ctx, ids, take)
	}
	for _, link := range links {
		if err == nil {
			err = eachWithPrefix(ctx, s.db, content.LinkPrefix(link), true, take)
		}
	}
	if err != nil {
		return nil, s.explain(err, "read "+s.database)
	}
	return changes, nil
}

// eachOf reads documents by id. One that does not exist is given as no object.
func (s *Store) eachOf(ctx context.Context, ids []string, read func(id string, doc gjson.Result)) error {
	rows := s.db.AllDocs(ctx, kivik.Params(map[string]any{"keys": ids, "include_docs": true}))
	defer rows.Close()
	for rows.Next() {
		var body json.RawMessage
		if rows.ScanDoc(&body) == nil {
			read(gjson.GetBytes(body, "_id").Str, gjson.ParseBytes(body))
		}
	}
	return rows.Err()
}

// Media implements [storage.Store].
func (s *Store) Media(ctx context.Context, id, name string) ([]byte, error) {
	attachment, err := s.db.GetAttachment(ctx, id, url.PathEscape(name))
	if kivik.HTTPStatus(err) == http.StatusNotFound {
		return nil, fmt.Errorf("%s of %s: %w", name, id, storage.ErrNoMedia)
	}
	var data []byte
	if err == nil {
		defer attachment.Content.Close()
		data, err = io.ReadAll(attachment.Content)
	}
	if err != nil {
		return nil, s.explain(err, "read the media of "+id)
	}
	return data, nil
}

// Baselines are spread over a few _local documents, which no view, feed or replica sees.
const (
	baselinePrefix = "_local/tenon-baselines-"
	baselineShards = 8
)

type baselineShard struct {
	Baselines map[string]string `json:"baselines"`
}

func shardOf(id string) string {
	return fmt.Sprint(baselinePrefix, crc32.ChecksumIEEE([]byte(id))%baselineShards)
}

func (s *Store) readShard(ctx context.Context, id string) (shard baselineShard, err error) {
	shard.Baselines = map[string]string{}
	document := s.db.Get(ctx, id)
	defer document.Close()
	if err := document.ScanDoc(&shard); err != nil && kivik.HTTPStatus(err) != http.StatusNotFound {
		return shard, s.explain(err, "read what was imported before")
	}
	return shard, nil
}

func (s *Store) baselines(ctx context.Context) (map[string]string, error) {
	all := map[string]string{}
	for number := range baselineShards {
		shard, err := s.readShard(ctx, fmt.Sprint(baselinePrefix, number))
		if err != nil {
			return nil, err
		}
		maps.Copy(all, shard.Baselines)
	}
	return all, nil
}

// saveBaselines comes after the documents. If a baseline is lost, the next import takes its card for an edited one, and keeps it.
func (s *Store) saveBaselines(ctx context.Context, changes []content.Change) error {
	byShard := map[string][]content.Change{}
	for _, change := range changes {
		if change.Baseline != "" {
			byShard[shardOf(change.ID)] = append(byShard[shardOf(change.ID)], change)
		}
	}
	for id, changes := range byShard {
		shard, err := s.readShard(ctx, id)
		if err != nil {
			return err
		}
		for _, change := range changes {
			shard.Baselines[change.ID] = change.Baseline
		}
		if _, err := s.db.Put(ctx, id, shard); err != nil {
			return s.explain(err, "record what was imported")
		}
	}
	return nil
}
