package store

var (
	Backup             = (*Store).backup
	Restore            = (*Store).restore
	IsEmpty            = (*Store).isEmpty
	Identity           = (*Store).identity
	Ping               = (*Store).ping
	Check              = (*Store).check
	ExplainSQLite      = new(sqlite).explain
	WhileBusy          = whileBusy
	ParsePostgresURL   = parsePostgresURL
	NumberPlaceholders = numberPlaceholders
)
