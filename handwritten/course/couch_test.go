package course_test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/handwritten/course"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
)

// as returns the database's URL with other credentials.
func (db database) as(user *url.Userinfo) string {
	u, _ := url.Parse(db.url())
	u.User = user
	return u.String()
}

// through returns the URL of a proxy to the database. Each document write goes
// through intercept, which may forward it, and answers 502 if that returns false.
func (db database) through(intercept func(forward func()) bool) string {
	target, _ := url.Parse(db.server)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, proxy.ErrorLog = &http.Transport{DisableKeepAlives: true}, log.New(io.Discard, "", 0)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPut || strings.Contains(r.URL.Path, "_local") {
			proxy.ServeHTTP(w, r)
			return
		}
		answer := httptest.NewRecorder()
		if !intercept(func() { proxy.ServeHTTP(answer, r) }) {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes())
	}))
	db.t.Cleanup(front.Close)
	return strings.Replace(db.url(), target.Host, strings.TrimPrefix(front.URL, "http://"), 1)
}

// failing returns a proxy that fails the nth document write, before or after it lands.
func (db database) failing(n int32, lands bool) string {
	var writes atomic.Int32
	return db.through(func(forward func()) bool {
		fails := writes.Add(1) == n
		if !fails || lands {
			forward()
		}
		return !fails
	})
}

func (db database) count() string { return db.do(http.MethodGet, "", "").Get("doc_count").Raw }

func TestInterruptedWritesAreSafeToRepeat(t *testing.T) {
	const create = `{"datashape":"Blanks","data":{"Input":"{{a}}"},"tags":["x","y"]}`
	for n := int32(1); n <= 4; n++ {
		for _, lands := range []bool{false, true} {
			t.Run(fmt.Sprintf("write %d lands %t", n, lands), func(t *testing.T) {
				db := newDatabase(t)
				start(t, "--couchdb", db.failing(n, lands)).refuses("create_card", create, "Landed:", "May have landed:", "safe to repeat")
				c := start(t, "--couchdb", db.url())
				id := c.call("create_card", create).Get("cardId").Str
				want(t, db.do(http.MethodGet, "/TAG-y", ""), "taggedCards", jsondoc.Of([]string{id}))
				if count := db.count(); count != "5" {
					t.Errorf("there are %s documents, want a config, a note, a card and two tags", count)
				}

				remove := fmt.Sprintf(`{"cardId":%q,"confirm":true}`, id)
				start(t, "--couchdb", db.failing(n, lands)).refuses("delete_card", remove, "safe to repeat")
				c.call("delete_card", remove)
				want(t, db.do(http.MethodGet, "/TAG-y", ""), "taggedCards", "[]")
				if count := db.count(); count != "3" {
					t.Errorf("there are %s documents, want a config and two tags", count)
				}
			})
		}
	}
}

func TestStrategyWhoseAnswerWasLostIsNotStoredTwice(t *testing.T) {
	db := newDatabase(t)
	const plain = `{"name":"A","description":"","implementingClass":"elo"}`
	c := start(t, "--couchdb", db.failing(1, true))
	c.refuses("create_strategy", plain, "May have landed")
	want(t, c.call("create_strategy", plain), "strategyId", `"NAVIGATION_STRATEGY-elo-a"`)

	const withID = `{"name":"B","description":"","implementingClass":"elo","requestId":"r"}`
	start(t, "--couchdb", db.failing(1, true)).refuses("create_strategy", withID, "May have landed")
	want(t, c.call("create_strategy", withID), "strategyId", `"NAVIGATION_STRATEGY-elo-b"`)
	want(t, c.read("strategies://all"), "total", "2")
}

func TestTaggingACardReadsNoOther(t *testing.T) {
	db := newDatabase(t)
	start(t, "--couchdb", db.url()).call("import_course", `{"content":"id,question,answer,tags\n1,q,a,x\n2,r,b,x"}`)
	target, _ := url.Parse(db.server)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport = &http.Transport{DisableKeepAlives: true}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "_changes") {
			t.Error("the whole course was read")
		}
		proxy.ServeHTTP(w, r)
	}))
	defer front.Close()
	watched := strings.Replace(db.url(), target.Host, strings.TrimPrefix(front.URL, "http://"), 1)
	start(t, "--couchdb", watched).call("tag_card", `{"action":"add","cardId":"c-2","tags":["y"]}`)
	start(t, "--couchdb", watched).call("update_card", `{"cardId":"c-1","tags":["y"],"elo":900}`)
	want(t, db.do(http.MethodGet, "/TAG-x", ""), "taggedCards", `["c-2"]`)
	want(t, db.do(http.MethodGet, "/TAG-y", ""), "taggedCards", `["c-2","c-1"]`)
	want(t, db.do(http.MethodGet, "/c-1", ""), "elo.tags", `{"y":{"score":900,"count":0}}`)
}

func TestConflictKeepsWhatALearnerWrote(t *testing.T) {
	db := newDatabase(t)
	db.put("c-1", `{"docType":"CARD","elo":1000}`)
	var once sync.Once
	c := start(t, "--couchdb", db.through(func(forward func()) bool {
		once.Do(func() {
			db.put("c-1", jsondoc.With(db.do(http.MethodGet, "/c-1", "").Raw, "elo", `{"score":1012,"count":1}`))
		})
		forward()
		return true
	}))
	want(t, c.call("update_card", `{"cardId":"c-1","sourceRef":"book"}`), "changes.sourceRef", "true")
	c.call("tag_card", `{"cardId":"c-1","action":"add","tags":["a.b"],"updateELO":true}`)
	want(t, db.do(http.MethodGet, "/c-1", ""), "sourceRef", `"book"`,
		"elo", `{"global":{"score":1012,"count":1},"tags":{"a.b":{"score":1012,"count":0}},"misc":{}}`)
}

func TestPermissions(t *testing.T) {
	db := newDatabase(t)
	users := database{t, db.server, "_users"}
	ann, bob := newID(), newID()
	const password = "s3cr@t/word"
	for _, name := range []string{ann, bob} {
		users.put("org.couchdb.user:"+name, fmt.Sprintf(`{"name":%q,"password":%q,"roles":[],"type":"user"}`, name, password))
	}
	db.put("_security", fmt.Sprintf(`{"members":{"names":[%q]}}`, ann))
	db.put("c-bobs", fmt.Sprintf(`{"docType":"CARD","author":%q}`, bob))
	db.put("_design/own", `{"validate_doc_update":"function(next, old, user) { if ((old && !old._deleted ? old : next).author !== user.name) throw({forbidden: 'not yours'}); }"}`)

	c := start(t, "--couchdb", db.as(url.UserPassword(ann, password)), "--log-level", "debug")
	id := c.newCard("{{a}}", "t")
	c.newStrategy("S", "elo", "")
	want(t, db.do(http.MethodGet, "/NAVIGATION_STRATEGY-elo-s", ""), "author", jsondoc.Of(ann))
	want(t, c.call("delete_card", `{"cardId":%s,"confirm":true}`, id), "deleted", "true")
	c.refuses("update_card", `{"cardId":"c-bobs","elo":5}`, "403", "not yours", "that author's account", "Nothing was written")

	for user, status := range map[*url.Userinfo]string{nil: "401", url.UserPassword(ann, password+"!"): "401", url.UserPassword(bob, password): "403"} {
		c := start(t, "--couchdb", db.as(user), "--log-level", "debug")
		_, err := c.try("read_course", `{"uri":"tags://all"}`)
		wantText(t, fmt.Sprint(err), status)
		if c.Close(); strings.Contains(fmt.Sprint(err)+c.Stderr(), "s3cr") {
			t.Errorf("the password is shown in %v or %s", err, c.Stderr())
		}
	}
}

func TestMalformedURLIsNotQuoted(t *testing.T) {
	for _, address := range []string{"ann:hunter2@127.0.0.1", "http://ann:hunter2%zz@127.0.0.1", "http://ann:12/hunter2@127.0.0.1", "http://ann:12#hunter2@127.0.0.1"} {
		_, err := course.New(&runtime.Host{Flags: map[string]string{"course": "demo", "couchdb": address}})
		if err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %v", address, err)
		}
	}
}

func TestLargeDatabaseIsPagedAndMayBeReplaced(t *testing.T) {
	db := newDatabase(t)
	c := start(t, "--couchdb", db.server, "--course", strings.TrimPrefix(db.name, "coursedb-"))
	c.call("import_course", `{"documents":%s}`, json.RawMessage(largeCourse(600)))
	want(t, start(t, "--couchdb", db.url()).read("cards://all"), "total", "600")
	want(t, c.read("cards://all"), "total", "600")

	c.refuses("import_course", `{"documents":[{"_id":"a","docType":"CARD"},{"_id":"b","docType":"CARD","_own":1}]}`, "nothing was imported", "_own")

	db.do(http.MethodDelete, "", "")
	c.refuses("read_course", `{"uri":"cards://all"}`, "no such database", "named coursedb-ID")
	db.do(http.MethodPut, "?q=1&n=1", "")
	want(t, c.read("cards://all"), "total", "0")
}

// ageless returns the URL of a proxy that hides when the database was made, as one made in the same second would.
func (db database) ageless() string {
	target, _ := url.Parse(db.server)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport = &http.Transport{DisableKeepAlives: true}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet || strings.Trim(r.URL.Path, "/") != db.name {
			proxy.ServeHTTP(w, r)
			return
		}
		answer := httptest.NewRecorder()
		proxy.ServeHTTP(answer, r)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(answer.Code)
		_, _ = io.WriteString(w, jsondoc.With(answer.Body.String(), "instance_start_time", `"0"`))
	}))
	db.t.Cleanup(front.Close)
	return strings.Replace(db.url(), target.Host, strings.TrimPrefix(front.URL, "http://"), 1)
}

func TestReplacedDatabaseIsToldByItsDocuments(t *testing.T) {
	db := newDatabase(t)
	c := start(t, "--couchdb", db.ageless())
	for _, cards := range [][]string{{"a", "b"}, {"c", "d"}, {"c", "e", "f", "g"}, {"g"}, {}, {"a"}} {
		db.do(http.MethodDelete, "", "")
		db.do(http.MethodPut, "?q=2&n=1", "")
		db.put("_design/own", `{}`)
		for _, id := range cards {
			db.put(id, `{"docType":"CARD"}`)
		}
		want(t, c.read("cards://all"), "cards.#.cardId", jsondoc.Of(cards))
	}
}

func TestPurgedCardGoesWithTheNextChange(t *testing.T) {
	db := newDatabase(t)
	db.put("a", `{"docType":"CARD"}`)
	c := start(t, "--couchdb", db.url())
	want(t, c.read("cards://all"), "cards.#.cardId", `["a"]`)
	db.do(http.MethodPost, "/_purge", `{"a":[`+db.do(http.MethodGet, "/a", "").Get("_rev").Raw+`]}`)
	db.put("b", `{"docType":"CARD"}`)
	want(t, c.read("cards://all"), "cards.#.cardId", `["b"]`)
}

func TestRealLearner(t *testing.T) {
	db := newDatabase(t)
	id, name := strings.TrimPrefix(db.name, "coursedb-"), newID()
	c := start(t, "--couchdb", db.url())
	c.call("import_course", `{"documents":%s}`, json.RawMessage(largeCourse(30)))
	c.newStrategy("P", "prescribed", `{"groups":[{"id":"g","targetCardIds":["c-000002","c-000003","c-000004"]}]}`)

	const elo = `{"global":{"score":1100,"count":9},"tags":{"topic-0":{"score":1200,"count":4}}}`
	const times = `"scheduledAt":"2026-01-01T00:00:00.000Z","reviewTime":"2026-01-03T00:00:00.000Z"`
	const progress = `{"groups":{"g":{"encounteredCardIds":["c-000003"],"sessionsSinceSurfaced":6}}}`
	user := createDatabase(t, "userdb-"+hex.EncodeToString([]byte(name)))
	user.put("CourseRegistrations", fmt.Sprintf(`{"courses":[{"courseID":"other","elo":5},{"courseID":%q,"elo":%s}]}`, id, elo))
	user.put("card_review_2026-01-03--24:00:00-000", fmt.Sprintf(`{"cardId":"c-000001","courseId":%q,%s}`, id, times))
	user.put("card_review_2026-01-03--24:00:00-001", `{"cardId":"c-000005","courseId":"other",`+times+`}`)
	user.put("cardH-"+id+"-c-000002", "{}")
	user.put("STRATEGY_STATE::"+id+"::UserTagPreferenceFilter", `{"data":{"boost":{"topic-1":0.5}}}`)
	user.put("STRATEGY_STATE::"+id+"::PrescribedProgress", `{"data":`+progress+`}`)
	before := user.do(http.MethodGet, "", "").Get("update_seq").Raw

	const arguments = `{"now":"2026-01-05T00:00:00Z","limit":30,"learner":`
	described := c.call("preview_pipeline", arguments+`{"id":%s,"elo":`+elo+`,"reviews":[{"cardId":"c-000001",`+times+`}],
		"seen":["c-000002"],"tagPreferences":{"topic-1":0.5},"prescribedState":`+progress+`}}`, name)
	want(t, c.call("preview_pipeline", arguments+`{"userName":%s}}`, name), "@this", described.Raw)
	want(t, user.do(http.MethodGet, "", ""), "update_seq", before)
	c.refuses("preview_pipeline", `{"learner":{"userName":"nobody"}}`, "no learner")
	stranger := newID()
	createDatabase(t, "userdb-"+hex.EncodeToString([]byte(stranger)))
	wantText(t, warnings(c.call("preview_pipeline", `{"learner":{"userName":%s}}`, stranger)), "is not registered")
}

func TestServerThatIsNotCouchDB(t *testing.T) {
	for message, serve := range map[string]http.HandlerFunc{
		"check that it is running": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"invalid character '<'":    func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") },
		"redirects":                func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) },
	} {
		front := httptest.NewServer(serve)
		address := strings.Replace(front.URL, "//", "//ann:hunter2@", 1)
		module, err := course.New(&runtime.Host{Flags: map[string]string{"course": "demo", "couchdb": address}})
		if err != nil {
			t.Fatal(err)
		}
		findings := module.Check(t.Context())
		wantText(t, fmt.Sprint(findings), "false", front.URL, message)
		if strings.Contains(fmt.Sprint(findings), "hunter2") {
			t.Errorf("the password is shown in %v", findings)
		}
		front.Close()
	}
}
