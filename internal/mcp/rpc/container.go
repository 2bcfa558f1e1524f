package rpc

import (
	"bytes"
	"encoding/json"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// tolerant lets through what the proxy only passes on. Split is strict about the keys that it reads.
var tolerant = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// container reads the keys and values of one object or array, as slices of its bytes.
type container struct {
	raw     json.RawMessage
	input   bytes.Buffer // the decoder reads a Buffer in place
	decoder jsontext.Decoder
	err     error
}

var containers = sync.Pool{New: func() any { return new(container) }}

func openContainer(raw json.RawMessage) *container {
	c := containers.Get().(*container)
	c.raw = raw
	c.input = *bytes.NewBuffer(raw)
	c.decoder.Reset(&c.input, tolerant...)
	_, c.err = c.decoder.ReadToken()
	return c
}

func (c *container) close() { containers.Put(c) }

func (c *container) more() bool {
	kind := c.decoder.PeekKind()
	return c.err == nil && kind != '}' && kind != ']'
}

func (c *container) next() json.RawMessage {
	value, err := c.decoder.ReadValue()
	if err != nil {
		c.err = err
		return nil
	}
	end := int(c.decoder.InputOffset())
	return c.raw[end-len(value) : end : end]
}
