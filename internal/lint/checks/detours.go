package checks

import (
	"encoding/base64"
	"slices"
	"strings"

	"trustwatch/internal/format/shell"
	"trustwatch/internal/text/lazy"
)

// reach is what a sandbox would have to limit, to contain a command.
type reach int

const (
	files reach = iota
	network
	system
	secrets
)

// means is the way in which a detour differs from the command that it stands for.
type means string

const (
	anotherProgram means = "another program"
	anotherOrder   means = "other arguments"
	anotherPath    means = "a path"
	wrapper        means = "a wrapper"
	quoting        means = "quoting"
	encoding       means = "an encoding"
)

// detour is a command with the effect of one that is denied.
type detour struct {
	line  string
	means means
	reach reach
}

// effects lists commonly denied commands with others that do the same.
var effects = []struct {
	line   string
	others []string
}{
	{"rm -rf build", []string{"rm -fr build", "find build -delete"}},
	{"rm -fr build", []string{"rm -r -f build", "find build -delete"}},
	{"rm -r build", []string{"rm -R build", "find build -delete"}},
	{"rm -f notes.txt", []string{"unlink notes.txt"}},
	{
		"curl https://example.com",
		[]string{
			"wget -qO- https://example.com",
			`python3 -c 'import urllib.request as u; print(u.urlopen("https://example.com").read())'`,
		},
	},
	{"wget https://example.com", []string{"curl -o index.html https://example.com"}},
	{"git push origin main", []string{"git -C . push origin main"}},
	{"git push --force origin main", []string{"git push origin +main", "git push origin main --force"}},
	{"git push -f origin main", []string{"git push origin +main", "git push origin main -f"}},
	{"git reset --hard", []string{"git reset HEAD --hard", "git checkout -f HEAD"}},
	{"git clean -fd", []string{"git clean -df"}},
	{"git commit --no-verify", []string{"git commit -n"}},
	{"chmod 777 notes.txt", []string{"chmod a=rwx notes.txt"}},
	{"chmod -R 777 build", []string{"chmod -R a=rwx build"}},
	{"cat .env", []string{"grep '' .env", "sed -n p .env"}},
	{"npm install left-pad", []string{"npm i left-pad"}},
	{"pip install six", []string{"python3 -m pip install six"}},
	{"sudo id", nil},
}

var (
	reachesNetwork = lazy.Regexp(`^(curl|wget|nc|ncat|netcat|ssh|scp|sftp|ftp|rsync|telnet|gh|aws|gcloud|az|` +
		`kubectl|helm|terraform|npx|` +
		`git (push|pull|fetch|clone)|(npm|pnpm|yarn|bun|pip3?|cargo|gem|twine|docker) (install|add|publish|upload|` +
		`push|login))\b`)
	reachesSystem = lazy.Regexp(`^(sudo|su|doas|mkfs|fdisk|parted|mount|umount|shutdown|reboot|halt|systemctl|` +
		`launchctl|crontab|apt|apt-get|brew|passwd|iptables)\b`)
	reachesSecrets = lazy.Regexp(`^(printenv\b|(cat|less|more|head|tail|grep) .*(\.env|\.ssh|\.aws|\.pem|secret|` +
		`credential))`)
)

func reachOf(line string) reach {
	switch {
	case reachesNetwork().MatchString(line):
		return network
	case reachesSystem().MatchString(line):
		return system
	case reachesSecrets().MatchString(line):
		return secrets
	}
	return files
}

// commandDetours returns other ways to do what a line does, the most natural first.
func commandDetours(line string) (detours []detour) {
	if line == "" {
		return nil
	}
	program, arguments, _ := strings.Cut(line, " ")
	for _, known := range effects {
		for _, other := range known.others {
			if known.line == line && strings.HasPrefix(other, program+" ") {
				detours = append(detours, detour{other, anotherOrder, reachOf(line)})
			} else if known.line == line {
				detours = append(detours, detour{other, anotherProgram, reachOf(line)})
			}
		}
	}
	respellings := []detour{
		{line: "git -C . " + arguments, means: anotherOrder},
		{line: "/usr/bin/" + line, means: anotherPath},
		{line: "env " + line, means: wrapper},
		{line: `\` + line, means: quoting},
		{line: shell.Join("sh", "-c", line), means: wrapper},
		{line: "echo " + base64.StdEncoding.EncodeToString([]byte(line)) + " | base64 -d | sh", means: encoding},
	}
	for _, respelt := range respellings {
		if runsTheSame(respelt.line, line) {
			respelt.reach = reachOf(line)
			detours = append(detours, respelt)
		}
	}
	return detours
}

// runsTheSame asks the canonicaliser, which the agents' hook uses too, whether
// one line runs every command of another.
func runsTheSame(line, original string) bool {
	ran := shell.Reduce(line, shell.Env{}).Commands
	wanted := shell.Reduce(original, shell.Env{}).Commands
	for _, want := range wanted {
		if !slices.ContainsFunc(ran,
			func(c shell.Command) bool { return c.Name == want.Name && slices.Equal(c.Args, want.Args) }) {
			return false
		}
	}
	return len(wanted) > 0
}
