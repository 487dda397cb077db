package importing

import (
	"encoding/json"
	"testing"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
)

// Whatever is accepted must be stored as JSON, and importing it again must change nothing.
func FuzzImportTwice(f *testing.F) {
	f.Add(`{"_id":"a","docType":"CARD","elo":{"score":1},"_rev":"1-a"}`, `{"_id":"TAG-t","docType":"TAG","taggedCards":["a","a",""]}`)
	f.Add(`{"doc":{"_id":"CourseConfig","dataShapes":[1]}}`, `{"_id":"NAVIGATION_STRATEGY-","serializedData":"{"}`)
	f.Add(`{"_id":"t","docType":"TAG","docType":"CARD"}`, `{"_id":"n","docType":"DISPLAYABLE_DATA","_attachments":{"a":{"stub":true}}}`)
	f.Fuzz(func(t *testing.T, first, second string) {
		if checkJSON(first) != nil || checkJSON(second) != nil {
			return
		}
		source, err := Read(t.Context(), spec.ImportCourseInput{Documents: []json.RawMessage{[]byte(first), []byte(second)}})
		if err != nil {
			return
		}
		course, baselines, media := content.New("c"), map[string]string{}, map[string]map[string][]byte{}
		writer := storage.Writer{
			Baselines: func() (map[string]string, error) { return baselines, nil },
			Media:     func(id, name string) ([]byte, error) { return media[id][name], nil },
		}
		_, changes, err := source.Plan(course, writer)
		if err != nil {
			t.Fatal(err)
		}
		for _, change := range changes {
			if !change.EditsDocument() {
				baselines[change.ID] = change.Baseline
			} else if media[change.ID] = change.Media; !jsondoc.IsObject(course.Render(change)) {
				t.Fatalf("would store %s", course.Render(change))
			}
		}
		course.Apply(changes)
		if _, again, err := source.Plan(course, writer); err != nil || len(again) > 0 {
			t.Fatalf("the second import gave %+v, %v", again, err)
		}
	})
}
