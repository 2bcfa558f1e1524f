package pathset

import (
	"slices"
	"strings"
)

// Set holds patterns, each with a value. The zero Set is empty.
//
// A pattern is filed under its last literal segment, so that a look-up tries
// only those that share a name with the path.
type Set[V comparable] struct {
	byName      map[string][]item[V]
	byParent    map[string][]item[V]
	byAncestor  map[string][]item[V]
	byExtension map[string][]item[V]
	rest        []item[V]
}

type item[V comparable] struct {
	pattern Pattern
	value   V
}

// Add files a pattern. It must not run at the same time as Each.
func (s *Set[V]) Add(p Pattern, value V) {
	last := len(p) - 1
	anchor := last
	for anchor >= 0 && !p[anchor].Literal() {
		anchor--
	}
	it := item[V]{p, value}
	switch ext := extension(p[last].text); {
	case anchor == last:
		file(&s.byName, p[anchor].text, it)
	case anchor >= 0 && anchor == last-1 && !p[last].Deep():
		file(&s.byParent, p[anchor].text, it)
	case anchor >= 0:
		file(&s.byAncestor, p[anchor].text, it)
	case ext != "" && !strings.ContainsAny(ext, `*?[]\`):
		file(&s.byExtension, ext, it)
	default:
		s.rest = append(s.rest, it)
	}
}

func file[V comparable](index *map[string][]item[V], key string, it item[V]) {
	if *index == nil {
		*index = map[string][]item[V]{}
	}
	sameText := func(a, b Segment) bool { return a.text == b.text }
	same := func(other item[V]) bool {
		return other.value == it.value && slices.EqualFunc(other.pattern, it.pattern, sameText)
	}
	if !slices.ContainsFunc((*index)[key], same) {
		(*index)[key] = append((*index)[key], it)
	}
}

func extension(name string) string {
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		return name[dot:]
	}
	return ""
}

// Each calls found with the value of every pattern that matches a path, maybe
// more than once.
func (s *Set[V]) Each(rel string, found func(V)) {
	var room [24]string
	names := room[:0]
	for name := range strings.SplitSeq(Fold(rel), "/") {
		names = append(names, name)
	}
	last := len(names) - 1
	try := func(items []item[V]) {
		for _, it := range items {
			if it.pattern[len(it.pattern)-1].Match(names[last]) && it.pattern.Match(names) {
				found(it.value)
			}
		}
	}
	try(s.byName[names[last]])
	if last > 0 {
		try(s.byParent[names[last-1]])
	}
	for i, name := range names {
		if items := s.byAncestor[name]; items != nil && slices.Index(names, name) == i {
			try(items)
		}
	}
	try(s.byExtension[extension(names[last])])
	try(s.rest)
}
