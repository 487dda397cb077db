package sheet

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/blank"
	"github.com/tenon/tenon/handwritten/internal/table"
	"github.com/tenon/tenon/handwritten/internal/words"
)

var fields = []table.Field{
	{Name: "id", Headings: "id cardid questionid guid uid key"},
	{Name: "question", Headings: "question questions questiontext front prompt q term word problem text input markdown frage pregunta vraag domanda pergunta"},
	{Name: "answer", Headings: "answer answers correctanswer rightanswer correct back definition solution translation antwort respuesta réponse antwoord risposta resposta"},
	{Name: "wrong", Repeats: true, Headings: "wrong wronganswer wronganswers wrongoption wrongoptions distractor distractors incorrect incorrectanswer incorrectanswers option options choice choices " +
		"optiona optionb optionc optiond optione choicea choiceb choicec choiced choicee"},
	{Name: "tags", Repeats: true, Headings: "tags tag topic topics category categories skill skills labels"},
	{Name: "elo", Headings: "elo rating elorating difficulty"},
	{Name: "media", Repeats: true, Headings: "media image images picture pictures photo audio sound sounds attachment attachments"},
	{Name: "checksum", Headings: "checksum"},
	{Name: "confirm", Headings: "confirm"},
}

// aliases are other names that callers give the fields.
var aliases = map[string]string{"rating": "elo", "tag": "tags", "wrongoptions": "wrong", "distractors": "wrong", "image": "media", "audio": "media", "front": "question", "back": "answer"}

func (o Options) forTable() table.Options {
	columns := map[string]string{}
	for field, heading := range o.Columns {
		if folded := table.Fold(field); aliases[folded] != "" {
			field = aliases[folded]
		} else if slices.ContainsFunc(fields, func(f table.Field) bool { return f.Name == folded }) {
			field = folded
		}
		columns[field] = heading
	}
	return table.Options{Fields: fields, Columns: columns, Sheet: o.Sheet, AsShown: true, MaxRows: spec.LimitSheetCards}
}

// hasHeader reports whether one of a text's first lines names a question column, alone or with another of a card's.
func hasHeader(text string) bool {
	lines := strings.SplitN(text, "\n", 21)
	for i, line := range lines[:min(len(lines), 20)] {
		if t, err := table.ReadText(line, table.Options{Fields: fields}); err == nil && t.Has("question") && (i == 0 && len(t.Header.Cells) == 1 && !bulkMark().MatchString(text) || slices.ContainsFunc([]string{"answer", "tags", "id", "elo", "media"}, t.Has)) {
			return true
		}
	}
	return false
}

// ReadCSV reads a table whose cells are divided by commas, semicolons or tabs.
func ReadCSV(text string, options Options) (*Sheet, error) {
	t, err := table.ReadText(unixLines(text), options.forTable())
	if err != nil {
		return nil, err
	}
	return readTable(t, options)
}

// ReadWorkbook reads a sheet of an .xlsx file.
func ReadWorkbook(data []byte, options Options) (*Sheet, error) {
	t, err := table.ReadWorkbook(data, options.forTable())
	if err != nil {
		return nil, err
	}
	return readTable(t, options)
}

func readTable(t *table.Table, options Options) (*Sheet, error) {
	if !t.Has("question") || !slices.ContainsFunc(t.Rows, func(row table.Row) bool { return strings.Contains(t.Cell(row, "question"), "{{") }) {
		if err := t.Require("question", "answer"); err != nil {
			return nil, fmt.Errorf("%w. If that line is a card, put a header above it, or give format anki or bulk", err)
		}
	}
	dropCoarseDifficulty(t)
	s := &Sheet{options: options, HasTags: t.Has("tags"), HasMedia: t.Has("media"), Columns: map[string]string{}}
	for _, field := range fields {
		var headings []string
		for _, column := range t.Columns(field.Name) {
			headings = append(headings, strings.TrimSpace(t.Header.At(column)))
		}
		if headings != nil {
			s.Columns[field.Name] = words.Excerpt(strings.Join(headings, ", "), 200)
		}
	}
	if unused := t.Unused(); unused != nil {
		s.Warnings = append(s.Warnings, "these columns are not read: "+words.List(unused)+". To use one, name it in columns, as id, wrong, tags, elo or media")
	}
	if t.OtherSheets != nil {
		s.Warnings = append(s.Warnings, fmt.Sprintf("only the sheet %s is read; give sheet for %s", words.Quote(t.Sheet), words.List(t.OtherSheets)))
	}
	s.answersArePlaces = answersArePlaces(t)
	for _, row := range t.Rows {
		if s.isHopeless() {
			break
		}
		if !s.fits(row.Line, row.Cells...) {
			continue
		}
		if err := s.addRow(t, row); err != nil {
			return nil, err
		}
	}
	return s.finish()
}

// ratingIn reads 1,200 and 1.200 as thousands, since nobody rates a card to three decimals.
func ratingIn(t *table.Table, row table.Row) (float64, error) {
	cell := t.Cell(row, "elo")
	if len(cell) == 5 && strings.ContainsAny(cell[1:2], ",.") {
		cell = cell[:1] + cell[2:]
	}
	return t.Number(cell)
}

// dropCoarseDifficulty leaves alone a Difficulty column of easy and hard, or of 1 to 10, which is no Elo rating.
func dropCoarseDifficulty(t *table.Table) {
	const lowestRating = 100
	if !t.IsMapped("elo") && !strings.HasPrefix(table.Fold(t.Heading("elo")), "elo") && !slices.ContainsFunc(t.Rows, func(row table.Row) bool {
		number, err := ratingIn(t, row)
		return err == nil && number >= lowestRating
	}) {
		t.Assign("elo")
	}
}

func (s *Sheet) addRow(t *table.Table, row table.Row) (err error) {
	fault := func(field string, err error) error {
		s.faults = append(s.faults, t.Fault(row, field, err).Error())
		return nil
	}
	card := Card{Line: row.Line, ID: t.Cell(row, "id"), Checksum: parseChecksum(t.Cell(row, "checksum"))}
	for _, cell := range t.Cells(row, "tags") {
		card.Tags = append(card.Tags, splitList(cell, ",;|\n")...)
	}
	if t.Cell(row, "elo") != "" {
		elo, err := ratingIn(t, row)
		if err != nil {
			return fault("elo", err)
		}
		card.Elo = &elo
	}
	var files []string
	for _, cell := range t.Cells(row, "media") {
		files = append(files, splitMedia(cell)...)
	}
	if card.Media, err = s.loadMedia(row.Line, files); err != nil {
		return err
	}
	question, answer := unixLines(t.Cell(row, "question")), t.Cell(row, "answer")
	confirmed := slices.Contains([]string{"yes", "true", "1", "x"}, strings.ToLower(t.Cell(row, "confirm")))
	wrong := wrongOptions(t, row, answer)
	if t.Separator == 0 {
		// The library writes a whole part of 0 before a fraction, where Excel shows none.
		answer = zeroWholePart().ReplaceAllString(answer, "$1$2")
		for i, option := range wrong {
			wrong[i] = zeroWholePart().ReplaceAllString(option, "$1$2")
		}
	}
	// An export's cells are its cards' own text.
	typed := card.Checksum == Checksum{} && !confirmed
	blanks, _ := blank.Find(question)
	switch {
	case confirmed && answer == "":
		card.Text = question
	case question == "" && len(files) == 0:
		return fault("question", errors.New("it is empty"))
	case ankiCloze().MatchString(question):
		return s.addClozes(card, question, confirmed)
	case blanks != nil:
		if right, _ := blanks[len(blanks)-1].Options(); wrong != nil || answer != "" && !slices.Contains(right, answer) {
			return fault("question", errors.New("it has a {{blank}} of its own, so leave the answer and the wrong options empty; or write ___ where the answer goes"))
		}
		card.Text = question
	case answer == "":
		return fault("answer", errors.New("it is empty, and the question has no {{blank}}"))
	case strings.Contains(answer, "}}") && strings.Count(answer, "{") < strings.Count(answer, "}"), strings.Contains(answer, "||"):
		return fault("answer", errors.New("a blank cannot hold || or }}; put a space between the two"))
	case slices.ContainsFunc(wrong, func(option string) bool { return strings.Contains(option, "|") || strings.Contains(option, "}}") }):
		return fault("wrong", errors.New("an option cannot hold | or }}"))
	default:
		if answer, wrong, err = s.resolveChoice(t, row, answer, wrong); err != nil {
			return fault("answer", err)
		}
		if typed && slices.Contains(cellErrors, answer) {
			card.Fault = "the answer is " + answer + ", which a spreadsheet shows for a formula that fails"
		}
		if typed && wrong == nil {
			answer = plainSpaces.Replace(answer)
		}
		if typed {
			question = spaceProducts(question)
		}
		card.Text = compose(question, answer, wrong)
	}
	return s.add(card, confirmed)
}

var (
	gap           = lazily(`_{3,}`)
	zeroWholePart = lazily(`^(-?)0 +(\d+/\d+)$`)
	numberCommas  = lazily(`\d,\d`)
)

// compose puts the blank in the place of the question's one gap, ___, or else after it.
func compose(question, answer string, wrong []string) string {
	spelt := blank.Spell(strings.ReplaceAll(answer, "\n", " "), wrong)
	if strings.Contains(question, "___") {
		if gaps := gap().FindAllStringIndex(question, 2); len(gaps) == 1 && strings.Count(question[:gaps[0][0]], "`")%2 == 0 {
			return question[:gaps[0][0]] + spelt + question[gaps[0][1]:]
		}
	}
	if strings.Contains(question, "\n") {
		return question + "\n\n" + spelt
	}
	return strings.TrimSpace(question + " " + spelt)
}

// wrongOptions takes one option from each of several columns, or a list from a single one.
func wrongOptions(t *table.Table, row table.Row, answer string) []string {
	cells := t.Cells(row, "wrong")
	if len(t.Columns("wrong")) > 1 || cells == nil {
		return cells
	}
	for _, separator := range []string{"|", "\n", ";"} {
		if strings.Contains(cells[0], separator) {
			return splitOn(cells[0], separator)
		}
	}
	switch {
	case numberCommas().MatchString(answer) || t.Separator == ';' && strings.Count(cells[0], ",") == 1 && numberCommas().MatchString(cells[0]):
		// These commas are inside numbers.
		return trimAll(strings.Split(cells[0], ", "))
	case strings.Contains(answer, ","):
		return cells
	}
	return splitOn(cells[0], ",")
}

// splitList reads a JSON array of texts, or items between any of the separators.
func splitList(cell, separators string) []string {
	var items []string
	if strings.HasPrefix(cell, `["`) && json.Unmarshal([]byte(cell), &items) == nil {
		return slices.DeleteFunc(items, func(item string) bool { return item == "" })
	}
	return splitOn(cell, separators)
}

func splitOn(text, separators string) []string {
	return trimAll(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) }))
}

func trimAll(items []string) []string {
	for i, item := range items {
		items[i] = strings.TrimSpace(item)
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// splitMedia spares the ; and , of a data: URL.
func splitMedia(cell string) []string {
	if strings.Contains(cell, ";base64,") {
		return splitOn(cell, "|\n")
	}
	return splitOn(cell, ",;|\n")
}
