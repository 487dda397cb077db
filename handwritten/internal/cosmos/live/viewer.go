package live

import (
	"embed"

	"github.com/tenon/tenon/handwritten/internal/page"
)

//go:embed viewer
var viewer embed.FS

// Viewer returns the page that shows a universe in motion.
func Viewer() *page.Page { return page.New(viewer, "viewer") }
