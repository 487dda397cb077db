package cosmos

import (
	"cmp"
	"context"

	"github.com/tenon/tenon/generated/observatory"
)

// sceneEdits is how many versions the viewer announces, and marks the bodies of.
const sceneEdits = 30

// Scene returns what the viewer shows of a universe.
func (s *Service) Scene(ctx context.Context, id string) (scene observatory.Scene, err error) {
	err = s.Read(ctx, id, func(v *View) error {
		scene = observatory.Scene{Name: v.Info.Name, Version: v.Info.Version, State: v.Draft.State()}
		for number := max(1, v.Info.Version-sceneEdits+1); number <= v.Info.Version; number++ {
			entry, err := v.Entry(number, 0)
			if err != nil {
				return err
			}
			edit := observatory.Edit{Version: number, Action: cmp.Or(entry.CommandType, string(entry.Action))}
			for _, event := range entry.Events {
				edit.ID = cmp.Or(event.ID, event.ChildID, event.PlanetID)
			}
			scene.Edits = append(scene.Edits, edit)
		}
		return nil
	})
	return scene, err
}
