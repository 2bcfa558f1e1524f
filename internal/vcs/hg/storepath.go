package hg

import (
	"crypto/sha1"
	"fmt"
	"path"
	"slices"
	"strings"
)

const (
	maxStorePath = 120
	shortDirSize = 8
	maxShortDirs = 68
)

// storePath returns where the store keeps a path's revlog, whose extension is
// ".i" or ".d". This is the "dotencode" layout, the default since 2010.
func storePath(rel, extension string) string {
	name := strings.NewReplacer(".hg/", ".hg.hg/", ".i/", ".i.hg/", ".d/", ".d.hg/").Replace(rel) + extension
	if plain := "data/" + strings.Join(encodeParts(name, "_"), "/"); len(plain) <= maxStorePath {
		return plain
	}
	parts := encodeParts(name, "")
	base, dirs := parts[len(parts)-1], ""
	for _, dir := range parts[:len(parts)-1] {
		dir = dir[:min(len(dir), shortDirSize)]
		if strings.HasSuffix(dir, ".") || strings.HasSuffix(dir, " ") {
			dir = dir[:len(dir)-1] + "_"
		}
		if len(dirs)+len(dir) > maxShortDirs {
			break
		}
		dirs += dir + "/"
	}
	head := "dh/" + dirs
	tail := fmt.Sprintf("%x%s", sha1.Sum([]byte("data/"+name)), path.Ext(base))
	return head + base[:max(0, min(len(base), maxStorePath-len(head)-len(tail)))] + tail
}

// encodeParts spells the parts of a path so that any file system can hold them. mark stands before a capital.
func encodeParts(name, mark string) []string {
	var encoded strings.Builder
	for _, c := range []byte(name) {
		switch {
		case c < ' ' || c >= '~' || strings.IndexByte(`\:*?"<>|`, c) >= 0:
			encoded.WriteString(escape(c))
		case c >= 'A' && c <= 'Z':
			encoded.WriteString(mark + strings.ToLower(string(c)))
		case c == '_':
			encoded.WriteString(mark + "_")
		default:
			encoded.WriteByte(c)
		}
	}
	parts := strings.Split(encoded.String(), "/")
	for i, part := range parts {
		parts[i] = avoidReserved(part)
	}
	return parts
}

func escape(c byte) string { return fmt.Sprintf("~%02x", c) }

// avoidReserved escapes what Windows does not allow in a name.
func avoidReserved(part string) string {
	stem, _, _ := strings.Cut(part, ".")
	isPort := len(stem) == 4 && (stem[:3] == "com" || stem[:3] == "lpt") && stem[3] >= '1' && stem[3] <= '9'
	switch {
	case strings.IndexAny(part, ". ") == 0:
		part = escape(part[0]) + part[1:]
	case isPort || slices.Contains([]string{"aux", "con", "prn", "nul"}, stem):
		part = part[:2] + escape(part[2]) + part[3:]
	}
	if strings.HasSuffix(part, ".") || strings.HasSuffix(part, " ") {
		part = part[:len(part)-1] + escape(part[len(part)-1])
	}
	return part
}
