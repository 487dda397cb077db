package page_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
	"github.com/tenon/tenon/generated/content"
	"github.com/tenon/tenon/handwritten/internal/page/browsertest"
	"github.com/tenon/tenon/handwritten/schedule"
)

const house, token = "House / <b>?#%", "a-token-that-is-long-enough"

var server = runtime.Server{Catalog: content.Server, Modules: map[string]runtime.Constructor{"schedule": schedule.New}}

// site is an HTTP server, and a second server on the same data through which the plans change.
type site struct {
	testing.TB
	http   *runtimetest.HTTPServer
	writer *runtimetest.Session
}

func open(t testing.TB, flags ...string) *site {
	s := &site{TB: t, http: runtimetest.StartHTTP(t, server, flags...)}
	s.writer = runtimetest.Start(t, server, "--data", s.http.DataDir)
	return s
}

func (s *site) call(tool, format string, args ...any) {
	s.Helper()
	if _, err := s.writer.CallTool(s.Context(), tool, json.RawMessage(fmt.Sprintf(format, args...))); err != nil {
		s.Fatalf("%s: %.800v", tool, err)
	}
}

func day(offset int) string {
	now := time.Now()
	return now.AddDate(0, 0, offset-int(now.Weekday()+6)%7-14).Format(time.DateOnly)
}

func houseRequest() string {
	return fmt.Sprintf(`{"schedule_name": %q, "constraints": {"start_date": %q},
		"resources": {"Ann": {"calendar": {"holidays": ["%s/%s"]}}, "Bo": 1},
		"summaries": [{"id": "ground", "name": "Groundwork"}, {"id": "shell", "name": "Shell"}],
		"activities": [
			{"id": "dig", "name": "Dig <img src=x onerror=alert(1)>", "duration": 4, "parent": "ground", "resources": ["Ann"]},
			{"id": "pour", "name": "Pour the slab", "duration": 5, "parent": "ground", "dependencies": ["dig"], "resources": ["Bo"]},
			{"id": "order", "name": "Order windows", "duration": 2, "parent": "shell", "resources": ["Ann"], "dependencies": [{"id": "dig", "type": "SS"}]},
			{"id": "walls", "name": "Walls", "duration": 8, "parent": "shell", "dependencies": ["pour"], "resources": ["Ann"], "notes": "Lime mortar"},
			{"id": "roof", "name": "Roof", "duration": 4, "parent": "shell", "dependencies": ["walls", "order"], "resources": ["Bo"]},
			{"id": "keys", "name": "Hand over", "duration": 0, "dependencies": ["roof"]}]}`, house, day(0), day(16), day(18))
}

func lateSlab() string {
	return fmt.Sprintf(`{"schedule_name": %q, "now": %q, "progress": [{"id": "dig", "status": "done"}, {"id": "order", "status": "done"},
		{"id": "pour", "status": "started", "remaining": 4}]}`, house, day(10))
}

const (
	shownIDs = `$$(".row").map((row) => row.dataset.id).join(" ")`
	isLive   = `$("#status").textContent === "Live"`
)

// painted counts the canvas's pixels of one of the style sheet's colours.
func painted(colour string) string {
	return fmt.Sprintf(`(() => {
		const canvas = $("#bars"), { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
		canvas.style.color = "var(--%s)";
		const wanted = getComputedStyle(canvas).color.match(/\d+/g).slice(0, 3);
		let count = 0;
		for (let i = 0; i < data.length; i += 4) count += data[i + 3] > 0 && wanted.every((value, k) => Math.abs(data[i + k] - value) < 4);
		return count;
	})()`, colour)
}

func awaitRows(b *browsertest.Browser, ids string) { b.Await(fmt.Sprintf("%s === %q", shownIDs, ids)) }

func TestThePageOfAProjectUnderWay(t *testing.T) {
	b, s := browsertest.Start(t), open(t)
	b.Open(s.http.URL + "/schedules")
	b.Await(`$("#notice").textContent.includes("No plan is stored")`)
	s.call("schedule_activities", "%s", houseRequest())
	s.call("schedule_activities", `{"schedule_name": "Presses", "resources": {"press": {"setup_times": {"red": {"blue": 1}, "blue": {"red": 2}}}}, "activities": [
		{"id": "a", "duration": 2, "family": "red", "resources": ["press"]}, {"id": "b", "duration": 3, "family": "blue", "resources": ["press"]}]}`)
	b.Await(`$$("#plans a").length === 2`)
	b.Screenshot("schedule-list")
	b.Click("#plans a")
	const all = "ground dig pour shell order walls roof keys"
	awaitRows(b, all)
	b.Await(painted("critical") + " > 3000 && " + painted("today") + " > 300 && " + painted("agreed") + ` === 0 && !$(".row img") && !$("h1 b")`)

	t.Run("a baseline and a replan arrive live", func(t *testing.T) {
		b := b.For(t)
		s.call("manage_schedule", `{"schedule_name": %q, "action": "set_baseline"}`, house)
		b.Await(painted("agreed") + " > 1000")
		s.call("replan_schedule", "%s", lateSlab())
		b.Await(`/days behind its baseline/.test($("#summary").textContent) && ` + painted("done") + " > 1000")
	})
	t.Run("a click says why", func(t *testing.T) {
		b := b.For(t)
		b.Click(`[data-id="walls"]`)
		b.Await(`$("#facts").textContent.includes("days late") && $("#notes").textContent === "Lime mortar" && $("#why").textContent.includes("Pour the slab")`)
		b.Screenshot("schedule-why")
		b.Click("#why button")
		b.Await(`$("#name").textContent === "Pour the slab"`)
		b.Type(browsertest.Escape)
		b.Await(`$("#details").hidden && document.activeElement.id === "view"`)
	})
	t.Run("the keyboard folds and zooms", func(t *testing.T) {
		b := b.For(t)
		b.Eval(`$("#view").focus()`)
		b.Type(browsertest.Home + browsertest.Left)
		awaitRows(b, "ground shell order walls roof keys")
		b.Type(browsertest.Right + browsertest.Down + browsertest.Enter + "+++")
		awaitRows(b, all)
		b.Await(`$("#name").textContent.startsWith("Dig") && $("#view").scrollWidth > 2 * $("#view").clientWidth`)
		b.Await(`$("#" + $("#view").getAttribute("aria-activedescendant")).dataset.id === "dig"`)
		b.Screenshot("schedule-zoomed")
		b.Type(browsertest.Escape + "f")
		b.Await(`$("#view").scrollWidth === $("#view").clientWidth`)
	})
	t.Run("one person's work, load and leave", func(t *testing.T) {
		b := b.For(t)
		b.Eval(`$("#person").focus()`)
		b.Type("Ann")
		awaitRows(b, "ground dig shell order walls")
		b.Await(painted("load") + " > 3000 && " + painted("leave") + " > 3000")
		b.Screenshot("schedule-person")
		b.Type(browsertest.Home)
		b.Click("#critical")
		awaitRows(b, "ground pour shell walls roof keys")
		b.Click("#critical")
	})
	t.Run("on a phone", func(t *testing.T) {
		b := b.For(t)
		b.Resize(375, 700)
		b.Await(`$("#stage").offsetWidth <= 375 && document.body.scrollWidth <= 375`)
		b.Click(`[data-id="roof"] .name`)
		b.Await(`$("#why").children.length > 1 && $("#view").clientHeight > 150`)
		b.Screenshot("schedule-phone")
		b.Resize(1280, 800)
	})
	t.Run("without dates, with setups", func(t *testing.T) {
		b := b.For(t)
		b.Click("#back")
		b.Await(`!$("#plans").hidden && ` + isLive)
		b.Click(`#plans a[href="#Presses"]`)
		b.Await(`$("#today").disabled && ` + painted("setup") + " > 300")
		b.Screenshot("schedule-setups")
	})
	if messages := b.ConsoleErrors(); len(messages) > 0 {
		t.Errorf("the console has %q", messages)
	}
	s.call("manage_schedule", `{"schedule_name": "Presses", "action": "delete"}`)
	b.Await(`$("#plan").hidden && $("#notice").textContent.includes("Presses")`)
}

func TestEightTabsFollowThroughARestart(t *testing.T) {
	b, s := browsertest.Start(t), open(t)
	s.call("import_schedule", `{"schedule_name": "p", "content": "Task,Days\na,1\n"}`)
	var tabs []browsertest.Tab
	for range 8 {
		tabs = append(tabs, b.NewTab(s.http.URL+"/schedules/#p"))
		awaitRows(b, "a")
	}
	s.http.Stop()
	b.Await(`$("#status").textContent === "Reconnecting" && ` + shownIDs + ` === "a"`)
	s.call("replan_schedule", `{"schedule_name": "p", "now": 0, "add": [{"id": "b", "duration": 2}]}`)
	runtimetest.StartHTTP(t, server, "--data", s.http.DataDir, "--http", strings.TrimPrefix(s.http.URL, "http://"))
	for _, tab := range tabs {
		b.Switch(tab)
		awaitRows(b, "a b")
		b.Await(isLive)
	}
}

func TestALongPlanDrawsOnlyWhatIsInView(t *testing.T) {
	b, s := browsertest.Start(t), open(t)
	sheet := "ID,Phase,Days,After,Owner\n"
	for i := 1; i <= 5000; i++ {
		sheet += fmt.Sprintf("%d,Phase %d,%d,%s,Person %d\n", i, (i-1)/50, 1+i%5, strings.TrimPrefix(fmt.Sprint(max(i-1-i%17, 0)), "0"), i%40)
	}
	s.call("import_schedule", `{"schedule_name": "long", "content": %q, "start_date": "2027-03-01", "level_resources": false}`, sheet)
	b.Open(s.http.URL + "/schedules/#long")
	b.Await(isLive + ` && $("#view").ariaRowCount === "5100" && $$(".row").length < 40`)
	b.Eval(`$("#view").focus()`)
	b.Type("++++++++" + browsertest.End)
	b.Await(`$$(".row").at(-1).dataset.id === "5000" && $$(".row").length < 40 && ` + painted("normal") + " > 300")
	b.Screenshot("schedule-long")
	// The page paints in an animation frame of its own, which these two enclose.
	t.Log("milliseconds of script in a frame of scrolling:", b.Eval(`await (async () => {
		const times = [], frame = () => new Promise(requestAnimationFrame);
		for (let i = 0; i < 40; i++) {
			const before = frame().then(() => performance.now());
			$("#view").scrollTop -= 700;
			$("#view").dispatchEvent(new Event("scroll"));
			await frame();
			times.push(performance.now() - await before);
		}
		return times.sort((a, b) => a - b)[20];
	})()`))
	b.Click("#fold")
	b.Await(`$("#view").ariaRowCount === "100"`)
}

func TestTheViewInAChat(t *testing.T) {
	b := browsertest.Start(t)
	chat := b.OpenChat(runtimetest.Build(t, "github.com/tenon/tenon/cmd/tenon"), "serve", "--toolsets", "schedule", "--data", t.TempDir())
	chat.Show("import_schedule", `{"content": "Task,Days\na,1\n"}`)
	awaitRows(b, "a")
	chat.Call("schedule_activities", houseRequest())
	chat.Show("render_schedule", fmt.Sprintf(`{"schedule_name": %q}`, house))
	b.Await(isLive + ` && $("#back").hidden && ` + painted("critical") + " > 1000")
	chat.Call("replan_schedule", lateSlab())
	b.Await(`$("#summary").textContent.includes("version 2")`)
	b.Eval(`$('[data-id="walls"]').click()`)
	b.Await(`$("#why").textContent.includes("Pour the slab")`)
	b.Screenshot("schedule-chat")
}

func TestTheRoutesAreGuardedAndReadOnly(t *testing.T) {
	s := open(t, "--token", token)
	s.call("import_schedule", `{"schedule_name": "p", "content": "Task,Days\nsecret,1\n"}`)
	for _, c := range []struct {
		method, path, token string
		status              int
		holds               string
	}{
		{"GET", "chart?name=p&offset=0", token, 200, `"secret"`},
		{"GET", "chart?name=p&offset=99999", token, 200, `"rows_total":1`},
		{"GET", "chart?name=q", token, 404, "no plan"},
		{"GET", "chart?name=p&offset=0", "", 401, ""},
		{"GET", "plans", "", 401, ""},
		{"POST", "chart?name=p", token, 405, ""},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), c.method, s.http.URL+"/schedules/"+c.path, nil)
		if c.token != "" {
			request.Header.Set("Authorization", "Bearer "+c.token)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		if response.Body.Close(); response.StatusCode != c.status || !strings.Contains(string(body), c.holds) {
			t.Errorf("%s %s: %d %.200s", c.method, c.path, response.StatusCode, body)
		}
	}
}

func TestSigningInLeadsBackToThePlan(t *testing.T) {
	b, s := browsertest.Start(t), open(t, "--token", token)
	s.call("import_schedule", `{"schedule_name": "p", "content": "Task,Days\na,1\n"}`)
	b.Open(s.http.URL + "/schedules/#p")
	b.Await(`$("input[type=password]")`)
	b.Click("input[type=password]")
	b.Type(token + browsertest.Enter)
	awaitRows(b, "a")
}
