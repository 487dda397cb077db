package rest

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/gen/runtime/files"
)

// maxUpload bounds a file that is read from a path. One that is given in the call is bounded by the message.
const maxUpload = 100 << 20

// upload is a file to send.
type upload struct {
	name, contentType string
	data              []byte
}

// sources are the keys by which an object gives a file's content.
var sources = []string{"base64", "text", "path"}

// plainPath matches a path that also reads as base64, and would be sent as a few bytes of noise.
var plainPath = regexp.MustCompile(`^(/[A-Za-z][A-Za-z0-9]*){2,}$`)

const maxPath = 256

func isUpload(value gjson.Result) bool {
	return value.Type == gjson.String || slices.ContainsFunc(sources, func(key string) bool { return value.Get(key).Exists() })
}

// readUpload reads a file that is given as base64, or as an object with one of the sources. Accepted lists media types, with commas.
func readUpload(ctx context.Context, value gjson.Result, accepted string) (file upload, err error) {
	given := slices.DeleteFunc(slices.Clone(sources), func(key string) bool { return !value.Get(key).Exists() })
	switch {
	case value.Type == gjson.String:
		if file.data, err = decodeBase64(value.Str); err != nil || len(value.Str) < maxPath && plainPath.MatchString(value.Str) {
			err = errors.New(`a file that is given as a string must be base64; give {"path": ...}, {"text": ...} or {"base64": ...}`)
		}
		value = gjson.Result{}
	case len(given) != 1:
		err = errors.New("give a file by exactly one of base64, text and path")
	case given[0] == "base64":
		file.data, err = decodeBase64(value.Get("base64").Str)
	case given[0] == "text":
		file.data = []byte(value.Get("text").Str)
	default:
		file.data, err = files.Read(ctx, value.Get("path").Str, maxUpload)
		file.name = filepath.Base(value.Get("path").Str)
	}
	if err != nil {
		return file, err
	}
	file.name, file.contentType = cmp.Or(value.Get("filename").Str, file.name), value.Get("contentType").Str
	if file.contentType == "" {
		file.contentType = file.guessType(accepted)
	} else if _, _, err := mime.ParseMediaType(file.contentType); err != nil || strings.ContainsAny(file.contentType, "\r\n") {
		return file, fmt.Errorf("contentType is %q; give a media type, such as image/png", file.contentType)
	}
	return file, nil
}

func decodeBase64(text string) ([]byte, error) {
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "=\r\n"))
	if err != nil {
		return nil, fmt.Errorf("give the file's bytes in base64: %w", err)
	}
	return data, nil
}

// guessType returns the accepted type that the file's name or content suggests, or else the first.
func (u upload) guessType(accepted string) string {
	const unknown = "application/octet-stream"
	guesses := []string{essence(mime.TypeByExtension(path.Ext(u.name))), essence(http.DetectContentType(u.data))}
	if accepted == "" {
		return cmp.Or(guesses[0], unknown)
	}
	fallback := ""
	for choice := range strings.SplitSeq(accepted, ",") {
		for _, guess := range guesses {
			if matched, _ := path.Match(essence(choice), guess); matched && strings.Contains(choice, "*") {
				return guess
			} else if matched {
				return strings.TrimSpace(choice)
			}
		}
		if !strings.Contains(choice, "*") {
			fallback = cmp.Or(fallback, strings.TrimSpace(choice))
		}
	}
	return cmp.Or(fallback, unknown)
}
