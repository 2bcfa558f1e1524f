package mcp

import (
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"trustwatch/internal/mcp/pin"
	"trustwatch/internal/sys/safefs"
)

// A definition with a clock in it differs at every listing. After a few
// versions, a name is reported once in reportEvery.
const (
	reportBurst = 3
	reportEvery = 10 * time.Minute
)

// pinView is one session's view of a server's pins.
type pinView struct {
	server pin.Server
	store  pin.Store
	logf   func(format string, args ...any)

	// withholding gets a token when something is withheld.
	withholding chan struct{}

	mu    sync.Mutex
	kinds map[pin.Kind]*kindView
}

type kindView struct {
	pin      *pin.Pin
	stat     safefs.Stat // of the file that pin was read from
	unsaved  bool        // the pin could not be stored, and lasts for this session
	withheld map[string]*withheld
}

type withheld struct {
	definition pin.Definition
	reports    *rate.Limiter
}

func newPinView(server pin.Server, store pin.Store, logf func(string, ...any)) *pinView {
	v := &pinView{server: server, store: store, logf: logf, withholding: make(chan struct{}, 1), kinds: map[pin.Kind]*kindView{}}
	for _, kind := range pin.Kinds {
		v.kinds[kind] = &kindView{withheld: map[string]*withheld{}}
	}
	return v
}

// load returns the pin as it is now, or nil if there is none.
func (v *pinView) load(kind pin.Kind) (*pin.Pin, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.refresh(kind)
}

func (v *pinView) refresh(kind pin.Kind) (*pin.Pin, error) {
	state := v.kinds[kind]
	stat, err := safefs.Lstat(v.store.Path(v.server.ID, kind))
	if err == nil && stat == state.stat || state.unsaved && errors.Is(err, fs.ErrNotExist) {
		return state.pin, nil
	}
	pinned, err := v.store.Load(v.server.ID, kind)
	if unusable, ok := errors.AsType[*pin.UnusableError](err); ok {
		v.store.Ring()
		return nil, fmt.Errorf("%w; the user can %s", err, unusable.Fix())
	}
	state.pin, state.stat, state.unsaved = pinned, stat, false
	return pinned, nil
}

// review judges definitions, and reports those that are withheld. If there is
// no pin yet, they become it.
func (v *pinView) review(kind pin.Kind, definitions []pin.Definition) ([]pin.Standing, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	pinned, err := v.refresh(kind)
	if err == nil && pinned == nil {
		pinned, err = v.pinFirst(kind, definitions)
	}
	if err != nil {
		return nil, err
	}
	standings := make([]pin.Standing, len(definitions))
	for i, definition := range definitions {
		standings[i] = pinned.Judge(definition)
		if standings[i] != pin.Approved && standings[i] != pin.Rejected {
			v.withhold(kind, definition, standings[i])
		}
	}
	return standings, nil
}

func (v *pinView) pinFirst(kind pin.Kind, definitions []pin.Definition) (*pin.Pin, error) {
	state := v.kinds[kind]
	state.pin, state.unsaved = pin.New(v.server, kind, definitions), true
	if err := v.store.Create(state.pin); err != nil {
		v.logf("its %s are pinned for this session only, since the pin cannot be stored: %v", kind, err)
	}
	return v.refresh(kind) // another proxy's pin may have come first
}

func (v *pinView) withhold(kind pin.Kind, definition pin.Definition, standing pin.Standing) {
	all := v.kinds[kind].withheld
	known, seen := all[definition.Name]
	if !seen {
		if len(all) == pin.MaxChanges {
			return
		}
		known = &withheld{reports: rate.NewLimiter(rate.Every(reportEvery), reportBurst)}
		all[definition.Name] = known
		if kind == pin.Instructions {
			v.logf("withheld its instructions (%s); see `trustwatch pending`", standing)
		} else {
			v.logf("withheld the %s %q (%s); see `trustwatch pending`", kind.Noun(), definition.Name, standing)
		}
	}
	known.definition = definition
	select {
	case v.withholding <- struct{}{}:
	default:
	}
	change := pin.Change{Server: v.server, Kind: kind, Definition: definition}
	if v.store.Reported(change) || !known.reports.Allow() {
		return
	}
	if err := v.store.Report(change); err != nil {
		v.logf("the change cannot be reported: %v", err)
	}
}

// release forgets what has been decided. It reports whether something withheld
// may now be shown, and whether more waits for a decision.
func (v *pinView) release(kind pin.Kind) (some, more bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	state := v.kinds[kind]
	if len(state.withheld) == 0 {
		return false, false
	}
	pinned, err := v.refresh(kind)
	if err != nil {
		return false, false
	}
	for name, known := range state.withheld {
		standing := pin.Approved // of a server that was forgotten
		if pinned != nil {
			standing = pinned.Judge(known.definition)
		}
		if standing == pin.Approved || standing == pin.Rejected {
			delete(state.withheld, name)
		}
		some = some || standing == pin.Approved
	}
	return some, len(state.withheld) > 0
}
