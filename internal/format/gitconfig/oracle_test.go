package gitconfig

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"trustwatch/e2e/testenv"
)

var awkwardFiles = []string{
	"", "[core]\n\tfsmonitor = ./x\n", "\uFEFF[core]\r\n\tpager = less\r\n", "\xef\xbb[core]\n",
	"[core] pager = on the header line", "[a.B]\nc = d", "[A \"B.c\"]\nD-1 = e", "[a.b \"c\"]\nd", "[a \"\"]\nb",
	"[ \"a\"]\nb",
	"[a \"q\\\"\\\\\\t\"]\nb", "[a \"x\x00y\"]\nb = c", "[a \"b\" ]\nc", "[a\n\"b\"]\nc", "[]\na", "orphan = 1\n",
	"[a][b]c",
	"[a]\nbare\nempty =\n", "[a]\nb # comment", "[a]\nb = c ; d\ne = \"f ; g\" # h", "[a]\nb = one \\\n  two\\\r\nthree",
	"[a]\nb = c\\", "[a]\nb = \\n\\t\\b\\\"\\\\", "[a]\nb = \\x", "[a]\nb = \"open", "[a]\nb = \"\" c \"\" ",
	"[a]\n# hidden\rb = c\n", "[a]\rb = c\rd = e\r", "[a]\nb = caf\xe9\n", "[a]\nb = c\x00d\ne", "[a]\n1b = c",
	"[a]\nb_c = d",
	"[a]\n\vb = c", "[a]\nb\t=\tc\td\f", "[a]\nb = c # \\\nd = e", "[include]\npath = other\n", "\xff\xfe[\x00a\x00]\x00",
}

var fragments = []string{
	"[a]", "[A.b]", "[a \"B\"]", "[", "]", "\n", "\n", "\n", "\r\n", "\r", " ", "\t", "k", "Key-2", "k=", "\nk = ", "=",
	"\"", "\"v\"", "\\", "\\\n", "\\n", "\\\"", "#", ";", ".", "\x00", "\xe9", "\uFEFF",
}

// listing is a file as `git config --list -z` prints it.
func listing(f *File) string {
	var out strings.Builder
	for _, e := range f.Entries {
		out.WriteString(e.Name)
		if !e.Bare {
			out.WriteString("\n" + e.Value)
		}
		out.WriteByte(0)
	}
	return out.String()
}

// Before 2.45, git read a tab or CR between words as a space.
var blanksAsSpaces = strings.NewReplacer("\t", " ", "\r", " ")

// gitReads returns a function that runs real `git config` on a text.
func gitReads(t testing.TB) func(text []byte, args ...string) (string, error) {
	git, home := testenv.Program(t, "git"), testenv.Home(t)
	return func(text []byte, args ...string) (string, error) {
		path := filepath.Join(home, "config")
		if err := os.WriteFile(path, text, 0o600); err != nil {
			return "", err
		}
		cmd := exec.Command(git, append([]string{"config", "--file", path}, args...)...)
		cmd.Dir = home
		out, err := cmd.Output()
		return string(out), err
	}
}

func FuzzAgreesWithGit(f *testing.F) {
	for _, text := range awkwardFiles {
		f.Add([]byte(text))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		text := "[s]\nk = "
		for range random.IntN(10) {
			text += fragments[random.IntN(len(fragments))]
		}
		f.Add([]byte(text))
	}
	git := gitReads(f)
	f.Fuzz(func(t *testing.T, text []byte) {
		want, gitErr := git(text, "--list", "-z")
		file, err := Parse(text)
		if (err == nil) != (gitErr == nil) {
			t.Fatalf("%q: we say %v, git says %v", text, err, gitErr)
		}
		if got := listing(file); err == nil && blanksAsSpaces.Replace(got) != blanksAsSpaces.Replace(want) {
			t.Fatalf("%q: we read %q, git reads %q", text, got, want)
		}
	})
}

func TestBoolAgreesWithGit(t *testing.T) {
	git := gitReads(t)
	for _, value := range strings.Fields(`TRUE yes On false NO off "" 0 1 -1 +2 0x10 010 09 1k 1G 2g 0o7 1_0 ` +
		`2147483647 2147483648 k ./run`) {
		text := []byte("[a]\nb = " + value)
		want, gitErr := git(text, "--type=bool", "a.b")
		file, _ := Parse(text)
		if got, ok := file.Entries[0].Bool(); ok != (gitErr == nil) || got != (want == "true\n") {
			t.Errorf("%s: we read %v, %v; git reads %q, %v", value, got, ok, want, gitErr)
		}
	}
}

func FuzzEditsTouchOnlyTheirEntry(f *testing.F) {
	for i, text := range awkwardFiles {
		f.Add([]byte(text), uint8(i), " a \"value\"; \\\n")
	}
	f.Fuzz(func(t *testing.T, text []byte, choice uint8, value string) {
		file, err := Parse(text)
		if err != nil || len(file.Entries) == 0 {
			return
		}
		doomed := named(file.Entries[int(choice)%len(file.Entries)].Name)
		want := listing(&File{Entries: slices.DeleteFunc(slices.Clone(file.Entries), doomed)})
		shorter, _ := Parse(text)
		shorter.Unset(doomed)
		if shorter.err != nil || listing(shorter) != want {
			t.Fatalf("%q became %q", text, shorter.Bytes())
		}
		added, before := Entry{Name: "a.added", Value: value}, file.Entries
		if _, taken := file.Get(added.Name); taken || file.Add(added) != nil {
			return
		}
		got, _ := file.Get(added.Name)
		others := slices.DeleteFunc(slices.Clone(file.Entries), named(added.Name))
		if file.err != nil || got.Value != value || listing(&File{Entries: others}) != listing(&File{Entries: before}) {
			t.Fatalf("adding %q to %q gave %q", value, text, file.Bytes())
		}
	})
}
