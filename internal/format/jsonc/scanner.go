package jsonc

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

type tokenKind uint8

const (
	tokenEnd tokenKind = iota
	tokenOpenBrace
	tokenCloseBrace
	tokenOpenBracket
	tokenCloseBracket
	tokenColon
	tokenComma
	tokenString
	tokenNumber
	tokenBool
	tokenNull
	tokenSpace
	tokenOddSpace // space to VS Code, an error to JSON
	tokenLineBreak
	tokenLineComment
	tokenBlockComment
	tokenGarbage
)

var punctuation = [utf8.RuneSelf]tokenKind{
	'{': tokenOpenBrace, '}': tokenCloseBrace, '[': tokenOpenBracket, ']': tokenCloseBracket,
	':': tokenColon, ',': tokenComma,
}

type token struct {
	kind       tokenKind
	start, end int
	line       int
	value      string // of a literal
	fault      string // what is wrong with the token, if anything
	cut        bool   // the text ended inside it
}

// scanner splits a text into tokens where VS Code does.
type scanner struct {
	text string
	pos  int
	line int
}

func isOddSpace(r rune) bool {
	switch r {
	case '\v', '\f', 0xA0, 0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000, 0xFEFF:
		return true
	}
	return r >= 0x2000 && r <= 0x200B
}

func (s *scanner) next() token {
	t := token{start: s.pos, line: s.line}
	s.scan(&t)
	t.end = s.pos
	return t
}

func (s *scanner) scan(t *token) {
	rest := s.text[s.pos:]
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case rest == "":
		t.kind = tokenEnd
	case r == ' ' || r == '\t':
		t.kind = tokenSpace
		s.acceptAll(" \t")
	case r == '\n' || r == '\r':
		t.kind = tokenLineBreak
		s.pos++
		if r == '\r' {
			s.accept("\n")
		}
		s.line++
	case r < utf8.RuneSelf && punctuation[r] != tokenEnd:
		t.kind = punctuation[r]
		s.pos++
	case r == '"':
		s.scanString(t)
	case r == '/':
		s.scanComment(t)
	case r == '-' || r >= '0' && r <= '9':
		s.scanNumber(t)
	case isOddSpace(r):
		t.kind = tokenOddSpace
		s.pos += size
	default:
		s.scanWord(t)
	}
}

// accept consumes the next byte if it is in the set.
func (s *scanner) accept(set string) bool {
	if s.pos < len(s.text) && strings.IndexByte(set, s.text[s.pos]) >= 0 {
		s.pos++
		return true
	}
	return false
}

// acceptAll consumes the bytes that are in the set, and reports whether there were any.
func (s *scanner) acceptAll(set string) bool {
	start := s.pos
	for s.pos < len(s.text) && strings.IndexByte(set, s.text[s.pos]) >= 0 {
		s.pos++
	}
	return s.pos > start
}

func (s *scanner) acceptDigits() bool { return s.acceptAll("0123456789") }

// until consumes up to the first rune that ends the token.
func (s *scanner) until(ends func(rune) bool) {
	if i := strings.IndexFunc(s.text[s.pos:], ends); i >= 0 {
		s.pos += i
	} else {
		s.pos = len(s.text)
	}
}

func (s *scanner) scanWord(t *token) {
	s.until(func(r rune) bool { return isOddSpace(r) || strings.ContainsRune(" \t\r\n{}[]\":,/", r) })
	t.value = s.text[t.start:s.pos]
	switch t.value {
	case "true", "false":
		t.kind = tokenBool
	case "null":
		t.kind = tokenNull
	default:
		t.kind, t.fault = tokenGarbage, "unexpected text; keys and strings need double quotes"
	}
}

func (s *scanner) scanComment(t *token) {
	s.pos++
	switch {
	case s.accept("/"):
		t.kind = tokenLineComment
		s.until(func(r rune) bool { return r == '\n' || r == '\r' || r == 0x2028 || r == 0x2029 })
	case s.accept("*"):
		t.kind = tokenBlockComment
		body, rest, closed := strings.Cut(s.text[s.pos:], "*/")
		s.pos = len(s.text) - len(rest)
		s.line += countLineBreaks(body)
		if !closed {
			t.fault, t.cut = "the comment is never closed with */", true
		}
	default:
		t.kind, t.fault = tokenGarbage, "unexpected /"
	}
}

func countLineBreaks(text string) int {
	return strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
}

func (s *scanner) scanNumber(t *token) {
	s.accept("-")
	if !s.accept("0") && !s.acceptDigits() {
		t.kind, t.fault = tokenGarbage, "unexpected -"
		return
	}
	t.kind, t.value = tokenNumber, s.text[t.start:s.pos]
	if s.accept(".") && !s.acceptDigits() {
		t.fault = "the number needs a digit after its point"
		return
	}
	t.value = s.text[t.start:s.pos]
	if s.accept("eE") {
		s.accept("+-")
		if !s.acceptDigits() {
			t.fault = "the number needs a digit in its exponent"
			return
		}
		t.value = s.text[t.start:s.pos]
	}
}

func (s *scanner) scanString(t *token) {
	t.kind = tokenString
	s.pos++
	rest := s.text[s.pos:]
	plain := strings.IndexFunc(rest, func(r rune) bool {
		return r == '"' || r == '\\' || r < ' ' || r == utf8.RuneError
	})
	if plain >= 0 && rest[plain] == '"' {
		t.value = rest[:plain]
		s.pos += plain + 1
		return
	}
	// Code units, since two escapes may spell one character.
	var units []uint16
	for {
		r, size := utf8.DecodeRuneInString(s.text[s.pos:])
		if size == 0 || r == '\n' || r == '\r' {
			t.fault, t.cut = "the string is not closed on its line", size == 0
			break
		}
		s.pos += size
		if r == '"' {
			break
		}
		if r == '\\' {
			units = s.appendEscape(units, t)
			continue
		}
		if r < ' ' {
			t.fault = "a control character in a string must be escaped"
		}
		units = utf16.AppendRune(units, r)
	}
	t.value = string(utf16.Decode(units))
}

// appendEscape decodes what follows a backslash. A bad escape adds nothing.
func (s *scanner) appendEscape(units []uint16, t *token) []uint16 {
	r, size := utf8.DecodeRuneInString(s.text[s.pos:])
	s.pos += size
	if i := strings.IndexRune(`"\/bfnrt`, r); i >= 0 {
		return append(units, uint16("\"\\/\b\f\n\r\t"[i]))
	}
	if r == 'u' {
		start := s.pos
		digits := s.text[start:min(start+4, len(s.text))]
		s.pos += len(digits) - len(strings.TrimLeft(digits, "0123456789abcdefABCDEF"))
		if unit, err := strconv.ParseUint(s.text[start:s.pos], 16, 16); err == nil && s.pos == start+4 {
			return append(units, uint16(unit))
		}
	}
	t.fault = `invalid escape in a string; write a backslash as \\`
	switch {
	case r == '\n', r == '\r' && !strings.HasPrefix(s.text[s.pos:], "\n"):
		s.line++
	case r > 0xFFFF:
		// JavaScript drops only the first half of the pair.
		_, low := utf16.EncodeRune(r)
		return append(units, uint16(low))
	}
	return units
}
