package proc

import (
	"bytes"
	"encoding/binary"
)

// parseProcArgs reads macOS's kern.procargs2: a count, the executable, padding,
// that many arguments, then the environment. It is built everywhere so that it
// is tested everywhere.
func parseProcArgs(block []byte) (exe string, args, env []string) {
	if len(block) < 4 {
		return "", nil, nil
	}
	path, rest, _ := bytes.Cut(block[4:], []byte{0})
	words := splitNUL(bytes.TrimLeft(rest, "\x00"))
	count := min(binary.NativeEndian.Uint32(block), uint32(len(words)))
	return string(path), words[:count], words[count:]
}
