package storage

import "github.com/tenon/tenon/handwritten/course/internal/content"

// FewIDs is the most documents that are read at once for a part of a course.
const FewIDs = 300

// ReadPart returns the part of a course that a plan looks at. It tries the plan to find out, has fetch read the
// documents of some ids and of some [content.Link]s, and returns [ErrReadWhole] if they are more than a few.
func ReadPart(courseID string, fetch func(ids, links []string) ([]content.Change, error), try func(*content.Course)) (*content.Course, error) {
	const mostTries = 20
	part := content.NewPart(courseID)
	for range mostTries {
		ids, links, whole := part.Wanted()
		switch asked := len(ids) + len(links); {
		case asked == 0 && !whole:
			return part, nil
		case asked == 0, asked > FewIDs:
			return nil, ErrReadWhole
		}
		found, err := fetch(ids, links)
		if err != nil {
			return nil, err
		}
		part.Apply(found)
		try(part)
	}
	return nil, ErrReadWhole
}
