package handoff

import (
	"encoding/json"
	"os"
	"testing"

	"trustwatch/internal/model"
)

// Approvals are stored against identities, so those that the first release gave never change.
func TestReleasedIdentitiesHoldHoweverSaved(t *testing.T) {
	var released []struct {
		Path, Content string
		IDs           []model.CapabilityID
	}
	data, err := os.ReadFile("testdata/identities.json")
	if err == nil {
		err = json.Unmarshal(data, &released)
	}
	if err != nil || len(released) == 0 {
		t.Fatalf("no identities were read: %v", err)
	}
	c := load(t)
	for _, file := range released {
		for how, save := range savings {
			if lost := c.examine(fileAt(file.Path, string(save(file.Content)))).lacked(file.IDs); len(lost) > 0 {
				t.Errorf("%s, %s: %q no longer gives %v", file.Path, how, file.Content, lost)
			}
		}
	}
}
