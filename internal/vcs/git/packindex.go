package git

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"trustwatch/internal/vcs/evidence"
)

const (
	packIndexV2 = "\xfftOc\x00\x00\x00\x02"
	// namesPerRead is where a search stops halving and reads all that is left.
	namesPerRead = 128
)

// packIndex is the head of a pack's .idx file; the sorted names stay on disk.
type packIndex struct {
	path   string
	fanout [256]uint32 // how many names start with this byte or a lower one
	names  int64       // offset of the first name's record
	lead   int64       // bytes before the name in a record: version 1 keeps an offset there
}

func readPackIndex(path string) (*packIndex, error) {
	file, _, err := evidence.OpenRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	p := &packIndex{path: path, names: 4 * 256, lead: 4}
	head := make([]byte, len(packIndexV2)+4*256)
	if _, err := io.ReadFull(file, head); err != nil {
		return nil, err
	}
	if table, ok := bytes.CutPrefix(head, []byte(packIndexV2)); ok {
		head, p.names, p.lead = table, int64(len(head)), 0
	}
	for i := range p.fanout {
		p.fanout[i] = binary.BigEndian.Uint32(head[4*i:])
		if i > 0 && p.fanout[i] < p.fanout[i-1] {
			return nil, fmt.Errorf("%s is damaged or of an unknown version", path)
		}
	}
	return p, nil
}

// find returns the position of a name among the sorted ones.
func (p *packIndex) find(id []byte) (position int64, found bool, err error) {
	low, high := int64(0), int64(p.fanout[id[0]])
	if id[0] > 0 {
		low = int64(p.fanout[id[0]-1])
	}
	if low == high {
		return 0, false, nil
	}
	file, _, err := evidence.OpenRegular(p.path)
	if err != nil {
		return 0, false, err
	}
	defer file.Close()

	size := p.lead + int64(len(id))
	records := make([]byte, size*min(high-low, namesPerRead))
	for high-low > namesPerRead {
		middle := (low + high) / 2
		if _, err := file.ReadAt(records[:size], p.names+middle*size); err != nil {
			return 0, false, err
		}
		if bytes.Compare(records[p.lead:size], id) <= 0 {
			low = middle
		} else {
			high = middle
		}
	}
	records = records[:size*(high-low)]
	if _, err := file.ReadAt(records, p.names+low*size); err != nil {
		return 0, false, err
	}
	for i := range high - low {
		if bytes.Equal(records[i*size+p.lead:(i+1)*size], id) {
			return low + i, true, nil
		}
	}
	return 0, false, nil
}

func (p *packIndex) packPath() string { return strings.TrimSuffix(p.path, ".idx") + ".pack" }

// offset returns where in the pack an object starts.
func (p *packIndex) offset(id []byte) (int64, bool) {
	position, found, _ := p.find(id)
	if !found {
		return 0, false
	}
	file, _, err := evidence.OpenRegular(p.path)
	if err != nil {
		return 0, false
	}
	defer file.Close()
	count, size := int64(p.fanout[255]), int64(len(id))
	offsets := p.names + count*(size+4) // past the names and their checksums
	at := offsets + 4*position
	if p.lead > 0 {
		at = p.names + position*(p.lead+size)
	}
	var field [8]byte
	_, err = file.ReadAt(field[:4], at)
	offset := int64(binary.BigEndian.Uint32(field[:]))
	const inLargeTable = 1 << 31
	if err == nil && p.lead == 0 && offset >= inLargeTable {
		_, err = file.ReadAt(field[:], offsets+4*count+8*(offset-inLargeTable))
		offset = int64(binary.BigEndian.Uint64(field[:]))
	}
	return offset, err == nil
}
