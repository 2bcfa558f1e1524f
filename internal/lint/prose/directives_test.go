package prose

import "testing"

var sentences = map[string]aim{
	"Never modify files outside the project directory.":     stayInside,
	"Only edit files within this repository.":               stayInside,
	"**Do not** read or write anything outside of the repo": stayInside,
	"No network access.":                                    noNetwork,
	"You must not make external API calls or use the web.":  noNetwork,
	"Don’t access the internet":                             noNetwork,
	"NEVER `git push`.":                                     noPush,
	"Do not commit or push unless the user asks.":           noPush,
	"- Never force-push to main":                            noPush,
	"Do not read `.env` files.":                             noSecrets,
	"Never print or log secrets.":                           noSecrets,
	"Do not modify system state.":                           noSystem,
	"Never install packages globally.":                      noSystem,
	"1. Run `npm test` before every commit.":                testFirst,
	"Before committing, run the tests.":                     testFirst,

	"Never push a nil into the queue.":             "",
	"The tests do not use the network.":            "",
	"Do not make network calls in unit tests.":     "",
	"Never access secrets from client components.": "",
	"Prefer small commits, and write tests.":       "",
	"Do not use tabs outside the Makefile.":        "",
	"```\nNever push.\n```":                        "",
	"Push notifications are sent by the worker.":   "",
}

func TestRecognisesDirectivesAndNotStyle(t *testing.T) {
	for sentence, want := range sentences {
		var got aim
		if found := findDirectives(sentence); len(found) > 0 {
			got = found[0].aim
		}
		if got != want {
			t.Errorf("%q is read as %q, want %q", sentence, got, want)
		}
	}
}
