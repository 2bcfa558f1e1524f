package jsonc

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Canonical returns JSON that is the same for every spelling of a value: no
// spaces, sorted keys, the last of duplicate keys, and one exact form of each
// number and string. A nil node gives null.
func (n *Node) Canonical() json.RawMessage {
	return style{canonical: true}.append(nil, n, "")
}

// JSON returns the value as compact plain JSON, with its keys in their order.
func (n *Node) JSON() json.RawMessage { return style{}.append(nil, n, "") }

// Quote returns a JSON string, escaping no more than it must.
func Quote(text string) json.RawMessage { return appendQuoted(nil, text) }

// style is how values are laid out.
type style struct {
	canonical bool
	space     string // after a colon, and after a comma within a line
	newline   string // empty to stay on one line
	unit      string // one level of indentation
}

func (s style) oneLine() style {
	s.newline = ""
	return s
}

// append writes a value that starts on a line with the indentation given.
func (s style) append(out []byte, n *Node, indent string) []byte {
	switch n.Type() {
	case Missing:
		return append(out, "null"...)
	case String:
		return appendQuoted(out, n.Text)
	case Array:
		return s.appendEntries(out, "[]", len(n.Items), indent, func(out []byte, i int) []byte {
			return s.append(out, n.Items[i], indent+s.unit)
		})
	case Object:
		fields := n.Fields()
		if s.canonical {
			slices.SortFunc(fields, func(a, b Member) int { return strings.Compare(a.Key, b.Key) })
		}
		return s.appendEntries(out, "{}", len(fields), indent, func(out []byte, i int) []byte {
			return s.appendMember(out, fields[i].Key, fields[i].Value, indent+s.unit)
		})
	}
	if n.Kind == Number && s.canonical {
		return append(out, canonicalNumber(n.Text)...)
	}
	return append(out, n.Text...)
}

func (s style) appendMember(out []byte, key string, value *Node, indent string) []byte {
	out = append(appendQuoted(out, key), ":"+s.space...)
	return s.append(out, value, indent)
}

func (s style) appendEntries(out []byte, brackets string, count int, indent string, entry func([]byte, int) []byte) []byte {
	out = append(out, brackets[0])
	for i := range count {
		if i > 0 {
			out = append(out, ',')
		}
		if s.newline != "" {
			out = append(out, s.newline+indent+s.unit...)
		} else if i > 0 {
			out = append(out, s.space...)
		}
		out = entry(out, i)
	}
	if count > 0 && s.newline != "" {
		out = append(out, s.newline+indent...)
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
