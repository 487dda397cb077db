package importing

import (
	"testing"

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
		batch, err := Parse([]string{first, second}, "")
		if err != nil {
			return
		}
		course := content.New("c")
		_, changes, err := Plan(course, storage.Writer{}, batch)
		if err != nil {
			t.Fatal(err)
		}
		for _, change := range changes {
			if !jsondoc.IsObject(course.Render(change)) {
				t.Fatalf("would store %s", course.Render(change))
			}
		}
		course.Apply(changes)
		if _, again, err := Plan(course, storage.Writer{}, batch); err != nil || again != nil {
			t.Fatalf("the second import gave %+v, %v", again, err)
		}
	})
}
