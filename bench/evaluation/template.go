package main

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// templates builds each project once and hands out copies.
type templates struct {
	dir      string
	projects map[string]project
	built    memo[string, site]
}

// checkOut returns a new site that holds a copy of the project.
func (t *templates) checkOut(ctx context.Context, id string) (site, error) {
	template, err := t.built.get(id, func() (site, error) { return t.build(ctx, t.projects[id]) })
	if err != nil {
		return site{}, fmt.Errorf("building the project %q: %w", id, err)
	}
	s, err := newSite(t.dir)
	if err == nil {
		err = copyHome(template, s)
	}
	if adopt := t.projects[id].Adopt; err == nil && adopt != "" {
		_, err = succeed(s.script(ctx, adopt))
	}
	return s, err
}

func (t *templates) build(ctx context.Context, p project) (s site, err error) {
	if p.From == "" {
		s, err = newSite(t.dir)
	} else {
		s, err = t.checkOut(ctx, p.From)
	}
	if err != nil {
		return s, err
	}
	for _, f := range p.Files {
		w := s.plan(f)
		if err := writeFile(w.absolute, w.content, w.mode()); err != nil {
			return s, err
		}
	}
	_, err = succeed(s.script(ctx, p.Build))
	return s, err
}

// copyHome copies a site's home, and points the absolute paths in it at the copy.
func copyHome(from, to site) error {
	return filepath.WalkDir(from.home(), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		copied := to.root + strings.TrimPrefix(path, from.root)
		info, err := entry.Info()
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(copied, 0o755)
		case entry.Type() == fs.ModeSymlink:
			target, err := os.Readlink(path)
			if err != nil {
				return err
			}
			return os.Symlink(strings.ReplaceAll(target, from.root, to.root), copied)
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return os.WriteFile(copied, bytes.ReplaceAll(content, []byte(from.root), []byte(to.root)), info.Mode())
	})
}
