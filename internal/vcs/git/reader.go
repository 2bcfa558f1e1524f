package git

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/zlib"
	"encoding/binary"
	"io"
	"strconv"
	"strings"

	"trustwatch/internal/vcs/evidence"
)

const (
	maxObjectSize  = 4 << 20  // only trees and commits are read
	readBudget     = 32 << 20 // for one question
	costOfOpening  = 2 << 10
	maxDeltaDepth  = 256
	packHeaderSize = 12
)

// objectKind is numbered as in gitformat-pack(5). Zero stands for what could not be read.
type objectKind byte

const (
	commitObject objectKind = 1
	treeObject   objectKind = 2
	tagObject    objectKind = 4
	offsetDelta  objectKind = 6
	namedDelta   objectKind = 7
)

var kindNames = map[string]objectKind{"commit": commitObject, "tree": treeObject}

type object struct {
	kind objectKind
	data []byte
	end  int64 // in a pack, where the next object starts
}

type packPlace struct {
	pack   string
	offset int64
}

// reader reads the trees and commits for one question, until its budget is spent.
type reader struct {
	stores   []*objectStore
	hashSize int
	budget   int64
	byName   map[string]object
	byPlace  map[packPlace]object
	in       *bufio.Reader
	inflater io.ReadCloser
}

func (r *Repo) newReader() *reader {
	return &reader{
		stores:   r.objectStores(),
		hashSize: r.settings().hash.Size(),
		budget:   readBudget,
		byName:   map[string]object{},
		byPlace:  map[packPlace]object{},
		in:       bufio.NewReader(nil),
	}
}

// read returns the tree of a name.
func (r *reader) read(id []byte) object {
	found, known := r.byName[string(id)]
	if known || len(id) != r.hashSize {
		return found
	}
	for _, store := range r.stores {
		found = r.loose(store.loosePath(id), treeObject)
		if found.kind == 0 {
			found = r.inPacks(store, id, 0)
		}
		if found.kind != 0 {
			break
		}
	}
	r.byName[string(id)] = found
	return found
}

func (r *reader) inPacks(store *objectStore, id []byte, depth int) object {
	indexes, _ := store.packs.Get(store.dir+"/pack", readPackDir)
	for _, index := range indexes {
		r.budget -= costOfOpening / 8
		if r.budget < 0 {
			break
		}
		if offset, found := index.offset(id); found {
			return r.packed(index.packPath(), offset, depth)
		}
	}
	return object{}
}

// loose reads an object's own file, if it is of the kind wanted.
func (r *reader) loose(path string, want objectKind) object {
	r.budget -= costOfOpening
	if r.budget < 0 {
		return object{}
	}
	file, _, err := evidence.OpenRegular(path)
	if err != nil {
		return object{}
	}
	defer file.Close()
	source := io.NewSectionReader(file, 0, min(r.budget, 2*maxObjectSize))
	r.in.Reset(source)
	defer r.chargeFor(source)
	if r.startInflating() != nil {
		return object{}
	}
	text := bufio.NewReaderSize(r.inflater, 32)
	header, err := text.ReadSlice(0)
	name, digits, _ := strings.Cut(strings.TrimSuffix(string(header), "\x00"), " ")
	size, _ := strconv.ParseUint(digits, 10, 63)
	if err != nil || kindNames[name] != want {
		return object{}
	}
	data, ok := r.readAll(text, size)
	if !ok {
		return object{}
	}
	return object{kind: want, data: data}
}

// chargeFor counts what was inflated from a file, since a stream can be long and yield nothing.
func (r *reader) chargeFor(source io.Seeker) {
	r.budget -= r.consumed(source) / 4
}

func (r *reader) consumed(source io.Seeker) int64 {
	position, _ := source.Seek(0, io.SeekCurrent)
	return position - int64(r.in.Buffered())
}

func (r *reader) startInflating() error {
	if used, ok := r.inflater.(zlib.Resetter); ok {
		return used.Reset(r.in, nil)
	}
	inflater, err := zlib.NewReader(r.in)
	r.inflater = inflater
	return err
}

// readAll reads a stream that must end after size bytes.
func (r *reader) readAll(stream io.Reader, size uint64) ([]byte, bool) {
	if size > maxObjectSize {
		return nil, false
	}
	data, err := io.ReadAll(io.LimitReader(stream, int64(size)+1))
	r.budget -= int64(len(data))
	return data, err == nil && uint64(len(data)) == size
}

// packed reads the object at an offset of a pack, with its deltas applied.
func (r *reader) packed(pack string, offset int64, depth int) object {
	place := packPlace{pack, offset}
	if found, known := r.byPlace[place]; known {
		return found
	}
	r.budget -= costOfOpening
	if r.budget < 0 || depth > maxDeltaDepth || offset < packHeaderSize {
		return object{}
	}
	found, base := r.packEntry(place)
	if found.kind == offsetDelta || found.kind == namedDelta {
		source := r.deltaBase(place, base, depth+1)
		data, ok := applyDelta(source.data, found.data)
		r.budget -= int64(len(data))
		found.kind, found.data = source.kind, data
		if !ok {
			found = object{}
		}
	}
	r.byPlace[place] = found
	return found
}

// baseRef leads from a delta to its base: by name, or else by distance.
type baseRef struct {
	id       []byte
	distance int64
}

func (r *reader) deltaBase(delta packPlace, base baseRef, depth int) object {
	if base.id == nil {
		return r.packed(delta.pack, delta.offset-base.distance, depth)
	}
	for _, store := range r.stores {
		if found := r.inPacks(store, base.id, depth); found.kind != 0 {
			return found
		}
	}
	return object{}
}

// packEntry reads an object or a delta as it is stored.
func (r *reader) packEntry(place packPlace) (object, baseRef) {
	file, _, err := evidence.OpenRegular(place.pack)
	if err != nil {
		return object{}, baseRef{}
	}
	defer file.Close()
	source := io.NewSectionReader(file, place.offset, 2*maxObjectSize)
	r.in.Reset(source)
	defer r.chargeFor(source)
	// A header that is cut short leaves nothing to inflate, which fails below.
	first, _ := r.in.ReadByte()
	found := object{kind: objectKind(first >> 4 & 7)}
	size := uint64(first & 0xF)
	if first&0x80 != 0 {
		high, _ := binary.ReadUvarint(r.in)
		size |= high << 4
	}
	var base baseRef
	switch found.kind {
	case offsetDelta:
		base.distance, _ = readOffset(r.in, place.offset)
	case namedDelta:
		base.id = make([]byte, r.hashSize)
		_, _ = io.ReadFull(r.in, base.id)
	}
	if r.startInflating() != nil {
		return object{}, baseRef{}
	}
	data, ok := r.readAll(r.inflater, size)
	if !ok {
		return object{}, baseRef{}
	}
	found.data, found.end = data, place.offset+r.consumed(source)
	return found, base
}

// readOffset reads git's offset encoding, and gives up once the value is past limit.
func readOffset(in io.ByteReader, limit int64) (int64, bool) {
	for value := int64(0); value >= 0 && value <= limit; value++ {
		c, err := in.ReadByte()
		value = value<<7 | int64(c&0x7F)
		if c&0x80 == 0 {
			return value, err == nil
		}
	}
	return 0, false
}

// applyDelta follows a delta's instructions to copy from base and to insert.
func applyDelta(base, delta []byte) ([]byte, bool) {
	in := bytes.NewBuffer(delta)
	baseSize, _ := binary.ReadUvarint(in)
	size, err := binary.ReadUvarint(in)
	if err != nil || baseSize != uint64(len(base)) || size > maxObjectSize {
		return nil, false
	}
	var result []byte
	for in.Len() > 0 {
		op, _ := in.ReadByte()
		var part []byte
		if op&0x80 == 0 {
			part = in.Next(int(op))
		} else {
			start := readSparse(in, op&0xF)
			length := cmp.Or(readSparse(in, op>>4&7), 1<<16)
			if start+length <= baseSize {
				part = base[start : start+length]
			}
		}
		if len(part) == 0 || uint64(len(result)+len(part)) > size {
			return result, false
		}
		result = append(result, part...)
	}
	return result, uint64(len(result)) == size
}

// readSparse reads a little-endian number of which only the bytes in a mask are stored.
func readSparse(in io.ByteReader, present byte) uint64 {
	var value uint64
	for i := range 4 {
		if present>>i&1 != 0 {
			c, _ := in.ReadByte()
			value |= uint64(c) << (8 * i)
		}
	}
	return value
}
