package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"syscall"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
)

// systemFile can be changed only when linking, as the tests do: a variable or a
// flag would let the user step around it.
var systemFile = "/etc/trustwatch/config.yaml"

// SystemFile is the administrator's configuration.
func SystemFile() string { return os.ExpandEnv(systemFile) }

func ownedByRoot(info fs.FileInfo) error {
	if info.Sys().(*syscall.Stat_t).Uid != 0 || info.Mode().Perm()&0o022 != 0 {
		return errors.New("only root may be able to write this file; run `sudo chown root` and `sudo chmod 644` on it")
	}
	return nil
}

// strongest reports whether the user chose the safest value of a key that has one.
func strongest(key string, c *Config) bool {
	return key == "mode" && c.Mode == api.Enforce ||
		key == "from_git" && c.FromGit == model.Quarantine ||
		key == "home" && c.Home ||
		key == "passes" && !c.Passes ||
		key == "pin_rules" && c.PinRules
}

// imposed returns the value of a key that the system's file sets, and whether
// that goes against the user's choice. Lists are joined, the system's first.
func imposed(setting field, system, users *Config, chosen bool) (value reflect.Value, overruled bool) {
	theirs, ours := setting.in(system), setting.in(users)
	switch {
	case theirs.Kind() == reflect.Slice:
		return reflect.AppendSlice(theirs.Slice3(0, theirs.Len(), theirs.Len()), ours), false
	case chosen && strongest(setting.key, users):
		return ours, false
	}
	return theirs, chosen && !reflect.DeepEqual(ours.Interface(), theirs.Interface())
}

// pinRules keeps the user's overrides and rules from weakening anything, once
// the system's file has a say in rules.
func pinRules(system Config, config *Config) {
	if !system.PinRules && len(system.Overrides) == 0 && len(system.Rules) == 0 {
		return
	}
	config.Origin.RulesPinned = true
	overrides := config.Overrides[len(system.Overrides):]
	for i := range overrides {
		overrides[i].onlyStrengthens = true
	}
	if slices.ContainsFunc(overrides, func(o Override) bool { return o.Action != model.Quarantine }) {
		config.Origin.overrule("your `overrides` can only make an action stronger")
	}
	config.Origin.systemRules = len(system.Rules)
	rules := config.Rules[len(system.Rules):]
	for i := range rules {
		if len(rules[i].Prune) > 0 {
			config.Origin.overrule("the `prune` of your `rules[%d]` is ignored", i)
			rules[i].Prune = nil
		}
	}
}

func (o *Origin) overrule(format string, args ...any) {
	o.Overruled = append(o.Overruled, fmt.Sprintf(format, args...))
}
