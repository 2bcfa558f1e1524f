package git

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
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
	file, _, err := openRegular(path)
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

func (p *packIndex) has(id []byte) (bool, error) {
	low, high := int64(0), int64(p.fanout[id[0]])
	if id[0] > 0 {
		low = int64(p.fanout[id[0]-1])
	}
	if low == high {
		return false, nil
	}
	file, _, err := openRegular(p.path)
	if err != nil {
		return false, err
	}
	defer file.Close()

	size := p.lead + int64(len(id))
	records := make([]byte, size*min(high-low, namesPerRead))
	for high-low > namesPerRead {
		middle := (low + high) / 2
		if _, err := file.ReadAt(records[:size], p.names+middle*size); err != nil {
			return false, err
		}
		if bytes.Compare(records[p.lead:size], id) <= 0 {
			low = middle
		} else {
			high = middle
		}
	}
	records = records[:size*(high-low)]
	if _, err := file.ReadAt(records, p.names+low*size); err != nil {
		return false, err
	}
	for ; len(records) > 0; records = records[size:] {
		if bytes.Equal(records[p.lead:size], id) {
			return true, nil
		}
	}
	return false, nil
}
