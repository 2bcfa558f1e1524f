package state

import (
	"slices"
	"sync"

	"trustwatch/internal/hashdb"
)

type mutes struct {
	mu  sync.Mutex
	all []hashdb.Mute
}

// Mutes returns those that are in force, oldest first.
func (s *State) Mutes() []hashdb.Mute {
	s.mutes.mu.Lock()
	defer s.mutes.mu.Unlock()
	if len(s.mutes.all) == 0 {
		return nil
	}
	now := s.now()
	return slices.DeleteFunc(slices.Clone(s.mutes.all), func(mute hashdb.Mute) bool { return mute.IsOver(now) })
}

// Mute adds a mute, in the place of any for the same directory and rule.
func (tx *Tx) Mute(mute hashdb.Mute) {
	tx.Unmute(func(old hashdb.Mute) bool { return old.Path == mute.Path && old.Rule == mute.Rule })
	m := &tx.state.mutes
	m.mu.Lock()
	defer m.mu.Unlock()
	m.all = append(m.all, mute)
	tx.batch.Mutes = append(tx.batch.Mutes, hashdb.Put[hashdb.Mute]{Record: mute})
}

// Unmute removes mutes, and returns them.
func (tx *Tx) Unmute(which func(hashdb.Mute) bool) (removed []hashdb.Mute) {
	m := &tx.state.mutes
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, mute := range m.all {
		if which(mute) {
			removed = append(removed, mute)
			tx.batch.Mutes = append(tx.batch.Mutes, hashdb.Put[hashdb.Mute]{Record: mute, Remove: true})
		}
	}
	m.all = slices.DeleteFunc(m.all, which)
	return removed
}
