package schedule

import (
	"strings"
	"testing"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/storage"
)

func TestARevisionThatIsAlwaysOvertakenGivesUp(t *testing.T) {
	attempts := 0
	_, err := untilStored("busy", func() (gen.Result, error) {
		attempts++
		return gen.Result{}, storage.ErrOvertaken
	})
	if attempts != 32 || err == nil || !strings.Contains(err.Error(), `others keep changing plan "busy"`) {
		t.Errorf("after %d attempts: %v", attempts, err)
	}
}
