package tree

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// CanonicalJSON returns JSON that is the same for every spelling of a value: no
// spaces, sorted keys, the last of duplicate keys, and one exact form of each
// number and string. A nil node gives null.
func (n *Node) CanonicalJSON() json.RawMessage {
	return Layout{canonical: true}.Append(nil, n, "")
}

// JSON returns the value as compact plain JSON, with its keys in their order.
func (n *Node) JSON() json.RawMessage { return Layout{}.Append(nil, n, "") }

// Quote returns a JSON string, escaping no more than it must.
func Quote(text string) json.RawMessage { return appendQuoted(nil, text) }

// Layout is how JSON is spaced. The zero value is compact.
type Layout struct {
	Space   string // after a colon, and after a comma within a line
	Newline string // empty to stay on one line
	Unit    string // one level of indentation

	canonical bool
}

// OneLine returns the layout without line breaks.
func (l Layout) OneLine() Layout {
	l.Newline = ""
	return l
}

// Append writes a value that starts on a line with the indentation given.
func (l Layout) Append(out []byte, n *Node, indent string) []byte {
	switch {
	case n == nil:
		return append(out, "null"...)
	case n.Kind == String:
		return appendQuoted(out, n.Text)
	case n.Kind == Number && l.canonical:
		return append(out, canonicalNumber(n.Text)...)
	case n.IsScalar():
		return append(out, n.Text...)
	}
	brackets, entries := "[]", n.Children
	if n.IsObject() {
		brackets, entries = "{}", n.Distinct()
	}
	if n.IsObject() && l.canonical {
		entries = slices.Clone(entries)
		slices.SortFunc(entries, func(a, b *Node) int { return strings.Compare(a.Key, b.Key) })
	}
	out = append(out, brackets[0])
	for i, entry := range entries {
		if i > 0 {
			out = append(out, ',')
		}
		if l.Newline != "" {
			out = append(out, l.Newline+indent+l.Unit...)
		} else if i > 0 {
			out = append(out, l.Space...)
		}
		if n.IsObject() {
			out = append(appendQuoted(out, entry.Key), ":"+l.Space...)
		}
		out = l.Append(out, entry, indent+l.Unit)
	}
	if len(entries) > 0 && l.Newline != "" {
		out = append(out, l.Newline+indent...)
	}
	return append(out, brackets[1])
}

func appendQuoted(out []byte, text string) []byte {
	out = append(out, '"')
	for _, r := range text {
		if i := strings.IndexRune("\"\\\b\f\n\r\t", r); i >= 0 {
			out = append(out, '\\', `"\bfnrt`[i])
		} else if r < ' ' || r == 0x2028 || r == 0x2029 {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = append(out, string(r)...)
		}
	}
	return append(out, '"')
}

// canonicalNumber works on the digits, since a float64 would merge numbers that differ.
func canonicalNumber(literal string) string {
	const maxZeros = 20
	unsigned := strings.TrimPrefix(literal, "-")
	sign := literal[:len(literal)-len(unsigned)]
	mantissa, power, hasPower := strings.Cut(strings.ToLower(unsigned), "e")
	exponent := 0
	if hasPower {
		parsed, err := strconv.ParseInt(power, 10, 30)
		if err != nil {
			return literal
		}
		exponent = int(parsed)
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	padded := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(padded, "0")
	exponent += len(padded) - len(digits) - len(fraction)
	point := len(digits) + exponent
	switch {
	case digits == "":
		return "0"
	case exponent > maxZeros || point < -maxZeros:
		return sign + digits + "e" + strconv.Itoa(exponent)
	case exponent >= 0:
		return sign + digits + strings.Repeat("0", exponent)
	case point > 0:
		return sign + digits[:point] + "." + digits[point:]
	}
	return sign + "0." + strings.Repeat("0", -point) + digits
}
