package nearest

import "testing"

func TestWord(t *testing.T) {
	words := map[string]string{"lgo": "log", "PENDNG": "pending", "pendings": "pending", "list": "", "": ""}
	for typed, want := range words {
		if got, found := Word(typed, []string{"log", "pending", "pause"}); got != want || found != (want != "") {
			t.Errorf("%q gave %q", typed, got)
		}
	}
}
