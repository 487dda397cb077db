// Package deployment has no code. Its tests run the built binary as a team
// would: as replicas, with a browser, through backups and across releases.
package deployment
