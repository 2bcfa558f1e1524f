package config

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"

	"github.com/spf13/pflag"
	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"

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
		return layer{}, Mistakes{{Source: FileVariable, Message: "it must be an absolute path, or the current directory would choose the file"}}
	}
	user, err := readLayer(sources.UserFile(), func(fs.FileInfo) error { return nil })
	if err == nil && named != "" && user.path == "" {
		err = Mistakes{{Source: named, Message: fmt.Sprintf("no such file; create it, or leave it unnamed to use %s", display.Path(sources.Dirs.ConfigFile()))}}
	}
	return user, err
}

func combine(sources Sources, user, system layer) (Config, error) {
	config := Default()
	config.Origin = Origin{File: user.path, SystemFile: system.path}
	layers := viper.New()
	var mistakes Mistakes
	for _, setting := range settings() {
		if user.sets(setting.key) {
			layers.SetDefault(setting.key, setting.in(&user.values).Interface())
		}
		source := bindTextSources(layers, setting, sources.Flags)
		chosen := layers.IsSet(setting.key)
		if source != "" {
			mistakes = append(mistakes, decodeText(source, layers.GetString(setting.key), setting, &config)...)
		} else if chosen {
			setting.in(&config).Set(reflect.ValueOf(layers.Get(setting.key)))
		}
		if system.sets(setting.key) {
			impose(setting, &system.values, &config, chosen)
		}
	}
	for _, dir := range sources.Watch {
		config.Watch = append(config.Watch, Path(dir))
	}
	pinRules(system.values, &config)
	if len(mistakes) == 0 {
		mistakes = validateSections(&config)
	}
	if len(mistakes) > 0 {
		return Config{}, mistakes
	}
	return config, nil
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

// bindTextSources puts a setting's variable and flag over the file, and names
// the one that is in force. Lists of anything but paths are for files only.
func bindTextSources(layers *viper.Viper, setting field, flags *pflag.FlagSet) (source string) {
	// Installers commonly use TRUSTWATCH_VERSION for the release.
	if setting.key == "version" || setting.kind.Kind() == reflect.Slice && setting.kind != reflect.TypeFor[[]Path]() {
		return ""
	}
	if os.Getenv(setting.variable()) != "" {
		_ = layers.BindEnv(setting.key, setting.variable())
		source = setting.variable()
	}
	if flags != nil && flags.Changed(setting.flag()) {
		_ = layers.BindPFlag(setting.key, flags.Lookup(setting.flag()))
		source = "--" + setting.flag()
	}
	return source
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
