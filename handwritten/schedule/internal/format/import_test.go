package format_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/format"
)

const house = "1 0 2; 2 2 4.5; 3 4.5 9.5; 4 1 1.5; 5 9.5 12.5; 6 12.5 12.5"

func TestImportMSProject(t *testing.T) {
	c := connect(t)
	result := c.importFile(arguments{"content": readText(t, "testdata/office.xml")})
	c.wantOutline(result, "11 03-01T08:00 03-02T17:00; 12 03-02T08:00 03-05T17:00; 21 03-08T08:00 03-11T17:00; 22 03-11T17:00 03-14T17:00; "+
		"23 03-15T08:00 03-15T17:00; 30 03-17T08:00 03-17T17:00; 32 03-17T17:00 03-17T17:00")
	c.wantWarning(result, "inactive tasks were left out: 31")
	c.wantWarning(result, "not in the file were left out: 99 to 32")
	c.wantRoundTrips("Office", result)
}

func TestImportPrimavera(t *testing.T) {
	c := connect(t)
	result := c.importFile(arguments{"path": "testdata/bridge.xer"})
	c.wantOutline(result, "A10 03-01T08:00 03-02T16:00; A20 03-03T08:00 03-11T16:00; A30 03-15T08:00 03-16T16:00; "+
		"A40 03-16T08:00 03-16T16:00; A50 03-16T16:00 03-16T16:00; A60 03-03T08:00 03-16T16:00")
	if float := result.Schedule[2].TotalFloat; float != -1 {
		t.Errorf("a day past its constraint, A30 has float %v", float)
	}
	c.wantWarning(result, "cannot be met, so these have negative float: A20, A30")
	c.wantRoundTrips("bridge", result)
	c.refuses("import_schedule", arguments{"path": "testdata/bridge.xer", "project": "TUNNEL"}, "it has BRIDGE")
}

func TestAnImportedPlanCanBeReplanned(t *testing.T) {
	c := connect(t)
	c.importFile(arguments{"path": "testdata/office.xml"})
	result := c.replan(arguments{
		"schedule_name": "office", "now": "2027-03-04",
		"progress": []arguments{{"id": "11", "status": "done"}, {"id": "12", "status": "started", "remaining": 3}},
	})
	if got := outline(result); !strings.HasPrefix(got, "11 03-01T08:00 03-02T17:00; 12 03-02T08:00 03-08T17:00; 21 03-09T08:00 03-12T17:00") {
		t.Errorf("got %s", got)
	}
	c.wantRoundTrips("office", result)
}

func TestCSVAsPeopleKeepIt(t *testing.T) {
	c := connect(t)
	clean := readText(t, "testdata/house.csv")
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"clean":        clean,
		"UTF-16":       string(wide),
		"Windows-1252": strings.ReplaceAll(clean, "ç", "\xe7"),
		"old Mac":      strings.ReplaceAll(clean, "\n", "\r"),
		"title, total": "\uFEFFHouse plan, 2027\n\n" + strings.ReplaceAll(clean, "\n", "\r\n,,,,\r\n") + ",Total,13 days,,\n",
		"German": "sep=;\nNr.;Vorgang;Dauer (Tage);Vorgänger\n1;Clear;2\n2;Dig;2,5;1\n3;Cure;1 Woche;2\n4;Order the façade;0,5;1SS+1 Tag\n" +
			"5;Build;3 Tage?;\"3;4FS+1,5d\"\n6;Done;0;5\n",
		"by name": "id\tTask Name\tdays\tDepends on\n1\tClear\t2\t-\n2\tDig, then pour\t2.5\tclear\n3\tCure\t5\tDig, then pour\n" +
			"4\tOrder the façade\t.5\tClear FS-50%\n5\tBuild\t3\tDig, then pour, Cure and Order the façade\n6\tDone\tmilestone\t5.0\n",
	} {
		path := filepath.Join(t.TempDir(), "house.csv")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if result := c.importFile(arguments{"path": path}); outline(result) != house || result.Schedule[3].Name != "Order the façade" {
			t.Errorf("%s: got %s, and %q", name, outline(result), result.Schedule[3].Name)
		}
	}
}

func TestCSVShapes(t *testing.T) {
	c := connect(t)
	const dated = "Design 03-01T09:00 03-05T17:00; Build 03-08T09:00 03-19T17:00; Test 03-24T09:00 03-25T17:00"
	for text, want := range map[string]string{
		readText(t, "testdata/dated.csv"): dated,
		"Task,Start,End\nDesign,3/1/27,3/5/27\nBuild,8 Mar 2027,\"March 19, 2027\"\nTest,Wed 3/24/27,46471\n":     dated,
		"Activity,Description,Time,Immediate predecessors\nA,Dig,1,\nB,Fill,2,A\nC,Sow,1,A B\n":                   "A 0 1; B 1 3; C 3 4",
		"Task,Hours,Successors\nmix,1:30,2\nbake,2,\n":                                                            "mix 0 1.5; bake 1.5 3.5",
		"ID,Name,Duration,Predecessors,Outline Level\n1,Phase,9,,1\n2,a,1,,2\n3,b,2,,2\n4,c,1,1,1\n":              "2 0 1; 3 0 2; 4 2 3",
		"WBS,Task,Duration,After\n1,Phase,,\n1.1,a,2,\n2,b,1,1\n":                                                 "1.1 0 2; 2 2 3",
		"ID,WBS,Days\na,P.1,1\nb,P.1,1\nc,P.1.2,1\n":                                                              "a 0 1; b 0 1; c 0 1",
		"ID,Days,After,Parent\n1.0,1.0,,Phase\n2.0,2.0,1,Phase\n":                                                 "1 0 1; 2 1 3",
		"Task,Duration,Owner\na,2,Ann\nb,2,ann\n":                                                                 "a 0 2; b 2 4",
		"Task,Duration,Owner\na,2,Jo & Sam\nb,1,sam\nc,1,Health & Safety\nd,1,TBD\ne,1,TBD\nf,1,Jo/Lee\n":         "a 0 2; b 2 3; c 0 1; d 0 1; e 0 1; f 2 3",
		"Task,Duration,Dependent on\na,½ day,\nb,1 ½,a\n":                                                         "a 0 0.5; b 0.5 2",
		"Task,Duration,Predesesor Task IDs\nSum,1,\nb,1,Sum\n":                                                    "Sum 0 1; b 1 2",
		"ID,Days,Predecessor 1,Predecessor 2\n01,1,,\n02,2,-,\n03,1,1,2\n":                                        "01 0 1; 02 0 2; 03 2 3",
		"Task,Duration,Unit\na,2,weeks\nb,4,Hours\nc,3,\n":                                                        "a 0 10; b 0 0.5; c 0 3",
		"ID,Task,Days,After\n1,Design,,\n2,   Sketch,1,\n3,   Draw,2,2\n4,Build,3,1\n5,   Cut,3,\nAs of May,,,\n": "2 0 1; 3 1 3; 5 3 6",
		"ID, Task, Days\n1, a, 1\n2,  b, 2\n":                                                                     "1 0 1; 2 0 2",
		"ID,Days,After,Level\n9,5,,1\n1,,,1\n2,2,9,2\n3,1,,2\n4,1,1SS+1d,1\n":                                     "9 0 5; 2 5 7; 3 0 1; 4 1 2",
		"ID,Days,After,Level\n9,5,,1\n1,,9FF,1\n2,1,,2\n3,2,,2\n":                                                 "9 0 5; 2 0 1; 3 3 5",
		"Task,Duration,Unit\na,2,m2\n":                                                                            "a 0 2",
		"Name,Task,Duration\nAnn,Dig,1\nAnn,Fill,2\n":                                                             "Dig 0 1; Fill 0 2",
		"Task,Task name,Duration,After\n10,Dig,1,\n20,Fill,2,10\n":                                                "10 0 1; 20 1 3",
		"| ID | Task | Duration |\n|---|:--|---|\n| 1 | a | 2 |\n":                                                "1 0 2",
		"Task,Duration (calendar days),Start\na,7,2027-03-01\nb,1,TBD\n":                                          "a 03-01T09:00 03-08T09:00; b 03-01T09:00 03-02T09:00",
		"ID;Days;After\n1;1;\n2;1;1FS+1,5\n":                                                                      "1 0 1; 2 2.5 3.5",
	} {
		c.wantOutline(c.importFile(arguments{"content": text}), want)
	}
	c.wantOutline(c.importFile(arguments{"content": "Task,Duration,Start\na,1,03/04/2028\n", "date_order": "dmy"}), "a 04-03T09:00 04-03T17:00")
	c.wantWarning(c.importFile(arguments{"content": "Task,Duration,Colour\na,1,5\n"}), "not used: Colour")
	if result := c.importFile(arguments{"content": "Task,Description,Duration\nDig the hole,Mind the pipes,1\n"}); result.Schedule[0].Name != "Dig the hole" {
		t.Errorf("the task is called %q", result.Schedule[0].Name)
	}
}

func TestImportTakesACalendar(t *testing.T) {
	c := connect(t)
	const sheet = "Task,Duration,After\na,2 days,\nb,1 week,a\n"
	short := arguments{"working_days": []string{"mon", "tue", "wed", "thu"}, "hours": [][]string{{"08:00", "14:00"}}, "holidays": []string{"2027-03-02"}}
	result := c.importFile(arguments{"content": sheet, "start_date": "2027-03-01", "calendar": short, "time_zone": "Europe/Berlin"})
	c.wantOutline(result, "a 03-01T08:00 03-03T14:00; b 03-04T08:00 03-10T14:00")
	if got := *result.Schedule[0].StartDate; got != "2027-03-01T08:00:00+01:00" {
		t.Errorf("a starts at %s", got)
	}
	c.wantRoundTrips("imported", result)
	again := c.importFile(arguments{"content": c.export("imported", "csv"), "calendar": arguments{}, "time_zone": "Asia/Tokyo"})
	c.wantWarning(again, "calendar was ignored")
	c.wantWarning(again, "time_zone was ignored")
	c.wantWarning(c.importFile(arguments{"path": "testdata/bridge.xer", "calendar": short}), "calendar was ignored")
	c.wantWarning(c.importFile(arguments{"content": sheet, "calendar": short}), "start_date")
	c.refuses("import_schedule", arguments{"content": sheet, "calendar": arguments{"holidays": []string{"Easter"}}}, "calendar: holidays[0]")
}

func TestTimeOffAsCalendarsWriteIt(t *testing.T) {
	c := connect(t)
	week := func(calendar arguments) gen.Result {
		return c.importFile(arguments{"content": "Task,Days\na,5\n", "start_date": "2027-03-01", "time_zone": "Europe/Berlin", "calendar": calendar})
	}
	const tuesdays = "BEGIN:VEVENT\nDTSTART;VALUE=DATE:20270223\nRRULE:FREQ=WEEKLY\nEXDATE:20270301T230000Z\nEND:VEVENT\n"
	c.wantOutline(week(arguments{"ics": tuesdays}), "a 03-01T09:00 03-05T17:00")
	c.wantWarning(week(arguments{"ics": tuesdays + "BEGIN:VFREEBUSY\nFREEBUSY:20270302T090000Z/PT8H\nEND:VFREEBUSY\n"}), "VFREEBUSY")
	c.wantWarning(week(arguments{"hours": [][]string{{"9:00", "5:00"}}}), "24-hour clock")
	if warnings := week(arguments{"hours": [][]string{{"22:00", "06:00"}}}).Analysis.Warnings; len(warnings) > 0 {
		t.Errorf("a night shift gives %q", warnings)
	}
}

func TestBadFilesNameTheirFault(t *testing.T) {
	c := connect(t)
	const header = "ID,Task,Duration,Predecessors\n"
	office, bridge := readText(t, "testdata/office.xml"), readText(t, "testdata/bridge.xer")
	for text, want := range map[string]string{
		" ":                                                   "empty",
		"Dear Ann,\nhello":                                    "no CSV header",
		"ID,Task,Weight\n1,a,2\n":                             `columns: {"duration": "Weight"}`,
		header + "1,a,soon,\n":                                `line 2, column "Duration": "soon" is not a length`,
		header + "1,a,-1,\n":                                  "is not a length",
		header + "1,a,a few days,\n":                          "is not a length",
		header + "1,a,\"1,500\",\n":                           "fraction or thousands",
		header + "1,a,,\n":                                    "has no duration",
		header + "1,a,1,\n1,b,1,\n":                           "also on line 2",
		header + "1,Design,1,\n2,b,1,Desing\n":                `did you mean "Design"`,
		header + "1,a,1,\n2,b,1,\n3,c,1,1,2\n":                "line 4 has 5 cells",
		header + "1,\"a,1,\n2,b,1,\n":                         "line 2: a quoted cell",
		header + "1,a,1,2\n2,b,1,1\n":                         "ircular",
		"Task,Duration,Start\na,1,03/04/2027\n":               "date_order",
		header + "1,a,2,5,\n5,b,1,\n":                         "if the duration is 2,5",
		"ID;Days;After\n1;1;\n2;1;1FS+1,5\n5;1;\n":            "one lag, or a lag and task 5",
		"Task,Days,After\nDesign,,\nb,1,Design\n":             "line 2 was taken for a heading",
		"ID,Days,After,Level\n1,,,1\n2,4,,2\n3,1,1FS+50%,1\n": "no duration to take 50% of",
		"<html></html>":                                       "not the <Project>",
		office[:len(office)/2]:                                "cut short",
		strings.Replace(office, "PT16H0M0S", "x", 1):          `task UID 11 ("Measure"): Duration "x"`,
		strings.Replace(office, ">99<", ">32<", 1):            "32",
		strings.Replace(office, ">11</P", ">10</P", 1):        "one is part of the other",
		bridge[:len(bridge)/2]:                                "cut short",
		strings.Replace(bridge, "f|16:00)", "", 1):            "line 7, calendar",
	} {
		c.refuses("import_schedule", arguments{"content": text}, want)
	}
	c.refuses("import_schedule", arguments{}, "content, or its path")
	c.refuses("import_schedule", arguments{"path": "testdata"}, "folder")
	c.refuses("import_schedule", arguments{"path": "testdata/none.csv"}, "no such file")
}

func TestPathsAreRefusedOverHTTP(t *testing.T) {
	transport := &mcp.StreamableClientTransport{Endpoint: runtimetest.StartHTTP(t, server()).URL + "/mcp"}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	c := client{t, runtime.Connect(session)}
	c.refuses("import_schedule", arguments{"path": "testdata/house.csv"}, "stdio and the command line only")
	c.importFile(arguments{"content": readText(t, "testdata/house.csv")})
	path := filepath.Join(t.TempDir(), "plan.csv")
	c.refuses("export_schedule", arguments{"schedule_name": "imported", "format": "csv", "path": path}, "stdio and the command line only")
	if _, err := os.Stat(path); err == nil {
		t.Error("the file was written")
	}
}

func TestBenchmarksReadHoweverTheyAreSaved(t *testing.T) {
	c := connect(t)
	for _, extension := range []string{"mm", "sch", "rcp", "rcmp"} {
		clean := readText(t, "../psplib/testdata/small."+extension)
		want := outline(c.importFile(arguments{"content": clean}))
		for _, text := range []string{strings.ReplaceAll(clean, "\n", "\r"), "\ufeff" + clean + "\x1a"} {
			c.wantOutline(c.importFile(arguments{"content": text}), want)
		}
	}
}

func fuzzFormat(f *testing.F, named gen.ImportFormat, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(readText(f, "testdata/"+seed)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := format.Read(data, &gen.ImportScheduleInput{Format: &named})
		if err != nil {
			return
		}
		ids := map[string]bool{}
		for _, a := range file.Request("fuzzed").Activities {
			if ids[a.ID] {
				t.Errorf("the id %q is used twice", a.ID)
			}
			ids[a.ID] = true
		}
		file.Original().Review(file.BaselineRows())
	})
}

func FuzzCSV(f *testing.F) {
	fuzzFormat(f, "csv", "house.csv", "dated.csv", "exported.csv", "jira.csv", "asana.csv", "gantt.csv", "three-point.csv", "progress.csv")
}
func FuzzP6XML(f *testing.F)        { fuzzFormat(f, "p6xml", "depot.xml") }
func FuzzGanttProject(f *testing.F) { fuzzFormat(f, "gan", "garden.gan") }
func FuzzXER(f *testing.F)          { fuzzFormat(f, "xer", "bridge.xer") }

func FuzzMSPDI(f *testing.F) {
	const settings = `<!--Tenon settings {"constraints": {"time_unit": "hour", "projects": {"p": {"due": 1}}}}-->`
	exported := projectXML(settings, taskXML(1, 8, field("Active", 0)), taskXML(2, 8, after(1), `<!--Tenon settings {"project": "p", "links": [{"uid": "1"}]}-->`))
	f.Add([]byte(exported["content"].(string)))
	fuzzFormat(f, "mspdi", "office.xml", "mspdi-silent-loss.xml", "exception-over-recurring.xml")
}
