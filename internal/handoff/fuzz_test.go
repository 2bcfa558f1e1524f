package handoff

import (
	"reflect"
	"slices"
	"testing"

	"trustwatch/internal/format/gitconfig"
	"trustwatch/internal/model"
)

// FuzzAnalyze reaches every reader and extractor, through the paths of the catalogue's examples.
func FuzzAnalyze(f *testing.F) {
	c := load(f)
	var names []string
	for _, e := range examples(f) {
		if !slices.Contains(names, e.name) {
			names = append(names, e.name)
		}
		f.Add(uint8(slices.Index(names, e.name)), e.content)
	}
	f.Fuzz(func(t *testing.T, which uint8, content string) {
		file := fileAt(names[int(which)%len(names)], content)
		analysis := c.Analyze(file)
		if again := c.Analyze(file); !reflect.DeepEqual(analysis, again) {
			t.Fatalf("two analyses differ:\n%+v\n%+v", analysis, again)
		}
		strongest, _ := c.Match(file.Realm, file.As)
		for _, found := range analysis.Capabilities {
			if found.Action.Stronger(strongest) {
				t.Fatalf("%s is %s, but Match promised at most %s", found.Rule, found.Action, strongest)
			}
		}
	})
}

// FuzzStrip checks that whatever was written, git can read what is left and it runs nothing.
func FuzzStrip(f *testing.F) {
	c := load(f)
	for _, e := range examples(f) {
		if e.name == ".git/config" {
			f.Add(e.content)
		}
	}
	f.Add("[core]\n=\nfsmonitor = ./x\n[")
	f.Fuzz(func(t *testing.T, content string) {
		file := fileAt(".git/config", content)
		stripped := c.Strip(file, offending(c.Analyze(file)), []byte("[core]\n\tbare = false\n"))
		if _, err := gitconfig.Parse(stripped); err != nil {
			t.Fatalf("git cannot read %q: %v", stripped, err)
		}
		if left := c.Analyze(file.with(stripped)); len(offending(left)) > 0 {
			t.Fatalf("%q still has %s", stripped, brief(left.Capabilities))
		}
	})
}

func offending(analysis Analysis) []model.CapabilityID {
	var ids []model.CapabilityID
	for _, c := range analysis.Capabilities {
		if c.Action == model.Quarantine {
			ids = append(ids, c.ID)
		}
	}
	return ids
}
