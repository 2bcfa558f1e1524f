package jsonc

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
)

// Encoding is how a text was saved.
type Encoding int

// The encodings. UTF-16 keeps its byte order mark, if it has one, in Document.Text.
const (
	UTF8 Encoding = iota
	UTF8WithBOM
	UTF16LE
	UTF16BE
)

const byteOrderMark = "\uFEFF"

func detectEncoding(data []byte) Encoding {
	switch {
	case bytes.HasPrefix(data, []byte(byteOrderMark)):
		return UTF8WithBOM
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		return UTF16LE
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		return UTF16BE
	case len(data) < 4:
		return UTF8
	// JSON starts with ASCII, so without a mark the zero bytes give the order.
	case data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
		return UTF16LE
	case data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
		return UTF16BE
	}
	return UTF8
}

func (e Encoding) wide() bool { return e == UTF16LE || e == UTF16BE }

func (e Encoding) order() binary.ByteOrder {
	if e == UTF16BE {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

func (e Encoding) decode(data []byte) string {
	order := e.order()
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}

func (e Encoding) encode(text string) []byte {
	if !e.wide() {
		return []byte(text)
	}
	order := e.order()
	units := utf16.Encode([]rune(text))
	data := make([]byte, 2*len(units))
	for i, unit := range units {
		order.PutUint16(data[2*i:], unit)
	}
	return data
}
