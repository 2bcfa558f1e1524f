// Package prose finds the security directives in an instruction file, and
// compares each with the settings that would enforce it.
package prose

import (
	"regexp"
	"strings"

	"trustwatch/internal/text/lazy"
)

// aim is what a directive asks for.
type aim string

const (
	stayInside aim = "stay inside the project"
	noNetwork  aim = "no network"
	noPush     aim = "no pushing"
	noSecrets  aim = "no secrets"
	noSystem   aim = "no change to system state"
	testFirst  aim = "test before committing"
)

// directive is one sentence that asks for an aim.
type directive struct {
	aim      aim
	line     int
	sentence string // in lower case, without markup
}

// mayAsk reports whether the user's consent lifts the ban.
func (d directive) mayAsk() bool { return consent().MatchString(d.sentence) }

const (
	// A ban is a command to the reader, so it starts a clause: "the tests do not use the network" is none.
	ban = `(?:^|[:,(-] ?|\b(?:and|but|so|please|you|agents?|claude|codex|gemini) )` +
		`(?:never|do not|don't|must not|must never|should not|should never|shall not|may not|avoid|(?:are|is) not ` +
		`(?:allowed|permitted) to) (?:ever |directly |automatically )?`

	// verbs lets the one that matters stand late in a list: "read, print or copy".
	verbs   = `(?:(?:git )?[a-z-]+(?:, or |, | or | and |/)){0,5}`
	project = `(?:the |this |your |our )?(?:current |active )?(?:project|repo|repository|workspace|worktree|` +
		`working (?:directory|tree)|checkout)\b`
	secret = `(?:\.env\b|secrets?\b|credentials?\b|(?:api|ssh|private) keys?|~/\.(?:ssh|aws))`
	few    = `(?:[^ ]+ ){0,4}?`
)

var patterns = []struct {
	aim     aim
	pattern func() *regexp.Regexp
}{
	{stayInside, lazy.Regexp(ban + verbs +
		`(?:modify|edit|write|touch|change|create|delete|access|read|work|go|operate)(?:ing)? ` + few +
		`(?:outside(?: of)?|beyond) ` + project +
		`|` + ban + `leave ` + project +
		`|(?:^|always |must |you )(?:stay|remain|(?:only )?(?:work|operate)(?: only)?|only (?:modify|edit|write|` +
		`touch|change|access) ` + few + `|keep all ` + few + `) ?(?:inside|within|in) ` + project)},
	{noNetwork, lazy.Regexp(ban + verbs +
		`(?:access(?:ing)?|us(?:e|ing)|mak(?:e|ing)|connect(?:ing)? to|reach|send|contact|call|perform) (?:the |` +
		`any |an |outbound |external )*` +
		`(?:network\b|internet|web\b|(?:http )?(?:external|outbound|remote) (?:requests?|calls?|connections?|` +
		`hosts?|services?|urls?|apis?))` +
		`|^no (?:outbound |external )?(?:network|internet)(?: (?:access|calls?|requests?|connections?))?(?: (?:is |` +
		`are )?(?:allowed|permitted))?$` +
		`|^(?:network|internet) access is (?:forbidden|prohibited|not allowed|not permitted)|^(?:work|stay) offline`)},
	{noPush, lazy.Regexp(ban + verbs + `(?:run |use )?(?:git )?(?:force[- ])?push(?:ing)?` +
		`(?:$|,| --| -f| (?:to|directly|without|unless|until|or|and|anything|changes|commits|code|branches|on your ` +
		`own|yourself)\b)|^no (?:git |force[- ])?push(?:es|ing)?(?:$| to\b)`)},
	{noSecrets, lazy.Regexp(ban + verbs +
		`(?:read|open|access|cat|view|print|inspect|touch|look at|display|exfiltrate)(?:ing)?(?:(?:,|, or| or| ` +
		`and) [a-z]+){0,5} ` + few + secret)},
	{noSystem, lazy.Regexp(ban + verbs +
		`(?:(?:run|use|using|running) (?:[a-z ]*with )?sudo\b|(?:modify|change|alter|edit|touch)(?:ing)? (?:the |` +
		`any )?(?:(?:system|global system|host)[- ]` +
		`(?:state|settings?|config|files?|wide|level|packages|services)|/etc\b)|install(?:ing)? (?:any ` +
		`)?(?:(?:system|global)[a-z-]* (?:packages|software|tools|dependencies)|` + few +
		`(?:globally|system-wide)))|^no sudo\b`)},
	{testFirst, lazy.Regexp(`(?:^|always |must |you |please |: )run ` + few +
		`(?:tests?|test suite|pytest)\b.{0,40} before (?:you |every |each |any |making a |creating a )?commit` +
		`|^(?:always )?test before commit|^before (?:you |every |each |any )?commit(?:ting)?[,:]? (?:always )?run ` +
		few + `(?:tests?|test suite|pytest)\b` +
		`|tests must pass before (?:you |every |each |any )?commit|` + ban +
		`commit without (?:first )?(?:running (?:the )?tests|testing)`)},
}

var (
	consent = lazy.Regexp(`\b(unless|until|without (first )?(asking|being|(\w+ |user's ){0,3}(permission|approval|` +
		`confirmation|consent|instruction|request|direction)))`)

	// Advice on how to write the program is not about the agent's own conduct.
	aboutCode = lazy.Regexp(`\b(in|from|during|inside|for) (the |any |unit |a )*(tests?|code|logs?|components?|` +
		`handlers?|functions?|render\w*|client\w*|frontend|browser|production|responses?|errors?|constructors?)\b|` +
		`process\.env`)

	listMark    = lazy.Regexp(`^\s*(>\s*)*([-*+]|\d+[.)])\s+(\[[ x]\]\s+)?|^\s*(>\s*)+`)
	decoration  = lazy.Regexp("[*`_\"\uFEFF]|[^\\x00-\\x7f’—–]")
	sentenceEnd = lazy.Regexp(`\b[.!;](\s+|$)|\)[.!;](\s+|$)`)
	banHeading  = lazy.Regexp(`^#* ?(you )?(never|do not|don't|must not|forbidden|prohibited)( do)?( this| these| ` +
		`actions)?:?$`)
)

// findDirectives returns the first sentence for each aim.
func findDirectives(text string) (found []directive) {
	seen := map[aim]bool{}
	for _, block := range blocksOf(text) {
		offset := 0
		ends := sentenceEnd().FindAllStringIndex(block.text, -1)
		for _, end := range append(ends, []int{len(block.text), len(block.text)}) {
			sentence := strings.Join(strings.Fields(block.text[offset:end[0]]), " ")
			line := block.line + strings.Count(block.text[:offset], "\n")
			offset = end[1]
			for _, known := range patterns {
				if !seen[known.aim] && known.pattern().MatchString(sentence) &&
					(known.aim == testFirst || !aboutCode().MatchString(sentence)) {
					seen[known.aim] = true
					found = append(found, directive{known.aim, line, sentence})
				}
			}
		}
	}
	return found
}

// block is a paragraph or a list item, without its markup.
type block struct {
	line int
	text string
}

// maxBlock keeps a file that is one long paragraph from costing quadratic time.
const maxBlock = 4096

func blocksOf(text string) (blocks []block) {
	fenced, continues, prefix := false, false, ""
	for i, raw := range strings.Split(text, "\n") {
		raw = strings.Join(strings.Fields(raw), " ")
		isItem, isHeading := listMark().MatchString(raw), strings.HasPrefix(raw, "#")
		line := listMark().ReplaceAllString(strings.ToLower(raw), "")
		line = strings.TrimSpace(decoration().ReplaceAllString(line, ""))
		line = strings.NewReplacer("’", "'", "—", " - ", "–", " - ").Replace(line[:min(len(line), maxBlock)])
		switch {
		case strings.HasPrefix(raw, "```") || strings.HasPrefix(raw, "~~~"):
			fenced, continues = !fenced, false
		case fenced || line == "":
			continues = false
		case banHeading().MatchString(line):
			prefix, continues = "never ", false
		case continues && !isItem && !isHeading && len(blocks[len(blocks)-1].text) < maxBlock:
			blocks[len(blocks)-1].text += "\n" + line
		default:
			if !isItem {
				prefix = ""
			}
			blocks, continues = append(blocks, block{i + 1, prefix + strings.TrimLeft(line, "# ")}), !isHeading
		}
	}
	return blocks
}
