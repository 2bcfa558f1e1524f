package handoff

import (
	"slices"
	"strings"
)

// commandLine is an author's arguments, sorted into options and operands.
type commandLine struct {
	options      []string // each as NAME, and with a value also as NAME=VALUE
	operands     []string
	beforeDashes int // how many operands stand before any "--"
	unread       []string
}

func (l commandLine) has(options []string) bool {
	return slices.ContainsFunc(l.options, func(option string) bool { return slices.Contains(options, option) })
}

// read takes options wherever they stand, and stops once it has so many operands.
func (a *Author) read(args []string, operands int) commandLine {
	line := commandLine{unread: args}
	afterDashes := false
	for len(line.unread) > 0 && len(line.operands) < operands {
		arg := line.take()
		switch {
		case afterDashes:
			line.operands = append(line.operands, arg)
		case arg == "--":
			afterDashes = true
		case len(arg) > 1 && arg[0] == '-':
			a.readOption(arg, &line)
		default:
			line.operands = append(line.operands, arg)
			line.beforeDashes++
		}
	}
	return line
}

// readOption reads a long option, one that is listed with a single dash, or else a cluster of letters.
func (a *Author) readOption(arg string, line *commandLine) {
	name, value, attached := strings.Cut(arg, "=")
	if strings.HasPrefix(name, "--") || slices.Contains(a.Values, name) || slices.Contains(a.Never, name) {
		if !attached && slices.Contains(a.Values, name) {
			value = line.take()
		}
		line.options = append(line.options, name, name+"="+value)
		return
	}
	for i := 1; i < len(arg); i++ {
		letter := "-" + arg[i:i+1]
		line.options = append(line.options, letter)
		if !slices.Contains(a.Values, letter) {
			continue
		}
		value = arg[i+1:]
		if value == "" {
			value = line.take()
		}
		line.options = append(line.options, letter+"="+value)
		return
	}
}

// take removes the next argument, if there is one.
func (l *commandLine) take() string {
	if len(l.unread) == 0 {
		return ""
	}
	arg := l.unread[0]
	l.unread = l.unread[1:]
	return arg
}
