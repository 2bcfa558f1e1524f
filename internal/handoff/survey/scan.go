package survey

import (
	"slices"

	"trustwatch/internal/handoff"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
)

// Report is what a site would run.
type Report struct {
	Capabilities []model.Capability
	Files        int
	Unlisted     map[string]error // directories that could not be read
}

// Scan reads a whole site once, following references. It calls progress with
// the number of directories listed so far.
func Scan(site Site, progress func(directories int)) Report {
	s := scanner{layout: NewLayout(site), progress: progress, byPath: map[string][]model.Capability{}}
	report := Report{Unlisted: map[string]error{}}
	s.walk(site.Root, report.Unlisted)
	paths := make([]string, 0, len(s.byPath))
	for path := range s.byPath {
		paths = append(paths, path)
	}
	slices.Sort(paths)
	for _, path := range paths {
		report.Capabilities = append(report.Capabilities, s.byPath[path]...)
	}
	report.Files = len(paths)
	return report
}

type scanner struct {
	layout      *Layout
	progress    func(int)
	directories int
	byPath      map[string][]model.Capability
	followed    []handoff.Reference
}

func (s *scanner) walk(dir string, unlisted map[string]error) {
	s.directories++
	s.progress(s.directories)
	dirs, files, _, err := s.layout.List(dir)
	if err != nil && !safefs.Gone(err) {
		unlisted[dir] = err
	}
	for _, path := range files {
		follower := s.layout.Follower()
		s.note(follower, follower.examine(path, s.layout.Readings(path)))
	}
	for _, child := range dirs {
		s.walk(child, unlisted)
	}
}

func (s *scanner) note(follower *Follower, findings []Finding) {
	for _, finding := range findings {
		s.byPath[finding.Path] = union(s.byPath[finding.Path], finding.Capabilities)
		for _, ref := range finding.References {
			if !slices.ContainsFunc(s.followed, func(seen handoff.Reference) bool { return sameTarget(seen, ref) }) {
				s.followed = append(s.followed, ref)
				s.note(follower, follower.Follow(ref))
			}
		}
	}
}
