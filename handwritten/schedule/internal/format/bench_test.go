package format_test

import (
	"fmt"
	"strings"
	"testing"

	gen "github.com/tenon/tenon/generated/schedule"
)

// longSheet has phases of 50 activities, with two links and one of 200 people each.
func longSheet(activities int) string {
	var text strings.Builder
	text.WriteString("ID,Task,Phase,Days,After,Owner\n1,Begin,Phase 0,1,,\n")
	for i := 2; i <= activities; i++ {
		fmt.Fprintf(&text, "%d,Activity number %[1]d,Phase %d,%d,\"%d, %dSS+1\",Person %d\n", i, i/50, 1+i%5, max(i-20-i%17, 1), max(i-40-i%31, 1), i%200)
	}
	return text.String()
}

// longXER is [longSheet] as Primavera has it, with as many columns.
func longXER(activities int) string {
	filler, columns := strings.Repeat("\t0.0000", 55), numbered("\tother%d", 55)
	var tasks, links strings.Builder
	for i := 1; i <= activities; i++ {
		fmt.Fprintf(&tasks, "%%R%s\t%d\t1\tA%[2]d\tActivity number %[2]d\t%d\n", filler, i, 8+8*(i%5))
		if i > 80 {
			fmt.Fprintf(&links, "%%R\t%d\t%d\tPR_FS\t0\n%%R\t%[1]d\t%[3]d\tPR_SS\t8\n", i, i-20-i%17, i-40-i%31)
		}
	}
	return "ERMHDR\n%T\tPROJECT\n%F\tproj_id\tproj_short_name\tplan_start_date\n%R\t1\tP\t2027-03-01 08:00\n" +
		"%T\tTASK\n%F" + columns + "\ttask_id\tproj_id\ttask_code\ttask_name\ttarget_drtn_hr_cnt\n" + tasks.String() +
		"%T\tTASKPRED\n%F\ttask_id\tpred_task_id\tpred_type\tlag_hr_cnt\n" + links.String() + "%E\n"
}

func BenchmarkFiles(b *testing.B) {
	for _, activities := range []int{50, 5000} {
		c := connect(b)
		run := func(name, tool string, args arguments) {
			b.Run(fmt.Sprint(name, "/", activities), func(b *testing.B) {
				for b.Loop() {
					if _, err := c.try(tool, args); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		sheet := arguments{"path": c.save("long.csv", longSheet(activities)), "schedule_name": "long", "start_date": monday, "level_resources": false}
		c.importFile(sheet)
		workbook := c.save("long.xlsx", "")
		call[gen.ExportScheduleOutput](c, "export_schedule", arguments{"schedule_name": "long", "format": "xlsx", "path": workbook, "overwrite": true})
		// MS Project writes some 60 more fields for each task and assignment than an export has.
		unread := numbered("\t\t\t<UnreadField%[1]d>PT0H0M0S</UnreadField%[1]d>\n", 60)
		project := strings.NewReplacer("<Task>", "<Task>"+unread, "<Assignment>", "<Assignment>"+unread).Replace(xmlComments.ReplaceAllString(c.export("long", "mspdi"), ""))
		for _, file := range [][2]string{{"csv", sheet["path"].(string)}, {"xlsx", workbook}, {"mspdi", c.save("long.xml", project)}, {"xer", c.save("long.xer", longXER(activities))}} {
			run("import-"+file[0], "import_schedule", arguments{"path": file[1], "schedule_name": "again", "start_date": monday, "level_resources": false})
		}
		run("render", "render_schedule", arguments{"schedule_name": "long", "offset": activities / 2})
		for _, format := range []string{"csv", "xlsx", "mspdi", "ics", "svg"} {
			run("export-"+format, "export_schedule", arguments{"schedule_name": "long", "format": format})
		}
		b.Run(fmt.Sprint("page/", activities), func(b *testing.B) {
			for b.Loop() {
				if _, err := c.session.ReadResource(b.Context(), "ui://tenon/schedule/long?offset=0"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
