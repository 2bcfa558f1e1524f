package redact

import (
	"regexp"
	"strings"

	"trustwatch/internal/text/lazy"
)

// inert is a character that a mask may cover, apart from those given.
func inert(except string) string { return "[^\\x00-\\x20;|&<>()`'\"\\\\$" + except + "]" }

// In each pattern, the group that matched is the secret. Alternatives that can
// overlap get a pattern each: together, finding them all takes quadratic time.
var (
	urlPattern = lazy.Regexp(`://(?:` + inert(`:/?#@`) + `*:(` + inert(`/?#`) + `+)|([\w-]{20,}))@` +
		`|(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,})`)

	userPattern = lazy.Regexp(`(?:\s-u[ \t]*|--(?:proxy-)?user[ =])["']?[\w.@-]*[A-Za-z][\w.@-]*:(` +
		inert(`/`) + inert("") + `{2,})`)

	tokenPattern = lazy.Regexp(`\b(?:(?:gh[pousr]_|github_pat_|glpat-|npm_|pypi-|hf_|` +
		`xox[abeprs]-|xapp-|sk-|[sr]k_(?:live|test)_|` +
		`whsec_|AIza|ya29\.|dop_v1_|shpat_|lin_api_|ntn_|tskey-|AGE-SECRET-KEY-)([\w-]{20,})` +
		`|(?:AKIA|ASIA)([A-Z0-9]{16})\b)`)
	jwtPattern = lazy.Regexp(`\beyJ([\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*)`)

	keyPattern     = lazy.Regexp(`PRIVATE KEY(?: BLOCK)?-----((?:[A-Za-z0-9+/=\s]|\\[rn])+)`)
	keyLinePattern = lazy.Regexp(`\\[rn]|([A-Za-z0-9+/=]+)`)
)

func urlSecrets(s string) []span {
	if !strings.Contains(s, "://") {
		return nil
	}
	return groups(urlPattern, s, anything)
}

// passwordFlags are the short flags after which well-known programs take a password.
var passwordFlags = []struct{ command, flag func() *regexp.Regexp }{
	{commandLine(`mysql\w*|mariadb`), lazy.Regexp(`\s-p["']?(` + inert("") + `+)`)},
	{commandLine(`sshpass`), lazy.Regexp(`^\s+-p\s*["']?(` + inert("") + `+)`)},
	{commandLine(`(?:docker|podman) login`), lazy.Regexp(`\s-p\s*["']?(` + inert("") + `+)`)},
	{commandLine(`redis-cli`), lazy.Regexp(`\s-a\s+["']?(` + inert("") + `+)`)},
}

func commandLine(program string) func() *regexp.Regexp {
	return lazy.Regexp(`\b(?:` + program + `)\b([^;|&\n]*)`)
}

func commandPasswords(s string) []span {
	var spans []span
	if strings.Contains(s, "-u") {
		spans = groups(userPattern, s, couldBeSecret)
	}
	if !strings.Contains(s, " -p") && !strings.Contains(s, " -a") {
		return spans
	}
	for _, known := range passwordFlags {
		for _, arguments := range groups(known.command, s, anything) {
			spans = append(spans, groupsWithin(known.flag, s, arguments, couldBeSecret)...)
		}
	}
	return spans
}

// knownTokens finds tokens by their issuer's prefix, which stays to say what was there.
func knownTokens(s string) []span {
	var spans []span
	for _, token := range append(groups(tokenPattern, s, looksRandom), groups(jwtPattern, s, anything)...) {
		if !namesResource(wordAround(s, token)) || strings.Contains(wordAround(s, token), "://") {
			spans = append(spans, token)
		}
	}
	return spans
}

func privateKeys(s string) []span {
	var spans []span
	for _, body := range groups(keyPattern, s, looksRandom) {
		isKeyLine := func(line string) bool {
			return strings.HasSuffix(line, "=") || len(line) >= 16 && looksRandom(line) && !namesResource(line)
		}
		spans = append(spans, groupsWithin(keyLinePattern, s, body, isKeyLine)...)
	}
	return spans
}

// looksRandom tells a token from a name such as npm_config_script_shell.
func looksRandom(s string) bool {
	return strings.ContainsAny(s, "0123456789") || s != strings.ToLower(s)
}

// wordAround widens a span to the word that holds it, within reason.
func wordAround(s string, at span) string {
	const reach = 256
	start, end := at.start, at.end
	for start > max(0, at.start-reach) && !endsValue(s, start-1) && s[start-1] != '=' {
		start--
	}
	for end < min(len(s), at.end+reach) && !endsValue(s, end) {
		end++
	}
	return s[start:end]
}

// groups returns every group that a pattern matches and keep accepts.
func groups(pattern func() *regexp.Regexp, s string, keep func(string) bool) []span {
	return groupsWithin(pattern, s, span{0, len(s)}, keep)
}

func groupsWithin(pattern func() *regexp.Regexp, s string, within span, keep func(string) bool) []span {
	var spans []span
	s = s[within.start:within.end]
	for _, match := range pattern().FindAllStringSubmatchIndex(s, -1) {
		for i := 2; i < len(match); i += 2 {
			if match[i] >= 0 && keep(s[match[i]:match[i+1]]) {
				spans = append(spans, span{within.start + match[i], within.start + match[i+1]})
			}
		}
	}
	return spans
}

func anything(string) bool { return true }
