package redact

import (
	"strings"

	"trustwatch/internal/text/lazy"
)

// maxValue bounds the look ahead from one name, which keeps the scan linear.
const maxValue = 8192

var (
	// separator is what may stand between a name and its value: NAME=, name = ,
	// Name: , "name": and the same with escaped quotes. After NAME= and a space
	// comes a command.
	separator = lazy.Regexp(`^(?:\\?["']\]?[ \t]*(?::|=>?)[ \t]*|[ \t]+:?=[ \t]*|:[ \t]*|=)`)

	// flagSeparator also covers an argument list: "--token", "x".
	flagSeparator = lazy.Regexp(`^(?:=|\\?["'],?[ \t]*|[ \t]+)`)

	executesText = lazy.Regexp("(?m)\\beval\\b|\\|\\s*(?:\\S*/)?(?:\\w*sh|python\\d?|node|perl|ruby|xargs)\\b|" +
		"(?:^|[;|&({`]|\\s-[ce]|\\b(?:exec|source|env|sudo|nohup|command|then|do|else|\\w*sh))[ \\t]*[\"']?\\$\\{?\\w")
	variableUse = lazy.Regexp(`\$\{?(\w+)`)
)

// namedValues finds the values that follow a telling name.
func namedValues(s string) []span {
	var spans []span
	var executed map[string]bool
	quotes := quoting{text: s}
	for i := 0; i < len(s); {
		start := i
		for i < len(s) && isNameByte(s[i]) {
			i++
		}
		if i == start {
			i++
			continue
		}
		name := s[start:i]
		valueAt, found := valueAfter(s, start, i)
		if !found {
			continue
		}
		if executed == nil {
			executed = executedVariables(s)
		}
		if executed[name] {
			continue
		}
		secret, isSecret := readValue(s, valueAt, !executed["eval"] && quotes.opensAt(valueAt))
		if isSecret {
			spans = append(spans, secret)
		}
		if isSecret || secret.end-secret.start > 256 {
			i = secret.end
		}
	}
	return spans
}

// valueAfter returns where the value of the name s[start:end] begins, if that name is a secret's.
func valueAfter(s string, start, end int) (int, bool) {
	name, rest := s[start:end], s[end:min(end+64, len(s))]
	if rest == "" || !strings.ContainsAny(rest[:1], "=:\"'\\ \t") {
		return 0, false
	}
	var before byte
	if start > 0 {
		before = s[start-1]
	}
	inQuery := before == '?' || before == '&'
	switch {
	case before == '$' || before == '/' && rest[0] == ':':
		return 0, false
	case name == "Bearer" && rest[0] == ' ':
		return end + 1, end+1 < len(s)
	case !secretName(name) && (!inQuery || name != "key" && name != "code"):
		return 0, false
	}
	pattern := separator
	if name[0] == '-' {
		pattern = flagSeparator
	}
	gap := pattern().FindString(rest)
	at := end + len(gap)
	if gap == "" || at == len(s) {
		return 0, false
	}
	// "token:build" is a script's name, and "--token -v" has no value.
	unquoted := !strings.ContainsAny(s[at:at+1], `"'\`)
	if unquoted && (gap == ":" && !strings.Contains(name, "-") || gap != "=" && strings.ContainsAny(s[at:at+1], "-=:")) {
		return 0, false
	}
	return at, true
}

// readValue measures the value at s[at:]. It may hold spaces only if its
// opening quote is known not to be a closing one.
func readValue(s string, at int, surelyQuoted bool) (span, bool) {
	if strings.HasPrefix(s[at:], `\"`) {
		at++
	}
	var quote byte
	if at < len(s) && (s[at] == '"' || s[at] == '\'') {
		quote = s[at]
		at++
	}
	at += authScheme(s[at:])
	if strings.HasPrefix(s[at:], Mask) {
		return span{at, at + len(Mask)}, true
	}
	end := at
	for end < min(len(s), at+maxValue) && (!endsValue(s, end) || s[end] == ' ' && surelyQuoted) {
		end++
	}
	if quote == 0 {
		end = at + len(strings.TrimRight(s[at:end], ",}]"))
	}
	value := s[at:end]
	isCall := quote == 0 && end < len(s) && s[end] == '('
	return span{at, end}, !isCall && couldBeSecret(value) && !looksLikeCode(value)
}

// endsValue reports whether s[i] must stay visible, since it may start something that runs.
func endsValue(s string, i int) bool {
	if s[i] == '$' {
		return i+1 < len(s) && strings.ContainsAny(s[i+1:i+2], "({['\"")
	}
	return s[i] <= ' ' || strings.IndexByte(";|&<>()`'\"\\", s[i]) >= 0
}

// executedVariables returns the variables whose values may be run as code, and
// "eval" if any text may be.
func executedVariables(s string) map[string]bool {
	names := map[string]bool{}
	if executesText().MatchString(s) {
		names["eval"] = true
		for _, use := range variableUse().FindAllStringSubmatch(s, -1) {
			names[use[1]] = true
		}
	}
	return names
}

// quoting follows a shell's quotes through a text, for as long as that is simple.
type quoting struct {
	text string
	next int
	open byte
	lost bool
}

// opensAt reports whether a quote certainly opens at an offset. Offsets must not go back.
func (q *quoting) opensAt(at int) bool {
	for ; q.next < at && !q.lost; q.next++ {
		switch c := q.text[q.next]; {
		case q.open != 0 && c == q.open:
			q.open = 0
		case q.open == '\'':
		case c == '\\' || c == '`' || c == '$' && endsValue(q.text, q.next):
			q.lost = true
		case q.open == '"':
		case c == '#' || c == '<':
			q.lost = true
		case c == '"' || c == '\'':
			q.open = c
		}
	}
	return !q.lost && q.next == at && q.open == 0 && (q.text[at] == '"' || q.text[at] == '\'')
}
