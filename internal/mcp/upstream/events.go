package upstream

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"trustwatch/internal/mcp/rpc"
)

// The bounds on a server's wish for the pause before a stream is taken up again.
const (
	minRetry = 100 * time.Millisecond
	maxRetry = 30 * time.Second
)

// eventStream reads server-sent events, and remembers where to resume.
type eventStream struct {
	lastID string
	retry  time.Duration
}

// read hands the data of each message event to each, until that returns false
// or the body ends. An event that is cut short is dropped.
func (s *eventStream) read(body io.Reader, each func(data []byte) bool) error {
	lines := bufio.NewScanner(transform.NewReader(body, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, rpc.MaxFrame)
	lines.Split(new(lineSplitter).split)
	var data []byte
	isMessage, id := true, s.lastID
	for lines.Scan() {
		field, value, _ := bytes.Cut(lines.Bytes(), []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch string(field) {
		case "data":
			if len(data)+len(value) > rpc.MaxFrame {
				return rpc.ErrTooLarge
			}
			data = append(append(data, value...), '\n')
		case "event":
			isMessage = len(value) == 0 || string(value) == "message"
		case "id":
			id = string(value)
		case "retry":
			if millis, err := strconv.ParseUint(string(value), 10, 31); err == nil {
				s.retry = min(max(time.Duration(millis)*time.Millisecond, minRetry), maxRetry)
			}
		}
		if len(lines.Bytes()) > 0 {
			continue
		}
		s.lastID = id
		if isMessage && len(bytes.TrimSpace(data)) > 0 && !each(data) {
			return nil
		}
		data, isMessage = nil, true
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return rpc.ErrTooLarge
	}
	return lines.Err()
}

// lineSplitter ends a line at CR, LF or CRLF, without waiting to see what follows a CR.
type lineSplitter struct {
	afterCR  bool
	searched int // how much of the unfinished line holds no break
}

func (l *lineSplitter) split(data []byte, _ bool) (advance int, line []byte, err error) {
	start := 0
	if l.afterCR && len(data) > 0 && data[0] == '\n' {
		start = 1
	}
	from := max(start, l.searched)
	found := bytes.IndexAny(data[from:], "\r\n")
	if found < 0 {
		l.searched = len(data)
		return 0, nil, nil
	}
	end := from + found
	*l = lineSplitter{afterCR: data[end] == '\r'}
	return end + 1, data[start:end], nil
}
