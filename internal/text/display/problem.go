package display

import (
	"strings"

	"trustwatch/internal/model"
)

// Problem returns a problem's message as a safe line, with its path unless the message has it.
func Problem(problem model.Problem) string {
	message := Line(problem.Message)
	if problem.Path == "" || strings.Contains(message, Path(problem.Path)) ||
		strings.Contains(message, Line(problem.Path)) {
		return message
	}
	return Path(problem.Path) + ": " + message
}
