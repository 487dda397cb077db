package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime/runtimetest"
)

// listOf joins n texts, in which # stands for the number of each.
func listOf(n int, text, separator string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(text, "#", fmt.Sprint(i+1))
	}
	return strings.Join(items, separator)
}

// Each of these requests would take minutes, or gigabytes, if it were spelt out.
func TestScheduleLimitsUnderACap(t *testing.T) {
	binary := runtimetest.Build(t, "github.com/tenon/tenon/cmd/tenon")
	planOf := func(fields string) string { return toolCall("schedule_activities", `{"schedule_name":"x",`+fields+`}`) }
	taskWith := func(method, state string) string {
		return planOf(`"activities":[{"id":"x","task":"t","args":["a"]}],"constraints":{"state":{` + state + `}},` +
			`"domain":{"actions":[{"name":"do","duration":1}],"tasks":[{"name":"t","parameters":["?a"],"methods":[` + method + `]}]}`)
	}
	inheriting := func(steps int, resources string) string {
		return planOf(`"resources":{` + resources + `},"activities":[{"id":"x","resources":{` + resources + `},` +
			`"methods":[{"steps":[` + listOf(steps, `{"id":"s#","duration":1}`, ",") + `]}]}]`)
	}
	file := func(content string) string { return toolCall("import_schedule", `{"content":"`+content+`"}`) }
	longName := strings.Repeat("r", 100_000)
	for name, test := range map[string]struct {
		message, want string
		mebibytes     int
	}{
		"an argument that triples": {taskWith(`{"steps":[{"task":"t","args":["g(?a,?a,?a)"]}]}`, ""), "1000 bytes", 600},
		// The cap also counts what the runtime reserves and never touches.
		"eight free variables":   {taskWith(`{"requires":{`+listOf(8, `"p(?v#)":true`, ",")+`},"steps":[{"task":"do"}]}`, listOf(25, `"p(o#)":true`, ",")), "Scheduled 2 activities", 200},
		"inherited resources":    {inheriting(15_000, listOf(800, `"r#":1`, ",")), "limit of 1000000", 600},
		"an inherited long name": {inheriting(15_000, `"`+longName+`":1`), "text-bytes", 600},
		"empty objects":          {planOf(`"activities":[{}` + strings.Repeat(",{}", 10_000_000) + `]`), "/activities", 600},
		"empty elements":         {file("<Project>" + strings.Repeat("<a/>", 7_000_000) + "</Project>"), "limit of 5000000", 600},
		"cells in one row":       {file(`Name,Duration\na,1` + strings.Repeat(",", 20_000_000)), "limit of 4096 columns", 600},
		"a long name in every task": {file("<Project><StartDate>2027-03-01T08:00:00</StartDate><Tasks>" + listOf(20_000, "<Task><UID>#</UID><Duration>PT8H</Duration></Task>", "") +
			"</Tasks><Resources><Resource><UID>1</UID><Type>1</Type><Name>" + longName + "</Name></Resource></Resources><Assignments>" +
			listOf(20_000, "<Assignment><TaskUID>#</TaskUID><ResourceUID>1</ResourceUID></Assignment>", "") + "</Assignments></Project>"), "text-bytes", 600},
	} {
		ask := overStdio(t, capped(t, binary, test.mebibytes, 10))
		wantReply(t, name, ask(test.message), test.want)
		wantReply(t, "the call after "+name, ask(toolCall("list_universes", "{}")), `"sol"`)
	}

	// Mermaid repeats the name of a phase each time that its section goes on.
	ask := overStdio(t, capped(t, binary, 600, 10))
	wantReply(t, "the phases", ask(planOf(`"summaries":[{"id":"all","name":"`+longName+`"},`+listOf(20_000, `{"id":"p#","parent":"all"}`, ",")+`],`+
		`"activities":[`+listOf(20_000, `{"id":"a#","duration":1,"parent":"p#"}`, ",")+`]`)), "Scheduled 20000 activities")
	wantReply(t, "their chart", ask(toolCall("export_schedule", `{"schedule_name":"x","format":"mermaid"}`)), "export-content-bytes")
}
