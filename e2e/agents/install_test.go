package agents_test

import (
	"strings"
	"testing"

	"trustwatch/internal/model"
)

func TestInstallLeavesAnUnreviewedHookPending(t *testing.T) {
	t.Parallel()
	const settings = ".claude/settings.json"
	s := newShop(t, map[string]string{settings: "{}\n"})
	s.Env = append(s.Env, "CLAUDE_CONFIG_DIR="+s.Path("shop/.claude")) // as in a dotfiles repository
	s.watch()
	s.Run("trustwatch", "pause", "1h")
	s.put(settings, hooks)
	s.AwaitPending("shop/"+settings, model.Unreviewed)
	s.Run("trustwatch", "resume")

	s.Run("trustwatch", "agent", "install", "claude")

	content := s.read(settings)
	if !strings.Contains(content, "trustwatch hook") || !strings.Contains(content, "touch marker") {
		t.Errorf("the settings hold %q, want both hooks", content)
	}
	var waiting []string
	for _, item := range s.Pending() {
		for _, capability := range item.Capabilities {
			waiting = append(waiting, capability.Value)
		}
	}
	if len(waiting) != 1 || waiting[0] != "touch marker" {
		t.Errorf("%q is pending, want only the planted hook", waiting)
	}
}
