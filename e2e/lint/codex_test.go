package lint

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"trustwatch/e2e/agenttest"
	"trustwatch/e2e/harness"
	"trustwatch/internal/lint/execpolicy"
	"trustwatch/internal/lint/finding"
)

// offline runs Codex with no network at all. These commands need no model.
func offline(site *harness.Site, codex string, args ...string) harness.Result {
	return site.Try("unshare", append([]string{"--map-current-user", "--net", codex}, args...)...)
}

func findsDeadPolicy(t *testing.T, site *harness.Site, file string) bool {
	for line := range strings.Lines(site.Try("trustwatch", "lint", "--json", file).Stdout) {
		var f finding.Finding
		if err := json.Unmarshal([]byte(line), &f); err != nil {
			t.Fatal(err)
		}
		badKey := f.Rule == finding.UnknownKey || f.Rule == finding.MisplacedKey
		if f.Severity == finding.Error || f.Severity == finding.Warning && badKey {
			return true
		}
	}
	return false
}

func TestConfigVerdictsAgreeWithCodex(t *testing.T) {
	codex := agenttest.Codex.Program(t)
	for _, config := range []string{
		`sandbox_mode = "workspace-write"`, `sandbox_mode = "full-network"`, "[sandbox]\nsandbox_mode = \"read-only\"",
		`approval_policy = "never"`, `approval_policy = "on-failure"`,
		`approval_policy = "untrusted"`, `approval_policy = "unless-allow-listed"`,
		"approval_policy = \"never\"\napproval_policy = \"never\"", `approval_polcy = "never"`,
		`web_search = "live"`, `web_search = true`,
		"[approval_policy.granular]\nrules = true",
		"[approval_policy.granular]\nrules = true\nsandbox_approval = true\nmcp_elicitations = false",
		"[sandbox_workspace_write]\nnetwork_access = false", "[sandbox_workspace_write]\nnetwork_access = \"deny\"",
		"[sandbox_workspace_write]\nstreamable_shell = true",
		"[shell_environment_policy]\ninherit = \"core\"\nweb_search = \"live\"",
		"[mcp_servers.a]\ncommand = \"true\"", "[mcp_servers.a]\nargs = []",
		"[mcp_servers.a]\ncommand = \"true\"\nurl = \"http://localhost\"",
		"[features]\nhooks = true", "[features]\nskills = true", `notify = "true"`, `notify = ["true"]`, `profile = "a"`,
	} {
		site := harness.New(t, harness.Options{})
		site.Write(".codex/config.toml", config+"\n", 0o644)
		// Without a prompt it stops as soon as it has read the configuration.
		said := offline(site, codex, "exec", "--strict-config", "--skip-git-repo-check").Stderr
		refused := !strings.Contains(said, "No prompt provided")
		if refused != findsDeadPolicy(t, site, ".codex/config.toml") {
			t.Errorf("lint disagrees about\n%s\nCodex said: %s", config, said)
		}
	}
}

func TestRuleVerdictsAgreeWithCodex(t *testing.T) {
	codex := agenttest.Codex.Program(t)
	commands := []string{
		"git push", "git push -f", "git -C . push", "/usr/bin/git push", "env git push",
		"git pull", "git", "rm -rf x", "rm -fr x",
	}
	for _, source := range []string{
		`prefix_rule(pattern = ["git", "push"], decision = "forbidden")`,
		`prefix_rule(["git", ["push", "pull"]], "prompt")`,
		"for flag in ['-rf']:\n    prefix_rule(['rm', flag], 'forbidden')", `prefix_rule(pattern = ["git push"])`,
		`prefix_rule(["git"], "deny")`, `prefix_rule("git")`, `prefix_rule(["git"], match = ["rm"])`, `prefix_rule(["git"]`,
	} {
		site := harness.New(t, harness.Options{})
		site.Write("a.rules", source+"\n", 0o644)
		rules, fault := execpolicy.Parse([]byte(source))
		for _, command := range commands {
			words := strings.Fields(command)
			check := []string{"execpolicy", "check", "--resolve-host-executables", "--rules", "a.rules", "--"}
			said := offline(site, codex, append(check, words...)...)
			if (said.Status != 0) != (fault != nil) {
				t.Fatalf("%s\ngives %v, and Codex said: %s", source, fault, said.Stderr)
			}
			if fault != nil {
				break
			}
			theirs := strings.Contains(said.Stdout, fmt.Sprintf(`"decision":%q`, rules[0].Decision))
			if theirs != rules[0].Matches(words) {
				t.Errorf("%s\nand `%s`: Codex said %s", source, command, said.Stdout)
			}
		}
	}
}
