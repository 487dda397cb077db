package cosmos

import "context"

// Delete hides a universe until [Service.Revert] restores it, and returns what it was.
func (s *Service) Delete(ctx context.Context, id string, expectedVersion *int64) (Info, error) {
	return write(ctx, s, request{id: id}, func(v *View) (Info, error) {
		if err := v.expect(expectedVersion); err != nil {
			return Info{}, err
		}
		v.Info.DeletedAt, v.Info.DeletedBy = v.now(), v.author
		v.rows.tx.Notify(topic(id))
		return v.Info, v.store()
	})
}

// Purge removes a universe and its history for good, whether or not it is deleted, and returns what it was.
func (s *Service) Purge(ctx context.Context, id string, expectedVersion *int64) (Info, error) {
	return write(ctx, s, request{id: id, evenDeleted: true}, func(v *View) (Info, error) {
		if err := v.expect(expectedVersion); err != nil {
			return Info{}, err
		}
		for _, rows := range []string{
			"universe WHERE id", "universe_entities WHERE universe", "universe_history WHERE universe",
			"universe_changes WHERE universe", "universe_reaches WHERE universe",
		} {
			if _, err := v.rows.tx.Exec("DELETE FROM "+rows+" = ?", id); err != nil {
				return Info{}, err
			}
		}
		v.rows.tx.Notify(topic(id))
		return v.Info, nil
	})
}
