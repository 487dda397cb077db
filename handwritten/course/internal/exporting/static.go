package exporting

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/gen/runtime"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/words"
)

const (
	chunkLength = 1000
	formatLevel = "1.0.0"
)

type packageFile struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	Content     struct {
		Type     string `json:"type"`
		Manifest string `json:"manifest"`
	} `json:"content"`
}

type manifest struct {
	Version       string          `json:"version"`
	CourseID      string          `json:"courseId"`
	CourseName    string          `json:"courseName"`
	CourseConfig  json.RawMessage `json:"courseConfig"`
	LastUpdated   string          `json:"lastUpdated"`
	DocumentCount int             `json:"documentCount"`
	Chunks        []chunk         `json:"chunks"`
	Indices       []index         `json:"indices"`
	DesignDocs    []struct{}      `json:"designDocs"`
}

type chunk struct {
	ID            string `json:"id"`
	DocType       string `json:"docType"`
	StartKey      string `json:"startKey"`
	EndKey        string `json:"endKey"`
	DocumentCount int    `json:"documentCount"`
	Path          string `json:"path"`
}

type index struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Path string `json:"path"`
}

// Owns reports whether a static export can have a file of that name.
func Owns(name string) bool {
	folder, rest, _ := strings.Cut(name, "/")
	switch folder {
	case "skuilder.json", "manifest.json", "attachments":
		return true
	case "chunks", "indices":
		return rest == "" || strings.HasSuffix(rest, ".json")
	}
	return false
}

func writeFile(root *os.Root, name string, data []byte) error {
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	return root.WriteFile(name, data, 0o644)
}

// WriteStatic writes the folder that vue-skuilder serves without a database.
func (e *Export) WriteStatic(ctx context.Context, root *os.Root) error {
	m := manifest{
		Version: formatLevel, LastUpdated: time.Now().UTC().Format("2006-01-02T15:04:05.000Z"), Chunks: []chunk{}, DesignDocs: []struct{}{},
		Indices: []index{{"elo", "btree", "indices/elo.json"}, {"tags", "hash", "indices/tags.json"}},
	}
	config, err := e.document(content.ConfigID, asFile(root, content.ConfigID))
	if err != nil {
		return err
	}
	m.CourseConfig, m.CourseID = json.RawMessage(cmp.Or(config, "{}")), cmp.Or(gjson.Get(config, "courseID").Str, e.course.ID)
	m.CourseName = cmp.Or(gjson.Get(config, "name").Str, m.CourseID)
	if err := e.writeChunks(ctx, root, &m); err != nil {
		return err
	}
	p := packageFile{Name: "@skuilder/course-" + m.CourseID, Version: formatLevel, Description: m.CourseName}
	p.Content.Type, p.Content.Manifest = "static", "./manifest.json"
	for name, text := range map[string]string{
		"skuilder.json": indented(p), "manifest.json": indented(m), m.Indices[0].Path: e.eloIndex(), m.Indices[1].Path: e.tagIndex(),
	} {
		if err := writeFile(root, name, []byte(text)); err != nil {
			return err
		}
	}
	if cards := e.course.CardsByElo(); e.out.Strategies == 0 && len(cards) > 0 && cards[len(cards)-1].Elo-cards[0].Elo > 200 {
		e.warn("a static site scores every new card as if it were rated 1000, so without strategies the cards come in random order; a hierarchyDefinition gives them one")
	}
	return nil
}

func indented(value any) string { return gjson.Get(jsondoc.Of(value), "@pretty").Raw }

func (e *Export) writeChunks(ctx context.Context, root *os.Root, m *manifest) error {
	all, byType := e.ids(), map[string][]string{}
	var unreachable []string
	for _, id := range all {
		docType := string(e.course.Kind(id))
		if e.course.Kind(id) == content.KindOther {
			docType = cmp.Or(gjson.Get(e.course.Body(id), "docType").Str, "OTHER")
		}
		for prefix, kind := range map[string]content.Kind{"c-": content.KindCard, "dd-": content.KindNote, content.TagPrefix: content.KindTag} {
			if strings.HasPrefix(id, prefix) && docType != string(kind) {
				unreachable = append(unreachable, id)
			}
		}
		byType[docType] = append(byType[docType], id)
	}
	if unreachable != nil {
		e.warn("vue-skuilder will not find %s, whose ids start as those of another docType do", words.List(unreachable))
	}
	for _, docType := range slices.Sorted(maps.Keys(byType)) {
		for number, ids := range slices.Collect(slices.Chunk(byType[docType], chunkLength)) {
			name := fmt.Sprintf("%s-%04d", segment(docType), number)
			// A file system may not tell card from CARD.
			if docType != strings.ToUpper(docType) {
				name = fmt.Sprintf("%s-%04d", content.Digest(docType), number)
			}
			c := chunk{name, docType, ids[0], ids[len(ids)-1], len(ids), "chunks/" + name + ".json"}
			if err := e.writeChunk(ctx, root, c.Path, ids); err != nil {
				return err
			}
			m.Chunks, m.DocumentCount = append(m.Chunks, c), m.DocumentCount+len(ids)
			runtime.Progress(ctx, float64(m.DocumentCount), float64(len(all)), "writing "+c.Path)
		}
	}
	if e.bytes > spec.LimitImportBytes || e.mediaBytes > spec.LimitMediaBytes || m.DocumentCount >= spec.LimitImportDocuments {
		e.warn("import_course takes %d documents, %d bytes of JSON and %d of media at a time, so it can load this folder only in parts: "+
			"give it copies of manifest.json, beside that file, that each list some of the chunks", spec.LimitImportDocuments, spec.LimitImportBytes, spec.LimitMediaBytes)
	}
	return nil
}

func (e *Export) writeChunk(ctx context.Context, root *os.Root, name string, ids []string) (err error) {
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o644)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, file.Close()) }()
	// A bufio.Writer keeps its first failure for Flush.
	w, before := bufio.NewWriterSize(file, 64<<10), "["
	for _, id := range ids {
		body, err := e.document(id, asFile(root, id))
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		_, _ = w.WriteString(before)
		_, _ = w.WriteString(body)
		e.bytes, before = e.bytes+len(body)+1, ","
	}
	_, _ = w.WriteString("]")
	return w.Flush()
}

var extensions = map[string]string{
	"image/jpeg": ".jpg", "image/jpg": ".jpg", "image/png": ".png", "image/gif": ".gif", "image/webp": ".webp", "image/svg+xml": ".svg",
	"audio/mpeg": ".mp3", "audio/mp3": ".mp3", "audio/wav": ".wav", "audio/ogg": ".ogg", "audio/mp4": ".m4a", "video/mp4": ".mp4", "video/webm": ".webm",
	"application/pdf": ".pdf", "text/plain": ".txt", "application/json": ".json",
}

// asFile moves an attachment's bytes to a file.
func asFile(root *os.Root, id string) func(a *content.Attachment) error {
	return func(a *content.Attachment) error {
		data := a.Data
		a.Data, a.Path = nil, path.Join("attachments", segment(id), segment(a.Name)+extensions[a.Type])
		return writeFile(root, a.Path, data)
	}
}

// segment returns a name if it means the same in a path and in a URL, and otherwise a digest of it.
func segment(name string) string {
	if !words.IsPlain(name) {
		return content.Digest(name)
	}
	return name
}

// eloIndex lists every card, since new cards come from nowhere else.
func (e *Export) eloIndex() string {
	type entry struct {
		Elo    float64 `json:"elo"`
		CardID string  `json:"cardId"`
	}
	var index struct {
		Sorted  []entry             `json:"sorted"`
		Buckets map[string][]string `json:"buckets"`
		Stats   struct {
			Min   float64 `json:"min"`
			Max   float64 `json:"max"`
			Count int     `json:"count"`
		} `json:"stats"`
	}
	cards := e.course.CardsByElo()
	index.Sorted, index.Buckets, index.Stats.Count = make([]entry, len(cards)), map[string][]string{}, len(cards)
	for i, card := range cards {
		bucket := fmt.Sprintf("%.0f", math.Floor(card.Elo/50)*50)
		index.Sorted[i], index.Buckets[bucket] = entry{card.Elo, card.ID}, append(index.Buckets[bucket], card.ID)
		index.Stats.Min, index.Stats.Max = cards[0].Elo, card.Elo
	}
	return jsondoc.Of(index)
}

func (e *Export) tagIndex() string {
	type entry struct {
		CardIDs []string `json:"cardIds"`
		Snippet string   `json:"snippet"`
		Count   int      `json:"count"`
	}
	index := struct {
		ByTag  map[string]entry    `json:"byTag"`
		ByCard map[string][]string `json:"byCard"`
	}{map[string]entry{}, map[string][]string{}}
	for _, tag := range e.course.Tags() {
		ids := append(index.ByTag[tag.Name].CardIDs, content.IDs(tag.Listed)...)
		index.ByTag[tag.Name] = entry{append([]string{}, ids...), gjson.Get(e.course.Body(tag.ID), "snippet").Str, len(ids)}
		for _, card := range tag.Listed {
			index.ByCard[card.ID] = append(index.ByCard[card.ID], tag.Name)
		}
	}
	return jsondoc.Of(index)
}
