// Package redact takes secrets out of text that is kept or sent elsewhere.
//
// A secret is known by its position (the value of a variable, flag, header or
// member with a telling name; a URL's password) or by its shape. The text may
// come from someone who wants a command overlooked, so where the two aims meet,
// what would run stays readable: a mask never covers a shell operator, a
// substitution, a path, a package, or a variable that the text goes on to execute.
package redact

import (
	"cmp"
	"slices"
	"strings"
)

// Mask stands where a secret was.
const Mask = "[redacted]"

// span is the bytes [start, end) of a text.
type span struct{ start, end int }

// Text masks the secrets in a command, URL, prompt or script, in linear time.
func Text(s string) (masked string) {
	// The text is an agent's, and a fault here would stop the ledger at every start.
	defer func() {
		if recover() != nil {
			masked = Mask
		}
	}()
	return mask(s)
}

func mask(s string) string {
	spans := slices.Concat(namedValues(s), urlSecrets(s), commandPasswords(s), knownTokens(s), privateKeys(s))
	if len(spans) == 0 {
		return s
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for i, secret := range spans {
		if i == 0 || secret.start > done {
			out.WriteString(s[done:secret.start])
			out.WriteString(Mask)
		}
		done = max(done, secret.end)
	}
	out.WriteString(s[done:])
	return out.String()
}

// Value masks the value of a setting: all of it if the key says that it is a
// secret and it is not a command, package, path or address, and otherwise as Text does.
func Value(key, value string) string {
	if !secretName(key) || commandKey().MatchString(key) {
		return Text(value)
	}
	scheme := authScheme(value)
	secret := value[scheme:]
	if !couldBeSecret(secret) || looksLikeCode(secret) {
		return Text(value)
	}
	return value[:scheme] + Mask
}

func looksLikeCode(value string) bool {
	if strings.ContainsAny(value[:1], "!{[") || strings.Contains(value, "`") ||
		strings.Contains(value, "$(") || strings.Contains(value, "${") {
		return true
	}
	words := strings.Fields(value)
	return len(words) > 1 && (strings.ContainsAny(value, ";|&<>\n") ||
		slices.ContainsFunc(words, func(word string) bool { return word[0] == '-' || namesResource(word) }))
}
