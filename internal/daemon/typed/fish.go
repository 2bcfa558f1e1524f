package typed

import "strings"

// fishKeywords are aliases that let the reducer see the command behind each.
var fishKeywords = map[string]string{"and": "", "or": "", "not": "", "begin": "", "end": ":"}

// fromFish respells the two things in a simple line of fish that bash would
// misread: a substitution without its "$", and escapes between single quotes.
// Loops and conditions stay as they are, and do not parse.
func fromFish(source string) string {
	var out strings.Builder
	var quote byte
	for i := 0; i < len(source); i++ {
		b := source[i]
		switch {
		case b == '\\' && i+1 < len(source):
			i++
			if quote == '\'' && (source[i] == '\'' || source[i] == '\\') {
				out.WriteString(`'\` + source[i:i+1] + `'`)
			} else {
				out.WriteString(source[i-1 : i+1])
			}
			continue
		case b == quote:
			quote = 0
		case quote != 0:
		case b == '\'' || b == '"':
			quote = b
		case b == '(' && (i == 0 || source[i-1] != '$'):
			out.WriteByte('$')
		}
		out.WriteByte(b)
	}
	return out.String()
}
