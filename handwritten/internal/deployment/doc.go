// Package deployment has no code. Its tests run the built binary as a team
// would: as replicas, through backups and across releases.
package deployment
