package sheet

import (
	"encoding/base64"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tenon/tenon/handwritten/course/internal/blank"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/table"
)

// Checksum stands for the parts of a card. While a stored part still matches its row's, it has not been edited since the export.
type Checksum struct{ Note, Tags, Elo string }

// ChecksumOf returns that of a stored card.
func ChecksumOf(course *content.Course, card *content.Card) Checksum {
	const digits = 8
	return Checksum{
		content.Fingerprint(course.Body(course.NoteOf(card)))[:digits], content.Digest(content.Names(card.Tags)...)[:digits], content.Digest(fmt.Sprint(card.Elo))[:digits],
	}
}

func (c Checksum) String() string { return c.Note + "-" + c.Tags + "-" + c.Elo }

func parseChecksum(cell string) Checksum {
	if parts := strings.Split(cell, "-"); len(parts) == 3 {
		return Checksum{parts[0], parts[1], parts[2]}
	}
	return Checksum{}
}

// WriteCSV writes cards so that [ReadCSV] gives them back. Media go into their cells as data: URLs, so that the one file is whole.
func WriteCSV(w io.Writer, cards []Card) error {
	header := []string{"id", "question", "answer", "wrong", "tags", "elo", "checksum", "media", "confirm"}
	rows := [][]table.Value{table.Texts(header...)}
	var hasMedia, hasFault bool
	for _, card := range cards {
		question, answer, wrong := decompose(card.Text)
		tags := strings.Join(card.Tags, ", ")
		if !slices.Equal(splitList(tags, ",;|\n"), card.Tags) {
			tags = jsondoc.Of(card.Tags)
		}
		urls := make([]string, len(card.Media))
		for i, media := range card.Media {
			urls[i] = "data:" + media.Type + ";base64," + base64.StdEncoding.EncodeToString(media.Data)
		}
		confirm := ""
		if textFault(card.Text) != "" || ankiCloze().MatchString(card.Text) || *card.Elo < 0 || *card.Elo > highestElo {
			question, answer, wrong, confirm = strings.TrimSpace(card.Text), "", "", "yes"
		}
		hasMedia, hasFault = hasMedia || len(urls) > 0, hasFault || confirm != ""
		row := append(table.Texts(card.ID, question, answer, wrong, tags), table.Number(*card.Elo))
		rows = append(rows, append(row, table.Texts(card.Checksum.String(), strings.Join(urls, "|"), confirm)...))
	}
	// The last two columns are there only if a card needs them.
	for i := range rows {
		if !hasFault {
			rows[i] = rows[i][:len(header)-1]
		}
		if !hasMedia {
			rows[i] = slices.Delete(rows[i], len(header)-2, len(header)-1)
		}
	}
	return table.WriteCSV(w, rows)
}

// decompose parts a card's text into a question, an answer and wrong options if those give the very same text again.
// Otherwise the question is the whole text.
func decompose(text string) (question, answer, wrong string) {
	text = strings.TrimSpace(text)
	blanks, _ := blank.Find(text)
	if len(blanks) != 1 {
		return text, "", ""
	}
	right, options := blanks[0].Options()
	before, after := text[:blanks[0].Start], text[blanks[0].End:]
	if question = strings.TrimSpace(before); after != "" {
		question = before + "___" + after
	}
	if wrong = strings.Join(options, "|"); len(options) == 1 && strings.ContainsAny(wrong, ",;\n") {
		wrong += "|"
	}
	if question == "" || strings.Contains(question, "{{") || slices.Contains(options, right[0]) || slices.Contains(options, "") || compose(question, right[0], options) != text {
		return text, "", ""
	}
	return question, right[0], wrong
}
