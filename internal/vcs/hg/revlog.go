package hg

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"io"
	"slices"

	"github.com/klauspost/compress/zstd"

	"trustwatch/internal/vcs/evidence"
)

const (
	recordSize       = 64
	flagInline       = 1 << 16
	flagGeneralDelta = 1 << 17

	maxRevlogIndexSize = 128 << 20 // two million revisions
	maxTextSize        = 64 << 20
	workBudget         = 1 << 30 // bytes unpacked and patched from one revlog
	costOfChunk        = 16 << 10
)

// node names a revision: the SHA-1 of its parents and its text.
type node [sha1.Size]byte

// revlog is the history of one file, of the manifest or of the changesets. One that cannot be read is empty.
type revlog struct {
	records      []byte
	inline       []byte // the index, if the data lies between its records
	dataPath     string
	generalDelta bool
	budget       int
}

func readRevlog(indexPath, dataPath string) *revlog {
	index, _ := evidence.ReadSmall(indexPath, maxRevlogIndexSize)
	log := decodeRevlog(index)
	log.dataPath = dataPath
	return log
}

func decodeRevlog(index []byte) *revlog {
	const version = 1
	if len(index) < recordSize || word(index, 0)&0xFFFF != version {
		return &revlog{}
	}
	log := &revlog{generalDelta: word(index, 0)&flagGeneralDelta != 0, budget: workBudget}
	if word(index, 0)&flagInline == 0 {
		log.records = index
		return log
	}
	log.inline = index
	for at := int64(0); at+recordSize <= int64(len(index)); at += recordSize + word(index[at:], 8) {
		log.records = append(log.records, index[at:at+recordSize]...)
	}
	return log
}

func (l *revlog) count() int { return len(l.records) / recordSize }

func (l *revlog) field(rev, offset int) int {
	return int(int32(word(l.records, rev*recordSize+offset)))
}

func (l *revlog) textSize(rev int) int { return l.field(rev, 12) }

func (l *revlog) parents(rev int) (node, node) {
	return l.node(l.field(rev, 24)), l.node(l.field(rev, 28))
}

func (l *revlog) node(rev int) node {
	if rev < 0 || rev >= l.count() {
		return node{}
	}
	return node(l.records[rev*recordSize+32:])
}

// hashes reports whether a revision's node is that of a text. It needs none of the revlog's data.
func (l *revlog) hashes(rev int, text []byte) bool {
	first, second := l.parents(rev)
	if bytes.Compare(first[:], second[:]) > 0 {
		first, second = second, first
	}
	hash := sha1.New()
	hash.Write(first[:])
	hash.Write(second[:])
	hash.Write(text)
	l.budget -= len(text)
	return node(hash.Sum(nil)) == l.node(rev)
}

// textOf returns the text of a node, or nil.
func (l *revlog) textOf(id node) []byte {
	for rev := l.count() - 1; rev >= 0; rev-- {
		if l.node(rev) == id {
			return l.text(rev)
		}
	}
	return nil
}

// text returns the text of a revision, or nil.
func (l *revlog) text(rev int) []byte {
	var deltas []int
	for base := l.field(rev, 16); base != rev && base >= 0; base = l.field(rev, 16) {
		if base > rev {
			return nil
		}
		deltas = append(deltas, rev)
		rev--
		if l.generalDelta {
			rev = base
		}
	}
	text := l.chunk(rev)
	var spare []byte
	for _, rev := range slices.Backward(deltas) {
		l.budget -= len(text) / 16 // copying is that much cheaper than unpacking
		if l.budget < 0 {
			return nil
		}
		text, spare = patch(spare[:0], text, l.chunk(rev)), text
	}
	return text
}

// chunk returns what is stored for a revision, unpacked: a text or a delta.
func (l *revlog) chunk(rev int) []byte {
	offset := int64(binary.BigEndian.Uint64(l.records[rev*recordSize:]) >> 16)
	if rev == 0 {
		offset = 0 // the header is in its place
	}
	size := l.field(rev, 8)
	l.budget -= costOfChunk + max(size, 0)
	if size <= 0 || size > maxTextSize || l.budget < 0 {
		return nil
	}
	var source io.ReaderAt = bytes.NewReader(l.inline)
	if l.inline != nil {
		offset += int64(rev+1) * recordSize
	} else {
		file, _, err := evidence.OpenRegular(l.dataPath)
		if err != nil {
			return nil
		}
		defer file.Close()
		source = file
	}
	stored, _ := io.ReadAll(io.NewSectionReader(source, offset, int64(size)))
	data := unpack(stored)
	l.budget -= 8 * len(data)
	return data
}

// unpack undoes the compression that a chunk's first byte names.
func unpack(stored []byte) []byte {
	if len(stored) == 0 {
		return nil
	}
	var stream io.Reader
	switch stored[0] {
	case 0:
		return stored
	case 'u':
		return stored[1:]
	case 'x':
		inflater, err := zlib.NewReader(bytes.NewReader(stored))
		if err != nil {
			return nil
		}
		stream = inflater
	default:
		decoder, err := zstd.NewReader(bytes.NewReader(stored),
			zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxTextSize))
		if err != nil {
			return nil
		}
		defer decoder.Close()
		stream = decoder
	}
	data, _ := io.ReadAll(io.LimitReader(stream, maxTextSize))
	return data
}

// patch appends base to result, with the spans that a delta names replaced. A damaged delta gives nil.
func patch(result, base, delta []byte) []byte {
	const headerSize = 12
	kept := int64(0)
	for len(delta) >= headerSize {
		start, end, size := word(delta, 0), word(delta, 4), word(delta, 8)
		delta = delta[headerSize:]
		if start < kept || end < start || end > int64(len(base)) || size > int64(len(delta)) {
			return nil
		}
		result = append(result, base[kept:start]...)
		result = append(result, delta[:size]...)
		kept, delta = end, delta[size:]
	}
	if len(result)+len(base)-int(kept) > maxTextSize {
		return nil
	}
	return append(result, base[kept:]...)
}
