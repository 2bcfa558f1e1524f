package git

import (
	"testing"
)

func TestHasBlobWhereverGitKeepsIt(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		t.Run(format, func(t *testing.T) {
			w := newTree(t, "--object-format="+format)
			check := func(where string, repo *Repo) {
				t.Helper()
				for content, want := range map[string]bool{"seed\n": true, "seed\r\n": true, "seed": false, "other\n": false} {
					if repo.hasAny(repo.blobIDs([]byte(content))) != want {
						t.Errorf("%s: having %q is not %v", where, content, want)
					}
				}
			}
			repo := w.open()
			check("loose", repo)
			w.git("gc", "--prune=now")
			check("packed", repo)
			w.write("more", "more\n")
			w.commit()
			w.git("-c", "pack.indexVersion=1", "repack", "-ad")
			check("repacked with a version 1 index", repo)
			w.git("worktree", "add", "../linked")
			check("linked worktree", w.at("../linked").open())
			w.git("clone", "--shared", ".", "../borrower")
			w.git("clone", "--shared", "../borrower", "../second")
			check("alternate of an alternate", w.at("../second").open())
			w.write("../borrower/.git/objects/info/alternates",
				"# a comment\n/nowhere\n../../../second/.git/objects\n\"../../../m\\141in/.git/objects\"\n")
			check("relative, quoted and circular alternates", w.at("../second").open())
		})
	}
}
