package config

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/spf13/pflag"

	"trustwatch/e2e/testenv"
	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/userdirs"
)

// isolate gives the test a home of its own, with no system file and no variable.
func isolate(t testing.TB) userdirs.Dirs {
	t.Helper()
	home := testenv.Home(t)
	for _, setting := range settings() {
		t.Setenv(setting.variable(), "")
	}
	t.Setenv(FileVariable, "")
	machines := systemFile
	systemFile = filepath.Join(home, "system.yaml")
	t.Cleanup(func() { systemFile = machines })
	dirs, err := userdirs.Find()
	if err == nil {
		err = os.MkdirAll(dirs.Config, 0o700)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dirs
}

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func mustLoad(t *testing.T, sources Sources, text string) Config {
	t.Helper()
	write(t, sources.Dirs.ConfigFile(), text)
	config, err := Load(sources)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

const sample = `version: 1
watch: [~/Code/my.app, /srv/Work]
mode: observe
home: false
overrides:
  - rule: vscode.*
    path: "**/Demo/*.json"
    action: alert
store:
  quota: 2GiB
retention:
  age: 30d
`

func TestNoFileGivesTheDefaults(t *testing.T) {
	config, err := Load(Sources{Dirs: isolate(t)})
	if err != nil || !reflect.DeepEqual(config, Default()) {
		t.Errorf("got %+v, %v", config, err)
	}
}

func TestValuesKeepTheirCaseAndDots(t *testing.T) {
	dirs := isolate(t)
	config := mustLoad(t, Sources{Dirs: dirs}, sample)
	want := Default()
	want.Watch = []Path{Path(dirs.Home + "/Code/my.app"), "/srv/Work"}
	want.Mode, want.Home = api.Observe, false
	want.Overrides = []Override{{Rule: "vscode.*", Path: "**/Demo/*.json", Action: model.Alert}}
	want.Store.Quota, want.Retention.Age = 2<<30, Duration(30*day)
	want.Origin.File = dirs.ConfigFile()
	if !reflect.DeepEqual(config, want) {
		t.Errorf("got  %+v\nwant %+v", config, want)
	}
}

func TestSavedFormsReadAlike(t *testing.T) {
	sources := Sources{Dirs: isolate(t)}
	want := mustLoad(t, sources, sample)
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+sample)))
	for name, text := range map[string]string{
		"BOM":      "\uFEFF" + sample,
		"CRLF":     strings.ReplaceAll(sample, "\n", "\r\n"),
		"UTF-16":   string(wide),
		"comments": "# mine\n---\n" + strings.ReplaceAll(sample, "\n", " # why\n\n") + "---\n",
		"letter case": strings.NewReplacer(
			"mode: observe", "Mode: OBSERVE", "quota: 2GiB", "QUOTA: 2 gib", "false", "Off",
		).Replace(sample),
		"quotes": strings.NewReplacer(
			"false", `"false"`, "version: 1", `version: "1"`, "30d", "'4w2d'",
		).Replace(sample),
		"empty keys": sample + "log:\nfrom_git:\n",
		"a merge":    strings.Replace(sample, "action: alert", "<<: {action: alert, rule: other}", 1),
	} {
		if got := mustLoad(t, sources, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

var mistaken = map[string]string{
	"mode: enforce\nwacth: [/a]":                    "c.yaml:2: wacth: unknown key; did you mean `watch`?",
	"store:\n  qouta:":                              "c.yaml:2: store.qouta: unknown key; did you mean `quota`?",
	"quota: 1GiB":                                   "did you mean `quota`, indented under `store`?",
	"colour: red":                                   "the keys here are version, watch,",
	"mode: enforce\nMODE: observe":                  "c.yaml:2: MODE: already set on line 1",
	"mode: strict":                                  `c.yaml:1: mode: "strict" is not one of observe, enforce`,
	"home: maybe":                                   "neither true nor false",
	"watch:\n  - /a\n  - code":                      `c.yaml:3: watch[1]: "code" is not an absolute path`,
	"watch:\n  - ~":                                 `write "~" in quotes`,
	"retention: {age: 30}":                          `retention.age: "30" is not a length of time`,
	"retention: {age: -1h}":                         "not a length of time",
	"retention: {age: 999999w}":                     "not a length of time",
	"store: {quota: 1 potato}":                      "not a size",
	"store: 1GiB":                                   "store: expected lines of `key: value`, with keys among quota",
	"watcher: {budget: -1}":                         "not a whole number",
	"watcher: {budget: 1.5}":                        "not a whole number",
	"overrides:\n  - action: alert\n    path: '[a'": `c.yaml:3: overrides[0].path: bad glob "[a"`,
	"overrides: [{rule: '[', action: alert}]":       `bad glob "["`,
	"overrides:\n  - path: **/x": "c.yaml:2: did not find expected alphabetic or numeric " +
		"character; a glob that starts with * needs quotes",
	"overrides: [{rule: x}]":                       "it needs an action",
	"overrides: [{action: record}]":                "it needs a rule, a path or a workspace",
	"store:\n\tquota: 1GiB":                        "indent with spaces",
	"version: 2\nnew_key: 1":                       "c.yaml:1: version: this trustwatch reads version 1, not 2",
	"mode: observe\n---\nhome: false":              "second document",
	"store: &a {<<: *a}":                           "merged into itself",
	`"\e[2J": 1`:                                   `\x1b[2J: unknown key`,
	"watch: " + strings.Repeat("[", maxFileSize/2): "max depth",
	"#" + strings.Repeat(" ", maxFileSize):         "larger than 1 MiB",
	"store: {<<: [" + mergeBomb(12) + "]}":         "use fewer aliases",
}

func mergeBomb(levels int) string {
	text := "&a {quota: 1}"
	for i := range levels {
		alias := "*" + string(rune('a'+i)) + ", "
		text += ", &" + string(rune('b'+i)) + " {<<: [" + strings.Repeat(alias, 9) + "]}"
	}
	return text
}

func TestEachMistakeSaysWhereAndWhat(t *testing.T) {
	isolate(t)
	for text, want := range mistaken {
		if _, got := parse("c.yaml", []byte(text)); len(got) != 1 || !strings.Contains(got.Error(), want) {
			t.Errorf("%.60q gave %q, want %q", text, got.Error(), want)
		}
	}
}

func modeFlag(t *testing.T, args ...string) *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.String("mode", "", "")
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	return flags
}

func TestFlagsOverVariablesOverTheFile(t *testing.T) {
	sources := Sources{Dirs: isolate(t), Flags: modeFlag(t), Watch: []string{"/named"}}
	t.Setenv("TRUSTWATCH_MODE", "enforce")
	t.Setenv("TRUSTWATCH_WATCH", "/a:/b")
	t.Setenv("TRUSTWATCH_WATCHER_POLL_INTERVAL", "5s")
	config := mustLoad(t, sources, sample)
	if config.Mode != api.Enforce || config.Watcher.PollInterval != Duration(5*time.Second) ||
		config.Store.Quota != 2<<30 ||
		!slices.Equal(config.Watch, []Path{"/a", "/b", "/named"}) {
		t.Errorf("with variables: %+v", config)
	}
	sources.Flags = modeFlag(t, "--mode=observe")
	if config := mustLoad(t, sources, ""); config.Mode != api.Observe {
		t.Errorf("with a flag the mode is %s", config.Mode)
	}
}

func TestABadSourceIsNamed(t *testing.T) {
	for want, spoil := range map[string]func(*testing.T, *Sources){
		"TRUSTWATCH_STORE_QUOTA: \"lots\"": func(t *testing.T, _ *Sources) { t.Setenv("TRUSTWATCH_STORE_QUOTA", "lots") },
		"TRUSTWATCH_GATE_*: a timeout":     func(t *testing.T, _ *Sources) { t.Setenv("TRUSTWATCH_GATE_TIMEOUT", "9h") },
		"TRUSTWATCH_LOG_LEVEL: \"loud\"":   func(t *testing.T, _ *Sources) { t.Setenv("TRUSTWATCH_LOG_LEVEL", "loud") },
		"--mode: \"off\"":                  func(t *testing.T, s *Sources) { s.Flags = modeFlag(t, "--mode=off") },
		"must be an absolute path":         func(t *testing.T, _ *Sources) { t.Setenv(FileVariable, "config.yaml") },
		"~/gone.yaml: no such file":        func(_ *testing.T, s *Sources) { s.File = s.Dirs.Home + "/gone.yaml" },
		"not a regular file": func(_ *testing.T, s *Sources) {
			_ = syscall.Mkfifo(s.Dirs.ConfigFile(), 0o600)
		},
		"only root may": func(t *testing.T, _ *Sources) {
			write(t, SystemFile(), "")
			_ = os.Chmod(SystemFile(), 0o666)
		},
	} {
		t.Run(want, func(t *testing.T) {
			sources := Sources{Dirs: isolate(t)}
			spoil(t, &sources)
			if _, err := Load(sources); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	for text := range mistaken {
		if len(text) < 200 {
			f.Add([]byte(text))
		}
	}
	sources := Sources{Dirs: isolate(f)}
	f.Fuzz(func(t *testing.T, text []byte) {
		read, mistakes := parse("c.yaml", text)
		if strings.ContainsAny(mistakes.Error(), "\x1b\r\x00") {
			t.Fatalf("the message is not safe to print: %q", mistakes.Error())
		}
		if len(mistakes) > 0 {
			return
		}
		config, err := combine(sources, read, read)
		if err != nil || config.Mode != api.Enforce && config.Mode != api.Observe {
			t.Fatalf("a file without mistakes gave mode %q, %v", config.Mode, err)
		}
		config.Policy().Action(model.Capability{Rule: "a.b", Path: "/a/b"})
	})
}
