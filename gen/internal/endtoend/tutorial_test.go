package endtoend

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// block is a fenced block of the tutorial: a file if the line before names one, or a console session.
var block = regexp.MustCompile("(?ms)(?:^`([^`\n]+)`:\n\n)?^```(\\w+)\n(.*?)^```$")

// TestTutorial follows the tutorial and the pages that go on from it in a new project: it writes each file, runs each
// command, and looks for each line of output.
func TestTutorial(t *testing.T) {
	p := newProjectAs(t, "example.com/you/notes")
	p.run("go", "test", "./...")
	if linked := p.run("go", "list", "-deps", "./cmd/notes"); regexp.MustCompile(`tenon/(generated|handwritten)|sqlite|pgx|serial|jennifer|yaml`).MatchString(linked) {
		t.Errorf("a new project links more than the runtime:\n%s", linked)
	}
	t.Setenv("NOTES_DATA", t.TempDir())
	for _, page := range []string{"tutorial.md", "howto/own-types.md", "howto/test.md", "howto/second-version.md"} {
		p.followPage("../../../docs/" + page)
	}
}

func (p project) followPage(page string) {
	text, err := os.ReadFile(page)
	if err != nil {
		p.Fatal(err)
	}
	commands := 0
	for _, match := range block.FindAllStringSubmatch(string(text), -1) {
		if match[1] != "" {
			p.write(match[1], match[3])
		} else if match[2] == "console" {
			for _, step := range strings.Split("\n"+match[3], "\n$ ")[1:] {
				p.follow(step)
				commands++
			}
		}
	}
	if commands < 2 {
		p.Errorf("only %d commands were found in %s", commands, page)
	}
}

// follow runs a command. One with no output shown must succeed.
func (p project) follow(step string) {
	command, shown, _ := strings.Cut(strings.TrimSpace(step), "\n")
	if shown != "" {
		command += " || true"
	}
	got := strings.Join(strings.Fields(p.run("sh", "-c", command)), "")
	for line := range strings.Lines(shown) {
		if !strings.Contains(got, strings.Join(strings.Fields(line), "")) {
			p.Fatalf("%s\nprinted %s\nwithout %s", command, got, line)
		}
	}
}
