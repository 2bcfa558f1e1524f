package typed

import (
	"os"
	"path/filepath"
	"slices"

	"trustwatch/internal/format/shell"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/vcs/git"
)

// maxCopied is the most entries of a folder whose copy still counts as typed file by file.
const maxCopied = 200

func readlink(path string) (target string, isLink bool) {
	target, err := os.Readlink(path)
	return target, err == nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func list(dir string) (names []string) {
	entries, _ := safefs.ReadDir(dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	slices.Sort(names)
	return names
}

// findRepository returns the repository around a resolved directory.
func findRepository(dir string) (shell.Repository, bool) {
	for {
		if repo, err := git.Open(dir); err == nil {
			return shell.Repository{Top: dir, GitDir: repo.GitDir, CommonDir: repo.CommonDir}, true
		}
		if dir == filepath.Dir(dir) {
			return shell.Repository{}, false
		}
		dir = filepath.Dir(dir)
	}
}

// filesOfSmallFolder returns relative names, or none for a large folder or one
// that holds a repository: nobody means each file of those.
func filesOfSmallFolder(top string) (files []string) {
	seen := 0
	for folders := []string{"."}; len(folders) > 0; folders = folders[1:] {
		entries, err := safefs.ReadDir(filepath.Join(top, folders[0]))
		seen += len(entries)
		if err != nil || seen > maxCopied {
			return nil
		}
		for _, entry := range entries {
			name := filepath.Join(folders[0], entry.Name())
			switch {
			case slices.Contains([]string{".git", ".hg", ".jj", "HEAD"}, entry.Name()):
				return nil
			case entry.IsDir():
				folders = append(folders, name)
			default:
				files = append(files, name)
			}
		}
	}
	return files
}
