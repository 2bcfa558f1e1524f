package config

import (
	"slices"
	"testing"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
)

// under combines two texts, since only root could write a system file that Load accepts.
func under(t *testing.T, sources Sources, systemText, userText string) Config {
	t.Helper()
	system, systemMistakes := parse("system.yaml", []byte(systemText))
	user, userMistakes := parse("user.yaml", []byte(userText))
	config, err := combine(sources, user, system)
	if mistakes := append(systemMistakes, userMistakes...); err != nil || len(mistakes) > 0 {
		t.Fatal(err, mistakes)
	}
	return config
}

func TestNothingOfTheUsersWeakensTheSystemFile(t *testing.T) {
	sources := Sources{Dirs: isolate(t), Flags: modeFlag(t, "--mode=observe")}
	t.Setenv("TRUSTWATCH_HOME", "off")
	const user = "from_git: alert\nstore: {quota: 1}\nwatch: /mine\nretention: {age: 1d}"
	free := under(t, sources, "", user)
	if free.Mode != api.Observe || free.Home || free.Store.Quota != 1 || free.Origin.ModePinned {
		t.Fatalf("without a system file: %+v", free)
	}
	system := "mode: enforce\nfrom_git: quarantine\nhome: true\nstore: {quota: 1KiB}\nwatch: /theirs"
	config := under(t, sources, system, user)
	if config.Mode != api.Enforce || !config.Origin.ModePinned || config.FromGit != model.Quarantine || !config.Home ||
		config.Store.Quota != 1024 || config.Retention.Age != Duration(day) ||
		!slices.Equal(config.Watch, []Path{"/theirs", "/mine"}) {
		t.Errorf("got %+v", config)
	}
	if len(config.Origin.Overruled) != 4 {
		t.Errorf("the user is told only %q", config.Origin.Overruled)
	}
}

func TestTheUserMayStrengthenTheSystemFile(t *testing.T) {
	sources := Sources{Dirs: isolate(t)}
	const system = "mode: observe\nhome: false\nfrom_git: alert"
	if config := under(t, sources, system, ""); config.Mode != api.Observe || config.Home || config.Origin.ModePinned {
		t.Errorf("with no say of the user's: %+v", config)
	}
	config := under(t, sources, system, "mode: enforce\nhome: true\nfrom_git: quarantine")
	if config.Mode != api.Enforce || !config.Home || config.FromGit != model.Quarantine ||
		len(config.Origin.Overruled) > 0 {
		t.Errorf("strengthened: %+v", config)
	}
}

func TestPinnedRulesOnlyGetStronger(t *testing.T) {
	const user = "overrides: [{rule: git.*, action: record}, {rule: task, action: quarantine}]"
	hook := model.Capability{Rule: "git.hook", Action: model.Quarantine}
	task := model.Capability{Rule: "task", Action: model.Alert}
	for system, wantForHook := range map[string]model.Action{
		"":                model.Record,
		"mode: enforce":   model.Record,
		"pin_rules: true": model.Quarantine,
		"overrides: [{rule: '*', action: alert}]": model.Alert,
	} {
		policy := under(t, Sources{Dirs: isolate(t)}, system, user).Policy()
		if policy.Action(hook) != wantForHook || policy.Action(task) != model.Quarantine {
			t.Errorf("under %q the hook gets %s and the task %s", system, policy.Action(hook), policy.Action(task))
		}
	}
}

func TestTheUserCannotFilterTheSystemsSink(t *testing.T) {
	exports := under(t, Sources{Dirs: isolate(t)},
		"sinks: [{type: file, path: /audit}]",
		"sinks: [{type: file, path: /audit, min_action: quarantine}, {type: file, path: /mine}]").Exports()
	if len(exports) != 2 || exports[0].Path != "/audit" || exports[0].MinAction != "" {
		t.Errorf("got %+v", exports)
	}
}
