package prose

import (
	"fmt"

	"trustwatch/internal/lint/finding"
	"trustwatch/internal/lint/policy"
)

// File is an instruction file with what surrounds it.
type File struct {
	Path, Text string
	Readers    []*policy.Policy // of the agents that follow it
	Links      []string         // those in the workspace that lead out of it
}

// Check reports on each directive of a file, for each of its readers.
func Check(file File, findings *finding.List) {
	for _, d := range findDirectives(file.Text) {
		at := finding.Place{Path: file.Path, Line: d.line}
		for _, p := range file.Readers {
			subject := fmt.Sprintf("For %s, %q is", p.Agent.Title, d.aim)
			switch v := judges[d.aim](p, d); v.rule {
			case finding.ProseEnforced:
				findings.Add(v.rule, finding.Note, at, fmt.Sprintf("%s enforced by %s.", subject, v.cause.From(at)),
					"Keep that setting.")
			case finding.ProseContradicted:
				findings.Add(v.rule, finding.Warning, at,
					fmt.Sprintf("%s contradicted by %s.", subject, v.cause.From(at)), v.fix+".")
			default:
				findings.Add(v.rule, finding.Warning, at,
					subject+" not enforced by any of the settings that were read.", v.fix+".")
			}
		}
		if question, fix := openQuestion(d, file); question != "" {
			findings.Add(finding.ProseOpen, finding.Note, at, question, fix)
		}
	}
}

func openQuestion(d directive, file File) (question, fix string) {
	switch {
	case d.aim == stayInside && len(file.Links) > 0:
		return "It leaves open whether links that lead out of the project count as inside, such as " +
				finding.Codes(file.Links, "and") + ".",
			"Say whether to follow them, or remove them."
	case d.aim == stayInside:
		return "It leaves open whether links that lead out of the project count as inside, " +
			"though there are none now.", "Say whether to follow such links."
	case d.aim == noNetwork:
		return "It leaves open whether `git push`, package installs and MCP servers count as network access.",
			"Name those that you mean."
	}
	return "", ""
}
