package peregrine

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
	"unicode/utf8"

	"reprove/internal/diag"
)

// A source is the text of one file.
type source struct {
	file string
	text []byte
}

func (s *source) pos(offset int) diag.Pos {
	before := s.text[:max(0, min(offset, len(s.text)))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return diag.Pos{File: s.file, Line: 1 + bytes.Count(before, []byte("\n")), Column: 1 + utf8.RuneCount(line)}
}

func (s *source) errorf(offset int, format string, args ...any) *diag.Error {
	return diag.Errorf(s.pos(offset), format, args...)
}

// A value is a JSON value that knows its place.
type value struct {
	start, end int
	token      json.Token // a string, json.Number, bool or nil, or the json.Delim that opens it
	items      []value    // of an array; of an object, keys and values in turn
}

func (s *source) parse() (value, error) {
	// Unmarshal places a syntax error exactly, which a stream of tokens does not. It also limits the depth.
	var syntax *json.SyntaxError
	if err := json.Unmarshal(s.text, new(json.RawMessage)); errors.As(err, &syntax) {
		return value{}, s.errorf(int(syntax.Offset)-1, "this is not JSON: %v", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(s.text))
	decoder.UseNumber()
	return s.next(decoder)
}

func (s *source) next(decoder *json.Decoder) (v value, err error) {
	v.start = len(s.text) - len(bytes.TrimLeft(s.text[decoder.InputOffset():], " \t\r\n,:"))
	if v.token, err = decoder.Token(); err != nil {
		return v, err
	}
	if _, opens := v.token.(json.Delim); opens {
		for decoder.More() {
			item, err := s.next(decoder)
			if err != nil {
				return v, err
			}
			v.items = append(v.items, item)
		}
		_, err = decoder.Token()
	}
	v.end = int(decoder.InputOffset())
	return v, err
}

func (v value) isObject() bool { return v.token == json.Delim('{') }
func (v value) isArray() bool  { return v.token == json.Delim('[') }

// name returns a string, a number as it is usually written, and "" for any other value.
func (v value) name() string {
	switch token := v.token.(type) {
	case string:
		return token
	case json.Number:
		if x, err := token.Float64(); err == nil && x == float64(int32(x)) {
			return strconv.Itoa(int(x))
		}
		return token.String()
	}
	return ""
}
