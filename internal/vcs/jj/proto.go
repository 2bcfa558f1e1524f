package jj

import (
	"encoding/binary"
	"iter"
)

// field is one field of a protocol buffer: a number or bytes.
type field struct {
	value uint64
	data  []byte
}

// Wire types. jj's messages use no others.
const (
	wireNumber = 0
	wireBytes  = 2
)

// fields yields a message's fields by their numbers, as far as it is well-formed.
func fields(message []byte) iter.Seq2[uint64, field] {
	return func(yield func(uint64, field) bool) {
		for rest := message; len(rest) > 0; {
			tag, tagSize := binary.Uvarint(rest)
			if tagSize <= 0 {
				return
			}
			value, valueSize := binary.Uvarint(rest[tagSize:])
			if valueSize <= 0 {
				return
			}
			rest = rest[tagSize+valueSize:]
			var f field
			switch {
			case tag&7 == wireNumber:
				f.value = value
			case tag&7 == wireBytes && value <= uint64(len(rest)):
				f.data, rest = rest[:value], rest[value:]
			default:
				return
			}
			if !yield(tag>>3, f) {
				return
			}
		}
	}
}

// lookup returns a message's field of some number, which is zero if it is absent.
func lookup(message []byte, number uint64) field {
	var found field
	for n, f := range fields(message) {
		if n == number {
			found = f
		}
	}
	return found
}
