package sheet

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tenon/tenon/handwritten/internal/words"
)

var (
	bulkDivider    = lazily(`(?m)^---[ \t]*\n---[ \t]*$`)
	leadingInteger = lazily(`^[+-]?\d+`)
)

// ReadBulk reads vue-skuilder's bulk text: cards divided by two lines of ---, each of which may end in a tags: and an elo: line.
func ReadBulk(text string) (*Sheet, error) {
	s, line := &Sheet{}, 1
	var unrated []string
	for text = unixLines(text); text != "" && !s.isHopeless(); {
		entry, rest := text, ""
		if divider := bulkDivider().FindStringIndex(text); divider != nil {
			entry, rest = text[:divider[0]], text[divider[1]:]
		}
		card := Card{Line: line + strings.Count(entry[:len(entry)-len(strings.TrimLeft(entry, " \t\n"))], "\n"), Text: strings.TrimSpace(entry)}
		line, text = line+strings.Count(entry, "\n")+1, rest
		if !s.fits(card.Line, card.Text) {
			continue
		}
		if hasWord := readMetadata(&card); card.Text == "" {
			continue
		} else if hasWord {
			unrated = append(unrated, strconv.Itoa(card.Line))
		}
		if err := s.add(card, false); err != nil {
			return nil, err
		}
	}
	if unrated != nil {
		s.Warnings = []string{fmt.Sprintf("elo: is not followed by a number in the cards at line %s, so they get the default rating", strings.Join(words.Cap(unrated, words.Listed), ", "))}
	}
	return s.finish()
}

// readMetadata takes the tags: and elo: lines from a card's last two, and reports an elo that is no number.
// Unlike vue-skuilder, it keeps a line of text that follows one of them.
func readMetadata(card *Card) (hasWord bool) {
	var kept []string
	rest := card.Text
	for range 2 {
		cut := strings.LastIndexByte(rest, '\n')
		last := rest[cut+1:]
		key, value, _ := strings.Cut(strings.TrimSpace(last), ":")
		switch rest = rest[:max(0, cut)]; {
		case strings.EqualFold(key, "tags") && strings.Contains(last, ":"):
			card.Tags = append(splitOn(value, ","), card.Tags...)
		case strings.EqualFold(key, "elo") && strings.Contains(last, ":"):
			// vue-skuilder takes 0 for no rating.
			elo, err := strconv.ParseFloat(leadingInteger().FindString(strings.TrimSpace(value)), 64)
			if hasWord = err != nil; !hasWord && elo != 0 {
				card.Elo = &elo
			}
		default:
			kept = append([]string{last}, kept...)
		}
	}
	card.Text = strings.TrimSpace(strings.Join(append([]string{rest}, kept...), "\n"))
	return hasWord
}
