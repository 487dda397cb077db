package httpserver

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestBigBodiesWaitForRoomAndSmallOnesDoNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const unstated = -1
		b, big := newBodies(), strings.Repeat("x", smallBody+1)
		post := func(body string, length int64, serve http.HandlerFunc) *httptest.ResponseRecorder {
			w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
			r.ContentLength = length
			b.admit(w, r, serve)
			return w
		}
		echo := func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) }
		for _, length := range []int64{32 << 20, 32 << 20, 32 << 20, unstated} {
			go post(big, length, func(http.ResponseWriter, *http.Request) { time.Sleep(70 * time.Second) })
		}
		synctest.Wait()

		began := time.Now()
		for _, c := range []struct {
			body   string
			length int64
			status int
			at     time.Duration
		}{
			{"small", 5, 200, 0},
			{big[1:], unstated, 200, 0},
			{big, smallBody + 1, 503, 30 * time.Second},
			{big, unstated, 503, 60 * time.Second},
			{big, unstated, 200, 70 * time.Second},
		} {
			w := post(c.body, c.length, echo)
			if w.Code != c.status || time.Since(began) != c.at || (w.Body.String() == c.body) != (c.status == 200) {
				t.Errorf("%d bytes, stated as %d: %d after %v, with %.100s", len(c.body), c.length, w.Code, time.Since(began), w.Body)
			}
		}
	})
}
