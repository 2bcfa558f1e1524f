package nearest

import "testing"

func TestWord(t *testing.T) {
	for typed, want := range map[string]string{"lgo": "log", "PENDNG": "pending", "pendings": "pending", "list": "", "": ""} {
		if got, found := Word(typed, []string{"log", "pending", "pause"}); got != want || found != (want != "") {
			t.Errorf("%q gave %q", typed, got)
		}
	}
}
