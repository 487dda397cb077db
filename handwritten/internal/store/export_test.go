package store

var (
	Backup             = (*Store).backup
	Restore            = (*Store).restore
	IsEmpty            = (*Store).isEmpty
	Identity           = (*Store).identity
	Check              = (*Store).check
	ExplainSQLite      = new(sqlite).explain
	WhileBusy          = whileBusy
	ParsePostgresURL   = parsePostgresURL
	NumberPlaceholders = numberPlaceholders
)
