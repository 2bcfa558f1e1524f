package rpc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Object is a JSON object whose values are still the sender's bytes.
//
// encoding/json will not do here: it matches keys in any letter case, keeps the
// last of two equal keys and rounds numbers, so the proxy could check one thing
// while the receiver reads another.
type Object []Member

// Member is a key with its raw value.
type Member struct {
	Key   string
	Value json.RawMessage
}

// maxMembers keeps a frame of nothing but keys from costing many times its size.
const maxMembers = 10_000

// Split takes apart an object within valid JSON, such as a part of a Message. It
// refuses one in which parsers could disagree about a key that the caller reads.
func Split(raw json.RawMessage, reads ...string) (Object, error) {
	if len(raw) == 0 || raw[0] != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	object := make(Object, 0, 4)
	parts := openContainer(raw)
	defer parts.close()
	for parts.more() {
		key := parts.next()
		value := parts.next()
		name, _ := String(key)
		for _, read := range reads {
			if name == read && object.Get(read) != nil {
				return nil, fmt.Errorf("it has the key %q twice", read)
			}
			if name != read && strings.EqualFold(name, read) {
				return nil, fmt.Errorf("it has the key %q in another letter case", read)
			}
		}
		if name == "__proto__" {
			return nil, errors.New(`it has a "__proto__" key`)
		}
		if len(object) == maxMembers {
			return nil, fmt.Errorf("it has more than %d keys", maxMembers)
		}
		object = append(object, Member{name, value})
	}
	if parts.err != nil {
		return nil, parts.err
	}
	return object, nil
}

// Elements takes apart an array, of at most limit items, within valid JSON.
func Elements(raw json.RawMessage, limit int) ([]json.RawMessage, error) {
	if len(raw) == 0 || raw[0] != '[' {
		return nil, errors.New("it is not a JSON array")
	}
	var items []json.RawMessage
	parts := openContainer(raw)
	defer parts.close()
	for parts.more() {
		if len(items) == limit {
			return nil, fmt.Errorf("it has more than %d items", limit)
		}
		items = append(items, parts.next())
	}
	if parts.err != nil {
		return nil, parts.err
	}
	return items, nil
}

// String decodes a valid JSON value, and reports whether it is a string.
func String(raw json.RawMessage) (string, bool) {
	if len(raw) < 2 || raw[0] != '"' {
		return "", false
	}
	if bytes.IndexByte(raw, '\\') < 0 {
		return string(raw[1 : len(raw)-1]), true
	}
	var text string
	err := json.Unmarshal(raw, &text)
	return text, err == nil
}

// Absent reports whether a value is missing or null.
func Absent(raw json.RawMessage) bool { return raw == nil || string(raw) == "null" }

// Get returns the value of a key, or nil.
func (o Object) Get(key string) json.RawMessage {
	for _, member := range o {
		if member.Key == key {
			return member.Value
		}
	}
	return nil
}

// With returns a copy in which key has the value given, or is gone if that is nil.
func (o Object) With(key string, value json.RawMessage) Object {
	edited := slices.DeleteFunc(slices.Clone(o), func(member Member) bool { return member.Key == key })
	if value == nil {
		return edited
	}
	return append(edited, Member{key, value})
}

// JSON puts the object together again.
func (o Object) JSON() json.RawMessage {
	out := []byte{'{'}
	for i, member := range o {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, Quote(member.Key)...), ':'), member.Value...)
	}
	return append(out, '}')
}

// Array joins raw values.
func Array(items ...json.RawMessage) json.RawMessage {
	out := []byte{'['}
	for i, item := range items {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, item...)
	}
	return append(out, ']')
}

// Quote encodes a string.
func Quote(text string) json.RawMessage {
	quoted, _ := json.Marshal(text) // never fails on a string
	return quoted
}
