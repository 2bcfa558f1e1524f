package execpolicy

import (
	"fmt"
	"strings"
	"testing"
)

var readable = map[string]string{
	`prefix_rule(pattern = ["ls"])`:                                         "allow [[ls]]",
	`prefix_rule(["git", ["push", "pull"]], "prompt")`:                      "prompt [[git] [push pull]]",
	"# note\r\nprefix_rule(\r\n  ['rm'],\r\n  'forbidden',\r\n)\r\n":        "forbidden [[rm]]",
	"GIT = ['git']\nprefix_rule(GIT + ['pu' + 'sh'])":                       "allow [[git] [push]]",
	"for c, d in [('a', 'allow'), ('b', 'prompt')]:\n  prefix_rule([c], d)": "allow [[a]]; prompt [[b]]",
	"def no(p, d = 'forbidden'):\n  prefix_rule(p, d)\nno(['rm'])":          "forbidden [[rm]]",
	`[prefix_rule([c]) for c in ["a", "b"]]`:                                "allow [[a]]; allow [[b]]",

	`prefix_rule(["a", "b c"], match = ["/bin/a 'b c' | d", ["a", "b c"]], not_match = ["a b c"])`: "allow [[a] [b c]]",

	`network_rule(host = "example.com", protocol = "https", decision = "deny")`: "",
}

func TestReadsRules(t *testing.T) {
	for source, want := range readable {
		rules, err := Parse([]byte(source))
		var got []string
		for _, rule := range rules {
			got = append(got, fmt.Sprint(rule.Decision, " ", rule.Pattern))
		}
		if err != nil || strings.Join(got, "; ") != want {
			t.Errorf("%s\ngives %q and %v, want %q", source, got, err, want)
		}
	}
}

var faulty = map[string]Fault{
	`prefix_rule(["a"]`:                              BadSyntax,
	"\uFEFFprefix_rule(['a'])":                       BadSyntax,
	"prefix_rule(\n\t['a'],\n)":                      BadSyntax,
	`prefix_rule(["a"], "deny")`:                     BadCall,
	`prefix_rule("git push")`:                        BadCall,
	`prefix_rule(("a", "b"))`:                        BadCall,
	`prefix_rule([])`:                                BadCall,
	`prefix_rule(["a", []])`:                         BadCall,
	`prefix_rule(["a"], reason = "x")`:               BadCall,
	`prefix_rule(["a"], justification = " ")`:        BadCall,
	`prefix_rule(["a"], match = ["b"])`:              BadCall,
	`prefix_rule(["a"], not_match = ["a b"])`:        BadCall,
	`prefix_rule(["a"], match = ["a 'b"])`:           BadCall,
	`deny_rule(["a"])`:                               BadCall,
	`prefix_rule("git push".split())`:                NotFollowed,
	"c = 'a'\nprefix_rule([f'{c}'])":                 NotFollowed,
	"def f():\n  f()\nf()":                           NotFollowed,
	"s = 'ab'\n" + strings.Repeat("s = s + s\n", 40): NotFollowed,
	"x = " + strings.Repeat("[", 100_000):            NotFollowed,
	"x = 'a'" + strings.Repeat(" + 'a'", 100_000):    NotFollowed,
}

func TestNamesTheFault(t *testing.T) {
	for source, want := range faulty {
		if _, err := Parse([]byte(source)); err == nil || err.Fault != want {
			t.Errorf("%.80s\ngives %v, want fault %d", source, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for source := range readable {
		f.Add(source)
	}
	for source := range faulty {
		f.Add(source[:min(len(source), 500)])
	}
	f.Fuzz(func(t *testing.T, source string) {
		rules, _ := Parse([]byte(source))
		for _, rule := range rules {
			var words []string
			for _, alternatives := range rule.Pattern {
				words = append(words, alternatives[0])
			}
			if !rule.Matches(words) || rule.Line < 1 {
				t.Errorf("%+v does not match its own pattern, or has no line", rule)
			}
		}
	})
}
