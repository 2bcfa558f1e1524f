package config

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"

	"github.com/spf13/pflag"
	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"

	"trustwatch/internal/api"
	"trustwatch/internal/sys/userdirs"
	"trustwatch/internal/text/display"
)

// FileVariable names a file to read instead of the user's usual one.
const FileVariable = "TRUSTWATCH_CONFIG"

// Sources are the places that settings come from.
type Sources struct {
	Dirs  userdirs.Dirs
	File  string         // an absolute path instead of Dirs.ConfigFile; it must exist
	Flags *pflag.FlagSet // a flag named like a key, as --log-format is, sets it
	Watch []string       // absolute directories to add to `watch`
}

// NamedFile returns the file that was asked for by name, if any.
func (s Sources) NamedFile() string { return cmp.Or(s.File, os.Getenv(FileVariable)) }

// UserFile returns the user's file, which need not exist.
func (s Sources) UserFile() string { return cmp.Or(s.NamedFile(), s.Dirs.ConfigFile()) }

// Load reads every source. Its error is of type Mistakes.
func Load(sources Sources) (Config, error) {
	user, err := readUserLayer(sources)
	if err != nil {
		return Config{}, err
	}
	system, err := readLayer(SystemFile(), ownedByRoot)
	if err != nil {
		return Config{}, err
	}
	return combine(sources, user, system)
}

func readUserLayer(sources Sources) (layer, error) {
	named := sources.NamedFile()
	if named != "" && !filepath.IsAbs(named) {
		const message = "it must be an absolute path, or the current directory would choose the file"
		return layer{}, Mistakes{{Source: FileVariable, Message: message}}
	}
	user, err := readLayer(sources.UserFile(), func(fs.FileInfo) error { return nil })
	if err == nil && named != "" && user.path == "" {
		usual := display.Path(sources.Dirs.ConfigFile())
		err = Mistakes{{Source: named, Message: "no such file; create it, or leave it unnamed to use " + usual}}
	}
	return user, err
}

func combine(sources Sources, user, system layer) (Config, error) {
	layers := userLayers(user, sources.Flags)
	users, mistakes := resolve(layers, sources.Flags)
	if len(mistakes) > 0 {
		return Config{}, mistakes
	}
	origin := Origin{File: user.path, SystemFile: system.path}
	origin.ModePinned = system.sets("mode") && system.values.Mode == api.Enforce
	for _, setting := range settings() {
		if !system.sets(setting.key) {
			continue
		}
		chosen := user.sets(setting.key) || textSource(setting, sources.Flags) != ""
		value, overruled := imposed(setting, &system.values, &users, chosen)
		layers.Set(setting.key, value.Interface())
		if overruled {
			origin.overrule("your `%s` is ignored", setting.key)
		}
	}
	config, mistakes := resolve(layers, sources.Flags)
	config.Origin = origin
	for _, dir := range sources.Watch {
		config.Watch = append(config.Watch, Path(dir))
	}
	pinRules(system.values, &config)
	mistakes = append(mistakes, validateSections(&config)...)
	if len(mistakes) > 0 {
		return Config{}, mistakes
	}
	return config, nil
}

// userLayers gives viper the defaults, the user's file, the variables and the
// flags. Its overrides, which rank above them all, are left for the system's file.
func userLayers(user layer, flags *pflag.FlagSet) *viper.Viper {
	layers, defaults := viper.New(), Default()
	for _, setting := range settings() {
		layers.SetDefault(setting.key, setting.in(&defaults).Interface())
		// These calls fail only when they are given no key or no flag.
		if user.sets(setting.key) {
			_ = layers.MergeConfigMap(map[string]any{setting.key: setting.in(&user.values).Interface()})
		}
		if !setting.takesText() {
			continue
		}
		_ = layers.BindEnv(setting.key, setting.variable())
		if flags != nil {
			_ = layers.BindPFlag(setting.key, flags.Lookup(setting.flag()))
		}
	}
	return layers
}

// resolve asks viper for every setting. A file's values are already decoded,
// which keeps viper from folding their case; a variable's or a flag's are still text.
func resolve(layers *viper.Viper, flags *pflag.FlagSet) (config Config, mistakes Mistakes) {
	for _, setting := range settings() {
		value := layers.Get(setting.key)
		if _, isText := value.(string); !isText && reflect.TypeOf(value) == setting.kind {
			setting.in(&config).Set(reflect.ValueOf(value))
			continue
		}
		text := layers.GetString(setting.key)
		mistakes = append(mistakes, decodeText(textSource(setting, flags), text, setting, &config)...)
	}
	return config, mistakes
}

// validateSections repeats what each file has passed, now with the variables in.
func validateSections(config *Config) (mistakes Mistakes) {
	for _, section := range fieldsOf(reflect.TypeFor[Config]()) {
		if err := validate(section.in(config)); err != nil {
			mistakes = append(mistakes, Mistake{Source: section.variable() + "_*", Message: err.Error()})
		}
	}
	return mistakes
}

// textSource names the flag or the variable that gives a setting, if one does.
func textSource(setting field, flags *pflag.FlagSet) string {
	switch {
	case !setting.takesText():
		return ""
	case flags != nil && flags.Changed(setting.flag()):
		return "--" + setting.flag()
	case os.Getenv(setting.variable()) != "":
		return setting.variable()
	}
	return ""
}

func decodeText(source, text string, setting field, config *Config) Mistakes {
	word := func(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text} }
	node := word(text)
	if setting.kind.Kind() == reflect.Slice {
		node = &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range filepath.SplitList(text) {
			node.Content = append(node.Content, word(item))
		}
	}
	d := newDecoder(source)
	d.value(node, "", setting.choices, setting.in(config))
	return d.mistakes
}
