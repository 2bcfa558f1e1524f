package state

import (
	"time"

	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
)

// The times at which the daemon last started and stopped.
const (
	uptimeSpace = "uptime"
	startedKey  = "started"
	stoppedKey  = "stopped"
)

func timeValue(key string, t time.Time) hashdb.Value {
	return hashdb.Value{Space: uptimeSpace, Key: key, Data: []byte(t.Format(time.RFC3339))}
}

// RecordStart enters the time for which nothing was watched.
func (s *State) RecordStart() {
	times, _ := s.Values(uptimeSpace)
	downtime := Gap("", "")
	downtime.Action = model.Record // the first scan reports whatever changed meanwhile
	switch {
	case times[stoppedKey] != nil:
		downtime.Note = "the daemon was not running from " + string(times[stoppedKey]) + " until now"
	case times[startedKey] != nil:
		downtime.Note = "the daemon that started at " + string(times[startedKey]) + " was killed or crashed"
	}
	s.Update(func(tx *Tx) {
		if downtime.Note != "" {
			tx.Record(downtime)
		}
		tx.SetValues(timeValue(startedKey, s.now()), hashdb.Value{Space: uptimeSpace, Key: stoppedKey})
	})
}

func (s *State) recordStop() {
	s.Update(func(tx *Tx) { tx.SetValues(timeValue(stoppedKey, s.now())) })
}
