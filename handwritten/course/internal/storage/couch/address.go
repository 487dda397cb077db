package couch

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"strings"
)

const databasePrefix = "coursedb-"

// address is where a course is, with the credentials kept apart so that the rest can be shown.
type address struct {
	server, database string
	user, password   string
}

// parseAddress takes a server's URL, or a course database's. Its errors quote
// nothing, since a malformed URL can hide a password anywhere.
func parseAddress(raw, courseID string) (address, error) {
	u, err := url.Parse(strings.TrimSpace(raw))
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" ||
		u.RawQuery != "" || u.Fragment != "" || strings.Contains(u.Path, "@") {
		return address{}, errors.New("--couchdb is not a valid URL: write it as https://USER:PASSWORD@HOST:5984, " +
			"with any of @ : / ? # % in the password percent-encoded, and optionally /coursedb-ID")
	}
	a := address{database: databasePrefix + courseID, user: cmp.Or(u.User.Username(), os.Getenv("COUCHDB_USERNAME"))}
	password, _ := u.User.Password()
	a.password = cmp.Or(password, os.Getenv("COUCHDB_PASSWORD"))

	path := strings.TrimRight(u.Path, "/")
	if cut := strings.LastIndexByte(path, '/'); strings.HasPrefix(path[cut+1:], databasePrefix) {
		path, a.database = path[:cut], path[cut+1:]
	}
	a.server = (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: path}).String()
	return a, nil
}
