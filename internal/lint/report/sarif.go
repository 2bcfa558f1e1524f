package report

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"trustwatch/internal/lint/finding"
	"trustwatch/internal/sys/version"
	"trustwatch/internal/text/display"
)

// The parts of SARIF 2.1.0 that are used.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID      finding.Rule `json:"id"`
		Summary sarifText    `json:"shortDescription"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		Rule         finding.Rule       `json:"ruleId"`
		Level        finding.Severity   `json:"level"`
		Message      sarifText          `json:"message"`
		Locations    []sarifLocation    `json:"locations"`
		Suppressions []sarifSuppression `json:"suppressions,omitempty"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifSuppression struct {
		Kind   string `json:"kind"`
		Reason string `json:"justification"`
	}
)

// SARIF returns the findings as one log. Files under dir are named relative to
// it, which is what code-scanning services expect.
func SARIF(findings []finding.Finding, dir string) ([]byte, error) {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "trustwatch", Version: version.String()}
	for _, rule := range slices.Sorted(maps.Keys(finding.Summaries)) {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{rule, sarifText{finding.Summaries[rule]}})
	}
	for _, f := range findings {
		address := url.URL{Scheme: "file", Path: f.Path}
		if relative, inside := strings.CutPrefix(f.Path, dir+"/"); inside {
			address = url.URL{Path: relative}
		}
		var location sarifLocation
		location.Physical.Artifact.URI, location.Physical.Region.Line = address.String(), f.Line
		result := sarifResult{
			Rule:      f.Rule,
			Level:     f.Severity,
			Message:   sarifText{f.Message + " " + f.Fix},
			Locations: []sarifLocation{location},
		}
		if f.Suppressed != "" {
			result.Suppressions = []sarifSuppression{{"external", f.Suppressed}}
		}
		run.Results = append(run.Results, result)
	}
	encoded, err := json.MarshalIndent(sarifLog{
		"https://json.schemastore.org/sarif-2.1.0.json",
		"2.1.0",
		[]sarifRun{run},
	}, "", "  ")
	return append(display.SafeJSON(encoded), '\n'), err
}
