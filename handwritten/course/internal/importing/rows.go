package importing

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"

	"github.com/tenon/tenon/gen/runtime/codec"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/authoring"
	"github.com/tenon/tenon/handwritten/course/internal/blank"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/course/internal/sheet"
	"github.com/tenon/tenon/handwritten/internal/table"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// rowPlanner fits a sheet's cards to a course.
type rowPlanner struct {
	*planner
	edit *authoring.Edit
	view string
	// repeats, misgraded, updated and unrelated describe rows for the report.
	repeats, misgraded, updated, unrelated []string
}

// row is a sheet's card, merged with any later rows that are the same card.
type row struct {
	sheet.Card
	// fingerprint is that of its note, were it new. cardID is the card that it is, or will be.
	fingerprint, cardID string
	// ownIDs are the ids that its rows' id cells stand for.
	ownIDs []string
}

// claims holds the first row of each card.
type claims map[string]*row

func (p *planner) planSheet() error {
	shape, err := p.course.Shape(content.FillInShape)
	if err != nil || len(shape.Views) == 0 {
		return fmt.Errorf("a sheet makes fill-in cards, but the course's CourseConfig has no view for %s; import a config that has, or use another --course", content.FillInShape)
	}
	r := &rowPlanner{planner: p, edit: authoring.NewEdit(p.course, p.writer.Author), view: shape.Views[0]}
	rows := r.match()
	for _, row := range rows {
		if card := p.course.Lookup(row.cardID); card.Exists {
			err = r.update(row, card)
		} else {
			err = r.add(row)
		}
		if err != nil {
			return err
		}
		for _, id := range row.ownIDs {
			if id != row.cardID {
				// The row's id stands for a card that had its content first.
				p.ledger.set(aliasPrefix+id, baseline{tags: row.cardID})
			}
		}
	}
	// Two sheets that both number their rows from 1 would otherwise replace each other.
	if n := len(r.unrelated); n >= 3 && 2*n > len(rows)-int(p.out.Added) && !p.in.OverwriteOrDefault() {
		p.faults = append(p.faults, fmt.Sprintf("the ids at %s belong to cards with other questions and answers, so this looks like another sheet that uses the same ids. "+
			`Give its rows ids of their own, or leave them out with columns: {"id": ""}; to replace those cards, give overwrite: true`, words.ListWith(r.unrelated, words.Bare)))
	}
	p.changes, p.out.Columns = r.edit.Changes(), p.sheet.Columns
	p.out.ByType[string(content.KindCard)] = int64(len(rows))
	r.report(rows)
	return nil
}

// aliasPrefix starts the ledger's entry for such an id, which has the card's id in the place of tags. No document's id starts so.
const aliasPrefix = "_alias/"

// cardIDFor returns the id that an id cell stands for: a card's own, or one made from it that is safe in a URL.
func (r *rowPlanner) cardIDFor(cell string) string {
	switch {
	case r.course.Kind(cell) == content.KindCard:
		return cell
	case !words.IsPlain(cell):
		return "c-" + content.Digest(cell)
	}
	return "c-" + strings.TrimPrefix(cell, "c-")
}

// match finds each row's card: by its id, or else by its content.
func (r *rowPlanner) match() (rows []*row) {
	all := make([]*row, len(r.sheet.Cards))
	claimed, byContent, byID := claims{}, map[string]*row{}, map[string]*row{}
	for i, card := range r.sheet.Cards {
		note := r.edit.NewNote("", content.FillInShape, authoring.FillInData("", card.Text))
		if card.Media != nil {
			note = content.WithAttachments(note, stubs(card.Media))
		}
		all[i] = &row{Card: card, fingerprint: content.Fingerprint(note)}
		for _, tag := range card.Tags {
			if err := authoring.CheckTagName(r.course, tag); err != nil {
				r.fault(all[i], err.Error())
			}
		}
		if card.ID == "" {
			continue
		}
		id := r.cardIDFor(card.ID)
		all[i].ownIDs = []string{id}
		switch earlier := byID[id]; {
		case earlier != nil && earlier.fingerprint != all[i].fingerprint:
			r.fault(all[i], fmt.Sprintf("line %d has the id %s too, for another card", earlier.Line, words.Quote(card.ID)))
		case earlier == nil && r.course.Kind(id) == content.KindCard:
			all[i].cardID, claimed[id] = id, all[i]
			byContent[all[i].fingerprint] = cmp.Or(byContent[all[i].fingerprint], all[i])
		case earlier == nil && r.course.Kind(id) != "":
			r.fault(all[i], "a document that is no card has the id "+words.Quote(id))
		}
		byID[id] = cmp.Or(byID[id], all[i])
	}
	for _, row := range all {
		if first := byContent[row.fingerprint]; row.cardID == "" && first != nil {
			first.Tags, first.Elo, first.ownIDs = words.Distinct(append(first.Tags, row.Tags...)), cmp.Or(first.Elo, row.Elo), append(first.ownIDs, row.ownIDs...)
			if r.repeats = append(r.repeats, fmt.Sprintf("line %d (of line %d)", row.Line, first.Line)); len(first.Tags) > sheet.MostTags {
				r.fault(row, fmt.Sprintf("with line %d, the card has more than the limit of %d tags", first.Line, sheet.MostTags))
				first.Tags = first.Tags[:sheet.MostTags]
			}
			continue
		}
		if row.cardID == "" {
			row.cardID = r.findCard(row, claimed)
			claimed[row.cardID], byContent[row.fingerprint] = row, row
		}
		rows = append(rows, row)
	}
	return rows
}

func (r *rowPlanner) findCard(row *row, claimed claims) string {
	if row.ownIDs != nil {
		if id := r.ledger.of(aliasPrefix + row.ownIDs[0]).tags; r.course.Kind(id) == content.KindCard && claimed[id] == nil {
			return id
		}
	}
	for _, card := range r.course.CardsShowing(authoring.FindNote(r.course, row.fingerprint)) {
		if claimed[card.ID] == nil {
			return card.ID
		}
	}
	// A card that this content was imported as may have been edited since.
	for _, card := range r.course.CardsShowing(r.importedAs(row.fingerprint)) {
		if claimed[card.ID] == nil {
			return card.ID
		}
	}
	if row.ownIDs != nil {
		return row.ownIDs[0]
	}
	id := "c-" + row.fingerprint[:16]
	for r.course.Kind(id) != "" || claimed[id] != nil {
		id = "c-" + content.Digest(id)[:16]
	}
	return id
}

// importedAs returns the note whose baseline is a fingerprint, or "".
func (p *planner) importedAs(fingerprint string) string {
	if p.notesByBaseline == nil {
		p.notesByBaseline = map[string]string{}
		for id := range p.ledger.stored {
			if body := p.ledger.of(id).body; p.course.Kind(id) == content.KindNote {
				p.notesByBaseline[body] = max(p.notesByBaseline[body], id)
			}
		}
	}
	return p.notesByBaseline[fingerprint]
}

func stubs(attachments []content.Attachment) []content.Attachment {
	bare := slices.Clone(attachments)
	for i := range bare {
		bare[i].Data = nil
	}
	return bare
}

func (r *rowPlanner) fault(row *row, message string) {
	r.faults = append(r.faults, fmt.Sprintf("line %d: %s", row.Line, message))
}

// checkText is for a text that is about to be stored. One that the course already has is not judged again.
func (r *rowPlanner) checkText(row *row) {
	switch {
	case row.Fault == "":
	case r.in.ConfirmOrDefault():
		r.misgraded = append(r.misgraded, fmt.Sprintf("line %d: %s", row.Line, row.Fault))
	default:
		r.fault(row, row.Fault+". To keep it as it is, give confirm: true")
	}
}

func (r *rowPlanner) add(row *row) error {
	r.checkText(row)
	// A note without a card is what an interrupted import left.
	noteID := "dd-" + strings.TrimPrefix(row.cardID, "c-")
	for r.course.Kind(noteID) != "" && (len(r.course.CardsShowing(noteID)) > 0 || content.Fingerprint(r.course.Body(noteID)) != row.fingerprint) {
		noteID = "dd-" + content.Digest(noteID)
	}
	if r.course.Kind(noteID) == "" {
		note, media, _, err := attach(r.writer, noteID, r.edit.NewNote(noteID, content.FillInShape, authoring.FillInData("", row.Text)), "", row.Media)
		if err != nil {
			return err
		}
		r.edit.Put(noteID, note, media)
	}
	body := r.edit.AddCard(authoring.NewCard{ID: row.cardID, Note: noteID, View: r.view, Elo: codec.Or(row.Elo, content.DefaultElo), Tags: row.Tags})
	r.ledger.set(noteID, baseline{body: row.fingerprint})
	r.ledger.set(row.cardID, baseline{bodyDigest(content.KindCard, body), tagsDigest(row.Tags)})
	r.out.Added++
	return nil
}

// verdict is what becomes of one part of a stored card.
type verdict int

const (
	same verdict = iota
	replaced
	kept
)

func (p *planner) judge(differs, edited bool) verdict {
	switch {
	case !differs:
		return same
	case edited && !p.in.OverwriteOrDefault():
		return kept
	}
	return replaced
}

// update judges a card's content, tags and rating each on its own, so that an edit to one holds up no correction to another.
func (r *rowPlanner) update(row *row, card *content.Card) error {
	var now sheet.Checksum
	exported := row.Checksum != now
	if exported {
		now = sheet.ChecksumOf(r.course, card)
	}
	text, err := r.updateNote(row, card, exported && now.Note == row.Checksum.Note)
	if err != nil {
		return err
	}
	base, body, current := r.ledger.of(card.ID), r.course.Body(card.ID), content.Names(card.Tags)
	bodyEdited, tagsEdited := bodyDigest(content.KindCard, body) != base.body, tagsDigest(current) != base.tags
	if exported {
		bodyEdited, tagsEdited = bodyEdited && now.Elo != row.Checksum.Elo, tagsEdited && now.Tags != row.Checksum.Tags
	}
	// Only a row that has an id speaks for all of a card's tags. Adding one to a card that was never imported undoes no edit.
	wanted := row.Tags
	if row.ID == "" || !r.sheet.HasTags {
		wanted = words.Distinct(slices.Concat(current, row.Tags))
	}
	onlyAdds := !slices.ContainsFunc(current, func(name string) bool { return !slices.Contains(wanted, name) })
	tags := r.judge(tagsDigest(wanted) != tagsDigest(current), tagsEdited && (base.tags != "" || exported || !onlyAdds))
	if tags == kept {
		wanted = current
	}
	// A sheet's rating is a first guess, which learners' answers outrank.
	rating := r.judge(row.Elo != nil && *row.Elo != card.Elo && card.Attempts() == 0, bodyEdited)
	if rating == replaced {
		body = jsondoc.With(body, "elo", content.NewRating(*row.Elo, words.Distinct(wanted)...))
	}
	if tags == replaced {
		body, _ = r.edit.SetTags(card, body, wanted)
	}
	r.edit.Put(card.ID, body, nil)
	if !bodyEdited || rating == replaced || row.Elo != nil && *row.Elo == card.Elo {
		base.body = bodyDigest(content.KindCard, body)
	}
	if !tagsEdited || tagsDigest(wanted) == tagsDigest(row.Tags) {
		base.tags = tagsDigest(wanted)
	}
	r.ledger.set(card.ID, base)

	place := fmt.Sprintf("line %d (%s)", row.Line, words.Quote(card.ID))
	if slices.Contains([]verdict{text, tags, rating}, replaced) {
		r.updated = append(r.updated, place)
	}
	switch max(text, tags, rating) {
	case kept:
		r.kept = append(r.kept, place)
	case replaced:
		r.out.Replaced++
	case same:
		r.out.Unchanged++
	}
	return nil
}

func (r *rowPlanner) updateNote(row *row, card *content.Card, asExported bool) (verdict, error) {
	noteID := r.course.NoteOf(card)
	stored := r.course.Body(noteID)
	input, fillIn := content.InputOf(stored)
	if !fillIn {
		r.fault(row, "the card "+words.Quote(card.ID)+" is not a fill-in card, so no row can update it")
		return same, nil
	}
	before := content.Fingerprint(stored)
	if before == row.fingerprint {
		r.ledger.set(noteID, baseline{body: before})
		return same, nil
	}
	note := jsondoc.With(stored, "data", authoring.FillInData(gjson.Get(stored, "data").Raw, row.Text))
	var media map[string][]byte
	if r.sheet.HasMedia || row.Media != nil {
		others := slices.DeleteFunc(content.Attachments(stored), sheet.IsShown)
		var err error
		if note, media, _, err = attach(r.writer, noteID, note, stored, append(others, row.Media...)); err != nil {
			return same, err
		}
	}
	after := content.Fingerprint(note)
	outcome := r.judge(after != before, !asExported && before != r.ledger.of(noteID).body)
	if outcome == replaced {
		r.checkText(row)
		r.edit.Put(noteID, note, media)
	}
	if outcome != kept {
		r.ledger.set(noteID, baseline{body: after})
	}
	if outcome == replaced && isUnrelated(input, row.Text) {
		r.unrelated = append(r.unrelated, "line "+strconv.Itoa(row.Line))
	}
	return outcome, nil
}

// isUnrelated reports whether two cards share neither their question nor their answer.
func isUnrelated(a, b string) bool {
	parts := func(text string) (question, answer string) {
		blanks, _ := blank.Find(text)
		if blanks == nil {
			return table.Fold(text), ""
		}
		right, _ := blanks[0].Options()
		return table.Fold(text[:blanks[0].Start] + text[blanks[0].End:]), table.Fold(right[0])
	}
	questionA, answerA := parts(a)
	questionB, answerB := parts(b)
	return questionA != questionB && answerA != answerB
}

func (r *rowPlanner) report(rows []*row) {
	const sampled, mostTags = 3, 100
	var names []string
	r.out.Tags = map[string]int64{}
	for i, row := range rows {
		if i < sampled {
			r.out.Sample = append(r.out.Sample, spec.ImportedCard{Line: int64(row.Line), CardID: row.cardID, Text: words.Excerpt(row.Text, 300)})
		}
		for _, name := range row.Tags {
			if r.out.Tags[name] == 0 && len(names) < mostTags {
				names, r.out.Tags[name] = append(names, name), 1
			} else if r.out.Tags[name] > 0 {
				r.out.Tags[name]++
			}
		}
	}
	r.warnings = slices.Concat(r.warnings, r.sheet.Warnings, words.Cap(r.misgraded, words.Listed), authoring.NearTags(r.course, names))
	spellings := map[string]string{}
	for _, name := range names {
		folded := strings.TrimRight(strings.ToLower(norm.NFKC.String(name)), ".")
		if other, met := spellings[folded]; met {
			r.warn("%s and %s are two tags; spell them alike if they are one", words.Quote(other), words.Quote(name))
		}
		spellings[folded] = name
	}
	if r.updated != nil {
		r.warn("updated the cards of %s", words.ListWith(r.updated, words.Bare))
	}
	if r.repeats != nil {
		r.warn("the same card twice is one card, with the tags of both rows: %s", words.ListWith(r.repeats, words.Bare))
	}
}
