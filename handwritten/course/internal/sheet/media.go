package sheet

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// mostMedia is the most pictures, and the most sounds, that vue-skuilder takes for a card.
const mostMedia = 10

func errTooMuchMedia(line int) error {
	return fmt.Errorf("line %d: the cards have more media than the limit of %d bytes; import them in parts", line, spec.LimitMediaBytes)
}

// unreadable is a failure of [Options.ReadFile] that ends the reading, and that its caller must get back.
type unreadable struct{ error }

func (u unreadable) Unwrap() error { return u.error }

// loadMedia notes a fault for a file that will not do. Its error ends the reading.
func (s *Sheet) loadMedia(line int, names []string) ([]content.Attachment, error) {
	var all []content.Attachment
	counts := map[string]int{}
	for _, name := range names {
		media, err := s.load(name)
		kind, _, _ := strings.Cut(media.Type, "/")
		switch counts[kind]++; {
		case errors.As(err, new(unreadable)):
			return nil, fmt.Errorf("line %d: %w", line, err)
		case s.loadedBytes > spec.LimitMediaBytes:
			return nil, errTooMuchMedia(line)
		case err != nil:
			s.fault(line, fmt.Errorf("the media file %s: %w", words.Quote(name), err))
			return nil, nil
		case counts[kind] > mostMedia:
			s.fault(line, fmt.Errorf("the card has more than the limit of %d %s files", mostMedia, kind))
			return nil, nil
		}
		media.Name = fmt.Sprintf("%s-%d", kind, counts[kind])
		all = append(all, media)
	}
	return all, nil
}

func (s *Sheet) load(name string) (media content.Attachment, err error) {
	if media, found := s.loaded[name]; found {
		return media, nil
	}
	var declared string
	switch header, encoded, _ := strings.Cut(name, ","); {
	case strings.HasPrefix(header, "data:") && strings.HasSuffix(header, ";base64"):
		declared = strings.TrimSuffix(strings.TrimPrefix(header, "data:"), ";base64")
		if media.Data, err = base64.StdEncoding.DecodeString(encoded); err != nil {
			return media, errors.New("its base64 is damaged. A spreadsheet cuts a long cell short: export again, or name a file")
		}
	case strings.Contains(name, "://"):
		return media, errors.New("nothing is downloaded; save it beside the sheet, and give its name")
	default:
		if media.Data, err = s.options.ReadFile(name); errors.Is(err, ErrNoFile) {
			return media, err
		} else if err != nil {
			return media, unreadable{err}
		}
	}
	mediaType := typeOf(name, declared, media.Data)
	switch s.loadedBytes += len(media.Data); {
	case len(media.Data) > spec.LimitMediaFileBytes:
		return media, fmt.Errorf("it has %d bytes, and the limit is %d", len(media.Data), spec.LimitMediaFileBytes)
	case !isPlayable(mediaType) || len(media.Data) == 0:
		return media, errors.New("it is neither a picture nor a sound; use PNG, JPEG, GIF, WebP, SVG, MP3, WAV, Ogg or M4A")
	case s.loaded == nil:
		s.loaded = map[string]content.Attachment{}
	}
	data := media.Data
	media = content.NewAttachment("", mediaType, data)
	media.Data = data
	s.loaded[name] = media
	return media, nil
}

// IsShown reports whether the fill-in view shows an attachment: image-1, audio-1 and so on.
func IsShown(a content.Attachment) bool {
	kind, number, _ := strings.Cut(a.Name, "-")
	return isPlayable(a.Type) && strings.HasPrefix(a.Type, kind+"/") && number != "" && strings.Trim(number, "0123456789") == ""
}

func isPlayable(mediaType string) bool {
	return strings.HasPrefix(mediaType, "image/") || strings.HasPrefix(mediaType, "audio/")
}

// typeOf goes by the bytes, and by the name for the formats that have no signature of their own.
func typeOf(name, declared string, data []byte) string {
	if isPlayable(declared) {
		return declared
	}
	switch sniffed := http.DetectContentType(data); {
	case sniffed == "audio/wave":
		return "audio/wav"
	case sniffed == "application/ogg":
		return "audio/ogg"
	case isPlayable(sniffed):
		return sniffed
	}
	return map[string]string{
		".mp3": "audio/mpeg", ".m4a": "audio/mp4", ".aac": "audio/aac", ".flac": "audio/flac", ".webm": "audio/webm",
		".svg": "image/svg+xml", ".avif": "image/avif",
	}[strings.ToLower(path.Ext(name))]
}
