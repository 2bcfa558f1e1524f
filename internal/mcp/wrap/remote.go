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

	"trustwatch/internal/format/edit"
	"trustwatch/internal/format/tree"
)

var (
	addressKeys = []string{"url", "httpUrl", "serverUrl"}
	httpTypes   = []string{"http", "streamable-http", "streamableHttp", "streamable_http"}

	// agentOnlyKeys configure what only the agent can do for a remote server.
	agentOnlyKeys = []string{
		"oauth", "oauth_resource", "scopes", "auth", "authProviderType", "headersHelper", "http_headers_helper",
	}

	plainHeader = regexp.MustCompile(`^[\w-]+$`)
)

// Codex's keys for what comes from its own environment.
const (
	bearerKey     = "bearer_token_env_var"
	envHeadersKey = "env_http_headers"
	passedKey     = "env_vars"
)

func address(entry *tree.Node) *tree.Node {
	for _, key := range addressKeys {
		if field := entry.Get(key); word(field) != "" {
			return field
		}
	}
	return nil
}

func (d document) headersKey() string {
	if d.Syntax == edit.TOML {
		return "http_headers"
	}
	return "headers"
}

func headerVariable(header string) string {
	return "MCP_HEADER_" + strings.ToUpper(strings.ReplaceAll(header, "-", "_"))
}

// wrapRemote turns a remote server into a local one that runs the proxy. Its
// headers become variables, which the agent expands as it did the headers.
func (d document) wrapRemote(entry *tree.Node, options Options) error {
	if err := d.canWrapRemote(entry, len(options.Only) > 0); err != nil {
		return err
	}
	target, words := address(entry), options.words(entry.Key)
	if target.Key != addressKeys[0] {
		words = append(words, "--"+FlagWas, target.Key)
	}
	if transport := entry.Get("type"); transport != nil {
		words = append(words, "--"+FlagWas, "type="+transport.Text)
		d.Overwrite(transport, edit.Quote("stdio"))
	}
	if headers := entry.Get(d.headersKey()); headers != nil {
		d.Rename(headers, "env")
		for _, header := range headers.Distinct() {
			words = append(words, "--"+FlagHeaderEnv, header.Key+"="+headerVariable(header.Key))
			d.Rename(header, headerVariable(header.Key))
		}
	}
	bearer, envHeaders := entry.Get(bearerKey), entry.Get(envHeadersKey)
	var passed []string
	if bearer != nil {
		words, passed = append(words, "--"+FlagBearerEnv, bearer.Text), append(passed, d.Source(bearer))
	}
	for _, header := range envHeaders.Distinct() {
		words, passed = append(words, "--"+FlagHeaderEnv, header.Key+"="+header.Text), append(passed, d.Source(header))
	}
	if carrier := cmp.Or(bearer, envHeaders); carrier != nil {
		d.Rename(carrier, passedKey)
		d.Overwrite(carrier, array(passed))
	}
	if bearer != nil && envHeaders != nil {
		d.Drop(envHeaders)
	}
	d.Rename(target, "command")
	d.Overwrite(target, edit.Quote(options.Program))
	d.AddAfter(target, "args", array(append(quoteAll(append(words, "--"+FlagURL)...), d.Source(target))))
	return nil
}

func (d document) canWrapRemote(entry *tree.Node, named bool) error {
	target, transport := address(entry).Text, entry.Get("type")
	if transport != nil && !slices.Contains(httpTypes, word(transport)) {
		return fmt.Errorf("its type is %q, and the proxy speaks only stdio and streamable HTTP", transport.Text)
	}
	if transport == nil && strings.HasSuffix(strings.TrimSuffix(target, "/"), "/sse") {
		return errors.New("it seems to use the SSE transport, and the proxy speaks only stdio and streamable HTTP")
	}
	for _, key := range slices.Concat(agentOnlyKeys, []string{"args", "env", passedKey}) {
		if entry.Get(key) != nil {
			return fmt.Errorf("the proxy cannot take over its %s setting", key)
		}
	}
	headers, bearer, envHeaders := entry.Get(d.headersKey()), entry.Get(bearerKey), entry.Get(envHeadersKey)
	if !plainHeaders(headers) || !plainHeaders(envHeaders) || bearer != nil && word(bearer) == "" {
		return errors.New("its headers are not plain names with strings as values")
	}
	if envHeaders != nil && (envHeaders.Form != tree.Inline || d.Syntax != edit.TOML) {
		return errors.New("write its " + envHeadersKey + " between braces first")
	}
	if !named && len(headers.Distinct())+len(envHeaders.Distinct()) == 0 && bearer == nil && !isLocal(target) {
		return errors.New("it has no token, so it may sign in with OAuth, which the proxy cannot do; " +
			"if it needs no sign-in, name it with --server")
	}
	return nil
}

func plainHeaders(headers *tree.Node) bool {
	variables := map[string]bool{}
	for _, header := range headers.Distinct() {
		if !plainHeader.MatchString(header.Key) || header.Kind != tree.String {
			return false
		}
		variables[headerVariable(header.Key)] = true
	}
	return headers == nil || headers.IsObject() && len(variables) == len(headers.Distinct())
}

func isLocal(target string) bool {
	parsed, err := url.Parse(target)
	return err == nil && (parsed.Hostname() == "localhost" || net.ParseIP(parsed.Hostname()).IsLoopback())
}

var errHandMade = errors.New("`mcp wrap` did not write it this way; change it with `trustwatch edit`")

func (d document) unwrapRemote(entry *tree.Node, p proxied) error {
	command := entry.Get("command")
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
	if field := entry.Get("type"); field.Type() == tree.String {
		d.Overwrite(field, edit.Quote(transport))
	}
	d.Rename(command, key)
	d.Overwrite(command, d.Source(p.url))
	d.Drop(p.list)
	return d.restoreHeaders(entry, p)
}

func (d document) restoreHeaders(entry *tree.Node, p proxied) error {
	env, passed := entry.Get("env"), entry.Get(passedKey)
	var fromAgent []string
	renamed := map[*tree.Node]bool{}
	for _, flag := range p.flags[FlagHeaderEnv] {
		header, variable, _ := strings.Cut(flag, "=")
		switch field := env.Get(variable); {
		case !plainHeader.MatchString(header) || renamed[field]:
			return errHandMade
		case field != nil:
			renamed[field] = true
			d.Rename(field, header)
		default:
			fromAgent = append(fromAgent, edit.Quote(header)+" = "+edit.Quote(variable))
		}
	}
	bearer := p.flags[FlagBearerEnv]
	if len(renamed) != len(env.Distinct()) || passed != nil && !isWords(passed) ||
		passed == nil && len(bearer)+len(fromAgent) > 0 {
		return errHandMade
	}
	if env != nil {
		d.Rename(env, d.headersKey())
	}
	table := "{ " + strings.Join(fromAgent, ", ") + " }"
	switch {
	case len(bearer) > 0:
		source := edit.Quote(bearer[0])
		if len(passed.Children) > 0 && passed.Children[0].Text == bearer[0] {
			source = d.Source(passed.Children[0])
		}
		d.Rename(passed, bearerKey)
		d.Overwrite(passed, source)
		if len(fromAgent) > 0 {
			d.AddAfter(passed, envHeadersKey, table)
		}
	case passed != nil:
		d.Rename(passed, envHeadersKey)
		d.Overwrite(passed, table)
	}
	return nil
}
