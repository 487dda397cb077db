package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/blank"
	"github.com/tenon/tenon/handwritten/internal/table"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// ankiLayout is what the #key:value lines at the top of an export say.
type ankiLayout struct {
	separator rune
	plain     bool
	tags      []string
	// columns are the indexes of guid, notetype, deck and tags.
	columns map[string]int
}

func readAnkiLayout(text string) (layout ankiLayout, rest string, lines int) {
	layout = ankiLayout{separator: '\t', columns: map[string]int{"guid": -1, "notetype": -1, "deck": -1, "tags": -1}}
	separators := map[string]rune{"tab": '\t', "comma": ',', "semicolon": ';', "space": ' ', "pipe": '|', "colon": ':'}
	for rest = text; strings.HasPrefix(rest, "#") || strings.HasPrefix(rest, "\n"); lines++ {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		key, value, _ := strings.Cut(strings.TrimPrefix(line, "#"), ":")
		key = strings.ToLower(key)
		word := strings.ToLower(strings.TrimSpace(value))
		switch name, isColumn := strings.CutSuffix(key, " column"); {
		case isColumn && slices.Contains([]string{"guid", "notetype", "deck", "tags"}, name):
			number, _ := strconv.Atoi(word)
			layout.columns[name] = number - 1
		case key == "separator" && value != "":
			literal, _ := utf8.DecodeRuneInString(value)
			layout.separator = cmp.Or(separators[word], literal)
		case key == "html":
			layout.plain = word == "false"
		case key == "tags":
			layout.tags = strings.Fields(value)
		}
	}
	return layout, rest, lines
}

// ReadAnki reads Anki's "Notes in Plain Text". A note's first field is the question, and its second the answer.
// A cloze note gives a card for each deletion.
func ReadAnki(text string, options Options) (*Sheet, error) {
	layout, text, skipped := readAnkiLayout(unixLines(text))
	// Blank lines in the place of the header keep the numbers of the others.
	rows, err := table.Split(strings.Repeat("\n", skipped)+text, layout.separator, spec.LimitSheetCards+1)
	if err != nil {
		return nil, err
	}
	s := &Sheet{options: options, HasTags: layout.columns["tags"] >= 0, HasMedia: !layout.plain}
	special, leftOut := slices.Collect(maps.Values(layout.columns)), 0
	for _, row := range rows {
		if s.isHopeless() {
			break
		}
		if !s.fits(row.Line, row.Cells...) {
			continue
		}
		fields := []string{}
		for column, cell := range row.Cells {
			if !slices.Contains(special, column) {
				fields = append(fields, cell)
			}
		}
		used, err := s.addNote(row, append(fields, "", ""), layout)
		if err != nil {
			return nil, err
		}
		if strings.TrimSpace(strings.Join(fields[min(used, len(fields)):], "")) != "" {
			leftOut++
		}
	}
	if leftOut > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("further fields have no place on a fill-in card, and are left out of %s. "+
			"If one of them holds the tags, put #tags column:N in the first line", words.Count(leftOut, "note")))
	}
	if s.backMedia > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("media on the back would give the answer away, and are left out of %s", words.Count(s.backMedia, "note")))
	}
	return s.finish()
}

// addNote returns how many of the fields it used.
func (s *Sheet) addNote(row table.Row, fields []string, layout ankiLayout) (used int, err error) {
	note := Card{Line: row.Line, ID: row.At(layout.columns["guid"]), Tags: append(strings.Fields(row.At(layout.columns["tags"])), layout.tags...)}
	ask := func(card Card, front, back string) error {
		question, files := readField(front, layout.plain, true)
		if card.Media, err = s.loadMedia(card.Line, files); err != nil {
			return err
		}
		if strings.Contains(question, "::image-occlusion:") {
			s.fault(card.Line, errors.New("an image occlusion cannot be a fill-in card; leave the note out"))
			return nil
		}
		if ankiCloze().MatchString(question) {
			return s.addClozes(card, question, false)
		}
		if question == "" && files == nil {
			s.fault(card.Line, errors.New("the note's front is empty"))
			return nil
		}
		answer, _ := readField(back, layout.plain, false)
		if answer = strings.Join(strings.Fields(answer), " "); answer == "" {
			s.fault(card.Line, errors.New("the note has no cloze deletion, and no text on its back to be the answer; give it some, or leave it out"))
			return nil
		}
		card.Text = strings.TrimSpace(spaceProducts(question) + "\n\n" + blank.Spell(answer, nil))
		return s.add(card, false)
	}
	if err := ask(note, fields[0], fields[1]); err != nil || ankiCloze().MatchString(fields[0]) {
		return 1, err
	}
	switch noteType := strings.ToLower(row.At(layout.columns["notetype"])); {
	case strings.Contains(noteType, "optional reversed") && strings.TrimSpace(fields[2]) == "":
	case strings.Contains(noteType, "reversed"):
		return 3, ask(numbered(note, "r"), fields[1], fields[0])
	}
	if ankiMedia().MatchString(fields[1]) {
		s.backMedia++
	}
	return 2, nil
}

// numbered returns one of the several cards of a row.
func numbered(card Card, suffix string) Card {
	if card.ID != "" {
		card.ID += "-" + suffix
	}
	return card
}

var (
	ankiMedia  = lazily(`(?i)\[sound:([^\]]+)\]|<img\b[^>]*?\bsrc=(?:"([^"]*)"|'([^']*)'|([^\s>]+))[^>]*>`)
	htmlBreak  = lazily(`(?i)(?:\s*<(?:br|/?div|/?p|/?li|/?tr)\b[^>]*>)+`)
	htmlHidden = lazily(`(?is)<style\b.*?</style>|<script\b.*?</script>|<!--.*?-->`)
	htmlPower  = lazily(`(?i)<sup\b[^>]*>`)
	htmlTag    = lazily(`</?[a-zA-Z][^<>]*>`)
	tagStart   = lazily(`<([a-zA-Z/!])`)
)

// readField returns a field's text, and the files that it shows. In Markdown, text that looks like a tag is kept from becoming one.
func readField(field string, plain, markdown bool) (text string, files []string) {
	if strings.ContainsAny(field, "<[") {
		for _, match := range ankiMedia().FindAllStringSubmatch(field, 2*mostMedia+1) {
			name := html.UnescapeString(strings.Join(match[1:], ""))
			if unescaped, err := url.PathUnescape(name); err == nil && match[1] == "" && !strings.HasPrefix(name, "data:") {
				name = unescaped
			}
			files = append(files, name)
		}
		field = ankiMedia().ReplaceAllString(field, "")
	}
	if !plain {
		if strings.Contains(field, "<") {
			field = htmlBreak().ReplaceAllString(htmlHidden().ReplaceAllString(field, ""), "\n\n")
			// Without a mark, x<sup>2</sup> would read as x2.
			field = htmlTag().ReplaceAllString(htmlPower().ReplaceAllString(field, "^"), "")
		}
		field = strings.ReplaceAll(html.UnescapeString(field), "\u00a0", " ")
	}
	if markdown && strings.Contains(field, "<") {
		field = tagStart().ReplaceAllString(field, "&lt;$1")
	}
	return strings.TrimSpace(field), files
}
