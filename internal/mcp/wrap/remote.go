package wrap

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"trustwatch/internal/format/jsonc"
)

var (
	addressKeys = []string{"url", "httpUrl", "serverUrl"}
	httpTypes   = []string{"http", "streamable-http", "streamableHttp", "streamable_http"}

	// agentOnlyKeys configure what only the agent can do for a remote server.
	agentOnlyKeys = []string{"oauth", "oauth_resource", "scopes", "auth", "authProviderType", "headersHelper", "http_headers_helper"}

	plainHeader = regexp.MustCompile(`^[\w-]+$`)
)

// Codex's keys for what comes from its own environment.
const (
	bearerKey     = "bearer_token_env_var"
	envHeadersKey = "env_http_headers"
	passedKey     = "env_vars"
)

func address(entry *node) *node {
	for _, key := range addressKeys {
		if field := entry.get(key); field.word() != "" {
			return field
		}
	}
	return nil
}

func (d *document) headersKey() string {
	if d.toml {
		return "http_headers"
	}
	return "headers"
}

func headerVariable(header string) string {
	return "MCP_HEADER_" + strings.ToUpper(strings.ReplaceAll(header, "-", "_"))
}

// wrapRemote turns a remote server into a local one that runs the proxy. Its
// headers become variables, which the agent expands as it did the headers.
func (d *document) wrapRemote(entry *node, options Options) error {
	if err := d.canWrapRemote(entry, len(options.Only) > 0); err != nil {
		return err
	}
	target, words := address(entry), options.words(entry.key)
	if target.key != addressKeys[0] {
		words = append(words, "--"+FlagWas, target.key)
	}
	if transport := entry.get("type"); transport != nil {
		words = append(words, "--"+FlagWas, "type="+transport.text)
		d.replace(transport.span, quote("stdio"))
	}
	if headers := entry.get(d.headersKey()); headers != nil {
		d.rename(headers, "env")
		for _, header := range headers.fields {
			words = append(words, "--"+FlagHeaderEnv, header.key+"="+headerVariable(header.key))
			d.rename(header, headerVariable(header.key))
		}
	}
	bearer, envHeaders := entry.get(bearerKey), entry.get(envHeadersKey)
	var passed []string
	if bearer != nil {
		words, passed = append(words, "--"+FlagBearerEnv, bearer.text), append(passed, d.source(bearer))
	}
	for _, header := range envHeaders.children() {
		words, passed = append(words, "--"+FlagHeaderEnv, header.key+"="+header.text), append(passed, d.source(header))
	}
	if carrier := cmp.Or(bearer, envHeaders); carrier != nil {
		d.rename(carrier, passedKey)
		d.replace(carrier.span, array(passed))
	}
	if bearer != nil && envHeaders != nil {
		d.remove(entry, envHeaders)
	}
	d.rename(target, "command")
	d.replace(target.span, quote(options.Program))
	d.addAfter(target, "args", array(append(quoteAll(append(words, "--"+FlagURL)...), d.source(target))))
	return nil
}

func (d *document) canWrapRemote(entry *node, named bool) error {
	target, transport := address(entry).text, entry.get("type")
	if transport != nil && !slices.Contains(httpTypes, transport.word()) {
		return fmt.Errorf("its type is %q, and the proxy speaks only stdio and streamable HTTP", transport.text)
	}
	if transport == nil && strings.HasSuffix(strings.TrimSuffix(target, "/"), "/sse") {
		return errors.New("it seems to use the SSE transport, and the proxy speaks only stdio and streamable HTTP")
	}
	for _, key := range slices.Concat(agentOnlyKeys, []string{"args", "env", passedKey}) {
		if entry.get(key) != nil {
			return fmt.Errorf("the proxy cannot take over its %s setting", key)
		}
	}
	headers, bearer, envHeaders := entry.get(d.headersKey()), entry.get(bearerKey), entry.get(envHeadersKey)
	if !plainHeaders(headers) || !plainHeaders(envHeaders) || bearer != nil && bearer.word() == "" {
		return errors.New("its headers are not plain names with strings as values")
	}
	if envHeaders != nil && (envHeaders.end == 0 || !d.toml) {
		return errors.New("write its " + envHeadersKey + " between braces first")
	}
	if !named && len(headers.children())+len(envHeaders.children()) == 0 && bearer == nil && !isLocal(target) {
		return errors.New("it has no token, so it may sign in with OAuth, which the proxy cannot do; if it needs no sign-in, name it with --server")
	}
	return nil
}

func plainHeaders(headers *node) bool {
	variables := map[string]bool{}
	for _, header := range headers.children() {
		if !plainHeader.MatchString(header.key) || !header.is(jsonc.String) {
			return false
		}
		variables[headerVariable(header.key)] = true
	}
	return headers == nil || headers.is(jsonc.Object) && len(variables) == len(headers.fields)
}

func isLocal(target string) bool {
	parsed, err := url.Parse(target)
	return err == nil && (parsed.Hostname() == "localhost" || net.ParseIP(parsed.Hostname()).IsLoopback())
}

var errHandMade = errors.New("`mcp wrap` did not write it this way; change it with `trustwatch edit`")

func (d *document) unwrapRemote(entry *node, p proxied) error {
	command := entry.get("command")
	if p.url == nil || p.list == command {
		return errHandMade
	}
	key, transport := addressKeys[0], "http"
	for _, was := range p.flags[FlagWas] {
		if value, ok := strings.CutPrefix(was, "type="); ok {
			transport = value
		} else if slices.Contains(addressKeys, was) {
			key = was
		}
	}
	if field := entry.get("type"); field.is(jsonc.String) {
		d.replace(field.span, quote(transport))
	}
	d.rename(command, key)
	d.replace(command.span, d.source(p.url))
	d.remove(entry, p.list)
	return d.restoreHeaders(entry, p)
}

func (d *document) restoreHeaders(entry *node, p proxied) error {
	env, passed := entry.get("env"), entry.get(passedKey)
	var fromAgent []string
	renamed := map[*node]bool{}
	for _, flag := range p.flags[FlagHeaderEnv] {
		header, variable, _ := strings.Cut(flag, "=")
		switch field := env.get(variable); {
		case !plainHeader.MatchString(header) || renamed[field]:
			return errHandMade
		case field != nil:
			renamed[field] = true
			d.rename(field, header)
		default:
			fromAgent = append(fromAgent, quote(header)+" = "+quote(variable))
		}
	}
	bearer := p.flags[FlagBearerEnv]
	if len(renamed) != len(env.children()) || passed != nil && !isWords(passed) || passed == nil && len(bearer)+len(fromAgent) > 0 {
		return errHandMade
	}
	if env != nil {
		d.rename(env, d.headersKey())
	}
	table := "{ " + strings.Join(fromAgent, ", ") + " }"
	switch {
	case len(bearer) > 0:
		source := quote(bearer[0])
		if len(passed.items) > 0 && passed.items[0].text == bearer[0] {
			source = d.source(passed.items[0])
		}
		d.rename(passed, bearerKey)
		d.replace(passed.span, source)
		if len(fromAgent) > 0 {
			d.addAfter(passed, envHeadersKey, table)
		}
	case passed != nil:
		d.rename(passed, envHeadersKey)
		d.replace(passed.span, table)
	}
	return nil
}
