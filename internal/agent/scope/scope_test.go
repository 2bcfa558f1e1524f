package scope

import (
	"strings"
	"testing"
)

func FuzzPromptAndIgnoreFile(f *testing.F) {
	f.Add("Fix it\r\nScope: `src/**`, *.md ../x\n```\nscope: **\n```")
	f.Add("!keep.o\n*.o\n/bin/\n[^a]{b}\\ \n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, rule := range parseIgnoreRules(text) {
			rule.glob.Match("/src/a.o")
		}
		scope, err := New("/srv/shop", "/srv/shop/src", Lines(text))
		if err != nil {
			return
		}
		if scope.Admits("/srv/other/a.md") || strings.Contains(" "+scope.String(), " ../") {
			t.Errorf("the scope %s reaches outside its workspace", scope)
		}
	})
}
