package config

import (
	"reflect"
	"slices"
	"strings"
)

// field is a key and the struct field that holds it.
type field struct {
	key     string
	index   []int
	kind    reflect.Type
	choices []string
}

// fieldsOf lists the keys of a struct, those of inlined structs included.
func fieldsOf(t reflect.Type) []field {
	var fields []field
	for member := range t.Fields() {
		name, options, _ := strings.Cut(member.Tag.Get("yaml"), ",")
		switch {
		case options == "inline":
			fields = append(fields, below("", member.Index, fieldsOf(member.Type))...)
		case name != "" && name != "-":
			fields = append(fields, field{name, member.Index, member.Type, strings.Fields(member.Tag.Get("oneof"))})
		}
	}
	return fields
}

// settingsOf flattens nested structs into dotted keys, such as "store.quota".
func settingsOf(t reflect.Type) []field {
	var settings []field
	for _, f := range fieldsOf(t) {
		if f.kind.Kind() == reflect.Struct {
			settings = append(settings, below(f.key+".", f.index, settingsOf(f.kind))...)
		} else {
			settings = append(settings, f)
		}
	}
	return settings
}

func below(prefix string, index []int, fields []field) []field {
	for i := range fields {
		fields[i].key = prefix + fields[i].key
		fields[i].index = slices.Concat(index, fields[i].index)
	}
	return fields
}

func settings() []field { return settingsOf(reflect.TypeFor[Config]()) }

func (f field) in(c *Config) reflect.Value { return reflect.ValueOf(c).Elem().FieldByIndex(f.index) }

// takesText reports whether a variable or a flag can set the key. Lists of
// anything but paths are for files only, and installers commonly use
// TRUSTWATCH_VERSION for the release.
func (f field) takesText() bool {
	return f.key != "version" && (f.kind.Kind() != reflect.Slice || f.kind == reflect.TypeFor[[]Path]())
}

// variable is the name of the environment variable that sets a key.
func (f field) variable() string {
	return "TRUSTWATCH_" + strings.ToUpper(strings.ReplaceAll(f.key, ".", "_"))
}

// flag is the name of the flag that sets a key, where a command has one.
func (f field) flag() string { return strings.NewReplacer(".", "-", "_", "-").Replace(f.key) }

func keysOf(fields []field) []string {
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = f.key
	}
	return keys
}
