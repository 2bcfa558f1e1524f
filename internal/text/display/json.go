package display

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf16"
)

// JSONLine encodes a value as one line that is safe in a terminal. It decodes
// to the same value, since invisible characters become JSON's own escapes.
func JSONLine[T any](value T) ([]byte, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	return SafeJSON(encoded.Bytes()), nil
}

// SafeJSON escapes the invisible characters in compact JSON.
func SafeJSON(encoded []byte) []byte {
	safe := make([]byte, 0, len(encoded))
	for _, r := range string(encoded) {
		if r == '\n' || visible(r) {
			safe = append(safe, string(r)...)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			safe = fmt.Appendf(safe, `\u%04x`, unit)
		}
	}
	return safe
}
