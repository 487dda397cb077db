package engine

// Paths says which files of this machine a caller may name. Package files applies it.
type Paths struct {
	// Any is set for the person's own command. Otherwise a path lies in one of
	// Folders, where the first is where a relative one starts, or of the client's roots.
	Any     bool
	Folders []string
	// Home is what "~" stands for, and DataDir where nothing is written.
	Home, DataDir string
}
