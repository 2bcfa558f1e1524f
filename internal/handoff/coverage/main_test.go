package main

import (
	"os"
	"testing"
)

func TestThePageIsCurrent(t *testing.T) {
	want, err := render()
	if got, _ := os.ReadFile("../../../docs/coverage.md"); err != nil || string(got) != want {
		t.Errorf("docs/coverage.md is out of date (%v); run `go generate ./internal/handoff`", err)
	}
}
