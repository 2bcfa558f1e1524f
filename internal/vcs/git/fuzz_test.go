package git

import (
	"bytes"
	"crypto/sha1"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func (w tree) read(pattern string) []byte {
	w.t.Helper()
	paths, _ := filepath.Glob(w.path(pattern))
	if len(paths) != 1 {
		w.t.Fatalf("%s matches %d files", pattern, len(paths))
	}
	data, err := os.ReadFile(paths[0])
	w.must(err)
	return data
}

func FuzzIndex(f *testing.F) {
	w := newTree(f)
	w.write("dir/a", "a")
	w.write("dir/ab", "b")
	w.commit()
	changes := [][]string{{"--index-version=2"}, {"--index-version=4"}, {"--split-index"}, {"--force-remove", "seed"}}
	for _, change := range changes {
		w.git(append([]string{"-c", "splitIndex.maxPercentChange=100", "update-index"}, change...)...)
		index := w.read(".git/index")
		f.Add(index[:len(index)-sha1.Size])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		entries := 0
		link, _ := decodeIndex(bytes.NewReader(data), sha1.Size, func(name []byte, _ entry) {
			entries++
			if len(name) > maxNameSize || bytes.IndexByte(name, 0) >= 0 {
				t.Fatalf("it read the name %.80q", name)
			}
		})
		if entries*(entryStatSize+sha1.Size) > len(data) {
			t.Fatalf("it found %d entries in %d bytes", entries, len(data))
		}
		if link != nil && len(link.deleted)+len(link.replaced) > 2*maxIndexEntries/64+len(data) {
			t.Fatal("a bitmap grew past its bound")
		}
	})
}

func FuzzPackIndex(f *testing.F) {
	w := newTree(f)
	seedBlob := sha1.Sum([]byte("blob 5\x00seed\n"))
	for _, version := range []string{"1", "2"} {
		w.write("more", version)
		w.commit()
		w.git("-c", "pack.indexVersion="+version, "repack", "-ad")
		f.Add(w.read(".git/objects/pack/*.idx"), seedBlob[:])
	}
	path := w.path("fuzzed.idx")
	f.Fuzz(func(t *testing.T, data, prefix []byte) {
		id := make([]byte, sha1.Size)
		copy(id, prefix)
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		index, err := readPackIndex(path)
		if err != nil {
			return
		}
		if _, found, _ := index.find(id); found && !bytes.Contains(data, id) {
			t.Fatalf("it found %x, which the file does not hold", id)
		}
	})
}

func FuzzObjects(f *testing.F) {
	w := newTree(f)
	for i := range 12 {
		w.write("file"+strconv.Itoa(i), "content")
		w.commit()
	}
	tree := strings.TrimSpace(w.git("rev-parse", "HEAD^{tree}"))
	f.Add(w.read(".git/objects/" + tree[:2] + "/" + tree[2:]))
	w.git("repack", "-ad")
	f.Add(w.read(".git/objects/pack/*.pack"))
	repo, path := w.open(), w.path("fuzzed")
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		objects := repo.newReader()
		found := objects.loose(path, treeObject)
		for {
			if _, id := findInTree(found.data, "seed", sha1.Size); id != nil && !bytes.Contains(found.data, []byte("seed")) {
				t.Fatal("it found a name that is not there")
			}
			found = objects.packed(path, max(found.end, packHeaderSize), 0)
			if len(found.data) > maxObjectSize {
				t.Fatalf("it made an object of %d bytes", len(found.data))
			}
			if found.kind == 0 {
				return
			}
		}
	})
}

func FuzzDelta(f *testing.F) {
	f.Add([]byte("base"), []byte("\x04\x05\x91\x01\x03\x02up"))
	f.Fuzz(func(t *testing.T, base, delta []byte) {
		if result, _ := applyDelta(base, delta); len(result) > min(maxObjectSize, len(delta)*max(len(base), 1)) {
			t.Fatalf("it made %d bytes", len(result))
		}
	})
}
