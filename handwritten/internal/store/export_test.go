package store

var (
	Backup             = (*Store).backup
	Restore            = (*Store).restore
	Check              = (*Store).check
	ForgetRequests     = forgetRequests
	NumberPlaceholders = numberPlaceholders
)
