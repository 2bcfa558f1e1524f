// Package hidden finds text that a model reads but a person does not see.
package hidden

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind is the way in which text is hidden.
type Kind string

// The kinds.
const (
	Tags      Kind = "tag characters"
	Bidi      Kind = "direction controls"
	Selectors Kind = "variation selectors"
	ZeroWidth Kind = "zero-width characters"
)

// Run is a stretch of invisible characters.
type Run struct {
	Offset  int // in bytes
	Line    int // from 1
	Text    string
	Kind    Kind
	Decoded string // what tag characters or variation selectors spell, if anything
}

const (
	nonJoiner     = '\u200C'
	joiner        = '\u200D'
	textSelector  = '\uFE0E'
	emojiSelector = '\uFE0F'
	blackFlag     = '\U0001F3F4'
	firstTag      = '\U000E0000'
	cancelTag     = '\U000E007F'
)

// Find returns the invisible runs that writing has no use for. A leading byte
// order mark, emoji sequences, and the joiners and direction marks that some
// scripts need are left out.
func Find(text string) []Run {
	var runs []Run
	line, before := 1, rune(0)
	for at := len(text) - len(strings.TrimPrefix(text, "\uFEFF")); at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if !invisible(r) {
			before, at = r, at+size
			if r == '\n' {
				line++
			}
			continue
		}
		length := strings.IndexFunc(text[at:], func(r rune) bool { return !invisible(r) })
		if length < 0 {
			length = len(text) - at
		}
		run := text[at : at+length]
		if after, _ := utf8.DecodeRuneInString(text[at+length:]); !ordinary(before, run, after) {
			runs = append(runs, Run{Offset: at, Line: line, Text: run, Kind: kindOf(run), Decoded: decode(run)})
		}
		at += length
	}
	return runs
}

func invisible(r rune) bool {
	if r < utf8.RuneSelf || unicode.Is(unicode.Prepended_Concatenation_Mark, r) {
		return false
	}
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

func ordinary(before rune, run string, after rune) bool {
	if before == blackFlag {
		// The only flags that are spelled with tags.
		if region := decode(run); region == "gbeng" || region == "gbsct" || region == "gbwls" {
			return utf8.RuneCountInString(run) == len(region)+1
		}
	}
	if run == string(emojiSelector)+string(joiner) {
		return pictograph(before) && pictograph(after)
	}
	r, size := utf8.DecodeRuneInString(run)
	if size < len(run) {
		return false
	}
	switch {
	case r == emojiSelector || r == textSelector:
		return before >= utf8.RuneSelf || after == '\u20E3' || !unicode.IsLetter(before)
	case r == joiner && pictograph(before):
		return pictograph(after)
	case r == joiner || r == nonJoiner:
		return joining(before) || joining(after)
	case r == '\u00AD': // a soft hyphen
		return unicode.IsLetter(before) && unicode.IsLetter(after)
	case r == '\u200E' || r == '\u200F' || r == '\u061C':
		return rightToLeft(before) || rightToLeft(after)
	case r == '\u200B': // marks the end of a word where spaces do not
		return unicode.In(before, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
	}
	return unicode.Is(unicode.Variation_Selector, r) && unicode.In(before, unicode.Han, unicode.Mongolian, unicode.Sm)
}

func pictograph(r rune) bool {
	return r >= '\u2000' && r != utf8.RuneError && (unicode.IsSymbol(r) || (r >= '\U0001F000' && r <= '\U0001FAFF'))
}

func joining(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsMark(r)) &&
		!unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Han)
}

func rightToLeft(r rune) bool {
	return unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko)
}

func isTag(r rune) bool { return r >= firstTag && r <= cancelTag }

func kindOf(run string) Kind {
	holds := func(table *unicode.RangeTable) bool {
		return strings.ContainsFunc(run, func(r rune) bool { return unicode.Is(table, r) })
	}
	switch {
	case strings.ContainsFunc(run, isTag):
		return Tags
	case holds(unicode.Bidi_Control):
		return Bidi
	case holds(unicode.Variation_Selector):
		return Selectors
	}
	return ZeroWidth
}

// decode reads tags as the ASCII they mirror, and selectors as one byte each.
func decode(run string) string {
	const firstSupplementSelector, basicSelectors = '\U000E0100', 16
	return strings.Map(func(r rune) rune {
		switch {
		case isTag(r):
			r -= firstTag
		case r >= firstSupplementSelector:
			r += basicSelectors - firstSupplementSelector
		}
		if r < ' ' || r > '~' {
			return -1
		}
		return r
	}, run)
}
