// Package exoplanet turns a system of the Open Exoplanet Catalogue into a universe. Start at [Load].
package exoplanet

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/observatory"
	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// The tags of what holds or is a body.
const (
	systemTag = "system"
	binary    = "binary"
	star      = "star"
	planet    = "planet"
	satellite = "satellite"
	asteroid  = "asteroid"
)

// The tags of the values that are used.
const (
	mass          = "mass"
	radius        = "radius"
	temperature   = "temperature"
	semiMajorAxis = "semimajoraxis"
	separation    = "separation"
	period        = "period"
	eccentricity  = "eccentricity"
	inclination   = "inclination"
	ascendingNode = "ascendingnode"
	periastron    = "periastron"
	longitude     = "longitude"
	meanAnomaly   = "meananomaly"
	distance      = "distance"
	// arcSeconds is not a tag: it is a separation in that unit.
	arcSeconds = "separation in arcsec"
)

func valueTags() []string {
	return []string{mass, radius, temperature, semiMajorAxis, separation, period, eccentricity, inclination, ascendingNode, periastron, longitude, meanAnomaly, distance}
}

// holds returns the tags of the bodies that may stand directly in another.
func holds(tag string) []string {
	switch tag {
	case systemTag:
		return []string{binary, star, planet}
	case binary:
		return []string{binary, star, planet, asteroid}
	case star:
		return []string{planet, asteroid}
	}
	return []string{satellite}
}

// object is a system, a binary or a body, with its values in the catalogue's units.
type object struct {
	tag, name, id, spectralType string
	line                        int
	values                      map[string]float64
	// limits stand in for the values of which only bounds are known.
	limits   map[string]float64
	children []*object

	// orbit is in AU and days, round the parent. That of one of a binary's pair is round their barycentre.
	orbit geometry.Elements
	// size is its radius in the scene.
	size float64
}

func (o *object) isStellar() bool { return o.tag == star || o.tag == binary }

// pair returns the two members of a binary.
func (o *object) pair() []*object {
	return slices.DeleteFunc(slices.Clone(o.children), func(child *object) bool { return !child.isStellar() })
}

// orbiters returns the children that are not members of a binary.
func (o *object) orbiters() []*object {
	return slices.DeleteFunc(slices.Clone(o.children), (*object).isStellar)
}

type reader struct {
	*xml.Decoder
	bodies   int
	ids      map[string]bool
	warnings []string
}

// read returns the system in a document, and warnings of what it left out.
func read(document string) (*object, []string, error) {
	if len(document) > observatory.LimitCatalogueBytes {
		return nil, nil, fmt.Errorf("the XML is over the limit of %d MiB (catalogue-bytes); send one <system>", observatory.LimitCatalogueBytes>>20)
	}
	r := &reader{Decoder: xml.NewDecoder(strings.NewReader(document)), ids: map[string]bool{}}
	// The document is text already, whatever encoding it declares.
	r.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	r.Entity = xml.HTMLEntity
	var system *object
	for {
		token, err := r.Token()
		start, isStart := token.(xml.StartElement)
		switch {
		case errors.Is(err, io.EOF) && system != nil:
			r.name(system, "System")
			return system, r.warnings, nil
		case errors.Is(err, io.EOF):
			return nil, nil, errors.New("there is no <system>; send the text of a file in the catalogue's systems folder, or give its name as path")
		case err != nil:
			return nil, nil, err
		case !isStart || start.Name.Local == "systems":
		case start.Name.Local != systemTag:
			return nil, nil, r.fault("<%.40s> is not a <system>; send the text of a file in the catalogue's systems folder", start.Name.Local)
		case system != nil:
			return nil, nil, r.fault("this is a second <system>; send one at a time")
		default:
			if system, err = r.object(systemTag); err != nil {
				return nil, nil, err
			}
		}
	}
}

func (r *reader) line() int {
	line, _ := r.InputPos()
	return line
}

func (r *reader) fault(format string, args ...any) error {
	return fmt.Errorf("line %d: %s", r.line(), fmt.Sprintf(format, args...))
}

// object reads up to the end of the element that has just begun.
func (r *reader) object(tag string) (*object, error) {
	o := &object{tag: tag, line: r.line(), values: map[string]float64{}, limits: map[string]float64{}}
	for {
		token, err := r.Token()
		switch token := token.(type) {
		case xml.EndElement:
			return o, o.checkMembers()
		case xml.StartElement:
			err = r.member(o, token)
		}
		if err != nil {
			return nil, err
		}
	}
}

func (o *object) checkMembers() error {
	switch {
	case o.tag == systemTag && len(o.children) != 1:
		return fmt.Errorf("line %d: a <system> holds one <star>, <binary> or <planet>, and this has %d; put two stars in a <binary>, and a planet in its <star>", o.line, len(o.children))
	case o.tag == binary && len(o.pair()) != 2:
		return fmt.Errorf("line %d: a <binary> holds two of <star> and <binary>, and this has %d; nest binaries for more", o.line, len(o.pair()))
	}
	return nil
}

func (r *reader) member(o *object, start xml.StartElement) error {
	switch tag := start.Name.Local; {
	case slices.Contains(holds(o.tag), tag):
		if r.bodies++; r.bodies > observatory.LimitCatalogueBodies {
			return r.fault("the system has over the limit of %d bodies (catalogue-bodies)", observatory.LimitCatalogueBodies)
		}
		child, err := r.object(tag)
		o.children = append(o.children, child)
		return err
	case tag == systemTag || tag == satellite || slices.Contains(holds(binary), tag):
		return r.fault("a <%s> cannot be in a <%s>, which holds only <%s>", tag, o.tag, strings.Join(holds(o.tag), ">, <"))
	case tag == "name" || tag == "spectraltype" || slices.Contains(valueTags(), tag):
		return r.value(o, start)
	case len(r.warnings) < 10 && !slices.Contains([]string{"declination", "periastrontime"}, tag):
		// The catalogue has many tags of no use here. Only a slip for one that is would lose something.
		if nearest := codec.Nearest(tag, slices.Concat(valueTags(), holds(o.tag))); nearest != "" {
			r.warnings = append(r.warnings, r.fault("ignored <%.40s>; did you mean <%s>?", tag, nearest).Error())
		}
	}
	return r.Skip()
}

// value reads one of an object's values. Of several, the first counts.
func (r *reader) value(o *object, start xml.StartElement) error {
	var element struct {
		Text  string `xml:",chardata"`
		Unit  string `xml:"unit,attr"`
		Lower string `xml:"lowerlimit,attr"`
		Upper string `xml:"upperlimit,attr"`
	}
	if err := r.DecodeElement(&element, &start); err != nil {
		return err
	}
	tag, text := start.Name.Local, strings.Join(strings.Fields(element.Text), " ")
	switch {
	case tag == "name" && o.name == "":
		o.name = text
		return nil
	case tag == "name":
		return nil
	case tag == "spectraltype":
		o.spectralType = text
		return nil
	case tag == separation && element.Unit == "arcsec":
		tag = arcSeconds
	case element.Unit != "" && (element.Unit != "AU" || (tag != separation && tag != semiMajorAxis)):
		return r.fault("<%s> has the unit %s; give it in the catalogue's own, with no unit attribute", tag, words.Quote(element.Unit))
	}

	into, texts := o.values, []string{text}
	if text == "" {
		into, texts = o.limits, strings.Fields(element.Lower+" "+element.Upper)
	}
	if _, given := into[tag]; given {
		return nil
	}
	for _, text := range texts {
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return r.fault("<%s> has %s, which is not a number; write it like 1.5 or 2e-3", start.Name.Local, words.Quote(text))
		}
		into[tag] += number / float64(len(texts))
	}
	return nil
}

// name gives each object a name, and an id of its own.
func (r *reader) name(o *object, fallback string) {
	if o.name == "" {
		o.name = fallback
	}
	for i, child := range o.pair() {
		if o.tag == systemTag {
			r.name(child, o.name)
		} else {
			r.name(child, fmt.Sprintf("%.100s %c", o.name, 'A'+i))
		}
	}
	for i, child := range o.orbiters() {
		r.name(child, fmt.Sprintf("%.100s %s %d", o.name, child.tag, i+1))
	}
	if o.tag == binary {
		// An unnamed binary takes the system's name, which a pair within it may have too.
		if slices.ContainsFunc(o.pair(), func(member *object) bool { return member.name == o.name+" barycentre" }) {
			o.name += " outer"
		}
		o.name += " barycentre"
	}
	if o.tag == systemTag {
		return
	}
	words := strings.FieldsFunc(strings.ToLower(o.name), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	stem := fmt.Sprintf("%.100s", strings.Join(words, "-"))
	// "Kepler-16 B" is a star, and "Kepler-16 b" its planet.
	o.id = stem
	for n := 1; o.id == "" || r.ids[o.id]; n++ {
		if o.id = strings.TrimPrefix(stem+"-"+o.tag, "-"); n > 1 {
			o.id += "-" + strconv.Itoa(n)
		}
	}
	r.ids[o.id] = true
}
