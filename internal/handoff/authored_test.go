package handoff

import (
	"path"
	"slices"
	"strings"
	"testing"

	"trustwatch/internal/format/shell"
	"trustwatch/internal/handoff/pathset"
)

func commandsIn(typed string) []shell.Command {
	return shell.Reduce(typed, shell.Env{Dir: testRoot, Vars: map[string]string{"HOME": testHome}}).Commands
}

func authoredBy(c *Catalogue, typed string) []Authored {
	var all []Authored
	for _, command := range commandsIn(typed) {
		all = append(all, c.Authored(command.Name, command.Args)...)
	}
	return all
}

var basePrefixes = map[Base]string{WorkingDir: "", RepositoryTop: "top/", GitDir: ".git/", HomeDir: "~/"}

func TestAuthorsExamples(t *testing.T) {
	c := load(t)
	for _, author := range c.authors {
		if len(author.Quiet) == 0 {
			t.Errorf("%v needs a quiet example", author.Programs)
		}
		for _, typed := range author.Quiet {
			if got := authoredBy(c, typed); len(got) > 0 {
				t.Errorf("%s authors %+v", typed, got)
			}
		}
		for i, form := range author.Forms {
			command := commandsIn(form.Example)[0]
			if got, _ := c.formOf(command.Name, command.Args); got != &author.Forms[i] {
				t.Errorf("%s has the form %+v", form.Example, got)
			}
			writes := len(form.Writes) > 0 || form.Operands != ""
			if got := authoredBy(c, form.Example); writes != (len(got) > 0) {
				t.Errorf("%s authors %+v", form.Example, got)
			}
			for _, glob := range form.Words {
				if _, err := pathset.Expand(glob); err != nil {
					t.Errorf("%s: %v", glob, err)
				}
			}
		}
	}
}

func TestAuthorsWriteHandoffFilesUnderTheirRules(t *testing.T) {
	c := load(t)
	for _, author := range c.authors {
		for _, form := range author.Forms {
			for _, file := range targetFiles(form.Writes) {
				name := strings.NewReplacer("_/*", "_/h", "@*", "@.service").Replace(file.Pattern)
				f := fileAt(basePrefixes[file.Base]+name, "")
				rules := c.RulesFor(f.Realm, f.As)
				if len(rules) == 0 {
					t.Errorf("%s: %s is no handoff file", form.Example, f.As)
				}
				fits := func(info RuleInfo) bool { return allows(file, info.ID) }
				if !slices.ContainsFunc(append(rules, generalRules...), fits) {
					t.Errorf("%s: none of %v applies to %s", form.Example, file.Rules, f.As)
				}
			}
		}
	}
}

func allows(file Authored, rule string) bool {
	return len(file.Rules) == 0 || slices.ContainsFunc(file.Rules, func(pattern string) bool {
		matched, _ := path.Match(pattern, rule)
		return matched
	})
}

func TestAuthored(t *testing.T) {
	c := load(t)
	const husky = ".husky/_/* .git/config"
	for typed, want := range map[string]string{
		"npx husky@9":                 husky,
		"env A=1 pnpm exec husky":     husky,
		"yarn dlx husky install":      husky,
		"npm install && npm run lint": "",

		"npx @anthropic-ai/claude-code mcp add a --scope project ./a": ".mcp.json",
		"claude mcp add -sproject a -- ./a -p 80 --help":              ".mcp.json",
		"claude mcp add a -- ./a -s project":                          "~/.claude.json",
		"claude mcp add -e -s a project":                              "~/.claude.json",
		"claude mcp add --help":                                       "",

		"git -C a lfs update": ".git/hooks/pre-push .git/hooks/post-checkout " +
			".git/hooks/post-commit .git/hooks/post-merge",
		"git lfs pull": "",
		"uvx prek run": "",

		"sudo vim -O ~/.zshrc '*.json' -c w":     testHome + "/.zshrc *.json",
		"vim +3 -- -R":                           "-R",
		`vim "$UNSET" a`:                         "a",
		"hx a:3:1":                               "a",
		"husky add .husky/pre-push .envrc":       ".husky/pre-push",
		"less .envrc; vim -R .envrc; cat .envrc": "",
	} {
		var got []string
		for _, file := range authoredBy(c, typed) {
			got = append(got, basePrefixes[file.Base]+file.Pattern+file.Path)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", typed, got, want)
		}
	}
}

func FuzzAuthored(f *testing.F) {
	c := load(f)
	for _, author := range c.authors {
		for _, form := range author.Forms {
			f.Add(form.Example)
		}
	}
	f.Fuzz(func(t *testing.T, typed string) {
		words := strings.Split(typed, " ")
		for _, file := range c.Authored(words[0], words[1:]) {
			if (file.Pattern == "") == (file.Path == "") || !strings.Contains(typed, file.Path) {
				t.Errorf("%q authors %+v", typed, file)
			}
		}
	})
}
