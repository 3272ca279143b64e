package save

import (
	"bytes"
	"errors"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"reprove/rewrite/token"
)

// encodeLike returns text in the form of a stored file. That form is the one, of all that
// token.Decode reads, which gives the file back byte for byte.
func encodeLike(stored []byte, text string) ([]byte, error) {
	old := token.Decode(stored)
	for _, characters := range []encoding.Encoding{
		encoding.Nop,
		unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, lineEnd := range []string{"\n", "\r"} {
			encode := func(text string) ([]byte, error) {
				return characters.NewEncoder().Bytes([]byte(strings.ReplaceAll(text, "\n", lineEnd)))
			}
			if again, err := encode(old); err == nil && bytes.Equal(again, stored) {
				return encode(text)
			}
		}
	}
	return nil, errors.New("it has bytes that are not valid in its encoding, and would lose them")
}
