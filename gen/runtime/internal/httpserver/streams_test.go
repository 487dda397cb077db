package httpserver

import (
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"testing/synctest"
	"time"
)

func TestWritesWaitForASlowClientButNotAStoppedOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		defer near.Close()
		go func() {
			for range 4 {
				time.Sleep(writeTimeout - time.Second)
				_, _ = io.CopyN(io.Discard, far, 256<<10)
			}
		}()
		conn := &patientConn{Conn: near}
		if n, err := conn.Write(make([]byte, 2<<20)); n != 1<<20 || !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("wrote %d bytes, then %v", n, err)
		}
		began := time.Now()
		_ = conn.SetWriteDeadline(began.Add(time.Second))
		if _, err := conn.Write([]byte("x")); err == nil || time.Since(began) != time.Second {
			t.Errorf("a handler's own deadline gave %v after %v", err, time.Since(began))
		}
	})
}
