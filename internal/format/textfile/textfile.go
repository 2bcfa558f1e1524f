// Package textfile turns a file's bytes into text, and text back into bytes as
// the file was saved.
package textfile

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Charset is a way of writing characters as bytes.
type Charset uint8

// The charsets. Bytes that are not valid UTF-8 pass through UTF8 unchanged.
const (
	UTF8 Charset = iota
	UTF16LE
	UTF16BE
)

var charsets = [...]struct {
	mark  string
	codec encoding.Encoding
}{
	UTF8:    {"\uFEFF", encoding.Nop},
	UTF16LE: {"\xFF\xFE", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	UTF16BE: {"\xFE\xFF", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
}

// Encoding is how a text was saved. The zero value is plain UTF-8.
type Encoding struct {
	Charset Charset
	Marked  bool // it starts with a byte order mark
}

// Decode returns the text in data, without its byte order mark.
func Decode(data []byte) (string, Encoding) { return UTF8.Decode(data) }

// Decode reads data in this charset, unless a byte order mark names another.
func (c Charset) Decode(data []byte) (string, Encoding) {
	// No decoder fails: each replaces what it cannot read.
	text, _, _ := transform.Bytes(unicode.BOMOverride(charsets[c].codec.NewDecoder()), data)
	for named, charset := range charsets {
		if bytes.HasPrefix(data, []byte(charset.mark)) {
			return string(text), Encoding{Charset: Charset(named), Marked: true}
		}
	}
	return string(text), Encoding{Charset: c}
}

// Wide reports whether the encoding is UTF-16.
func (e Encoding) Wide() bool { return e.Charset != UTF8 }

// Encode is the inverse of Decode.
func (e Encoding) Encode(text string) []byte {
	if e.Marked {
		text = "\uFEFF" + text
	}
	data, _ := charsets[e.Charset].codec.NewEncoder().Bytes([]byte(text)) // Unicode can hold any text
	return data
}

// Lossless reports whether text, which was decoded from data, holds all of it.
func (e Encoding) Lossless(text string, data []byte) bool {
	return !e.Wide() || bytes.Equal(e.Encode(text), data)
}
