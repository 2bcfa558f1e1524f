package wire

import (
	"bytes"
	"errors"
	"testing"
	"time"
)

var sample = Message{
	Header: Header{Kind: Changed, FailClosed: true, ID: 1 << 40, Count: 7, PID: 41, Parent: 40, Timeout: time.Second},
	Dir:    KeyOf([]byte{0, 1, 2}), Name: "not UTF-8: \xff", Text: "/usr/bin/sed",
}

func encoded(t testing.TB, m Message) []byte {
	t.Helper()
	packet, err := m.encode()
	if err != nil {
		t.Fatal(err)
	}
	return packet
}

func TestMessageSurvivesTheWire(t *testing.T) {
	if got, err := decode(encoded(t, sample)); err != nil || got != sample {
		t.Errorf("got %+v, %v; want %+v", got, err, sample)
	}
}

func TestBadPacketsAreRefused(t *testing.T) {
	good := encoded(t, sample)
	for name, test := range map[string]struct {
		packet []byte
		want   error
	}{
		"empty":           {nil, errMalformed},
		"cut short":       {good[:10], errMalformed},
		"a fourth string": {append(bytes.Clone(good), 0), errMalformed},
		"too long":        {append(bytes.Clone(good), bytes.Repeat([]byte("x"), maxPacket)...), errMalformed},
		"another release": {append([]byte{version + 1}, good[1:]...), ErrVersion},
	} {
		if _, err := decode(test.packet); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
}

func TestARelativeSocketPathIsIgnored(t *testing.T) {
	paths := map[string]string{"/x/gate.sock": "/x/gate.sock", "gate.sock": "/run/trustwatch-gate/gate.sock"}
	for value, want := range paths {
		t.Setenv("TRUSTWATCH_GATE_SOCKET", value)
		if got := SocketPath(); got != want {
			t.Errorf("with %q: got %q, want %q", value, got, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encoded(f, sample))
	f.Add(encoded(f, Message{}))
	f.Fuzz(func(t *testing.T, packet []byte) {
		first, err := decode(packet)
		if err != nil {
			return
		}
		if second, err := decode(encoded(t, first)); err != nil || second != first {
			t.Errorf("%+v came back as %+v, %v", first, second, err)
		}
	})
}
