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

// keeper is one session's view of a server's pins.
type keeper struct {
	server pin.Server
	store  pin.Store
	logf   func(format string, args ...any)

	// withholding gets a token when something is withheld.
	withholding chan struct{}

	mu    sync.Mutex
	kinds map[pin.Kind]*kept
}

type kept struct {
	pin      *pin.Pin
	stat     safefs.Stat // of the file that pin was read from
	unsaved  bool        // the pin could not be stored, and lasts for this session
	withheld map[string]*withheld
}

type withheld struct {
	definition pin.Definition
	reports    *rate.Limiter
}

func newKeeper(server pin.Server, store pin.Store, logf func(string, ...any)) *keeper {
	k := &keeper{server: server, store: store, logf: logf, withholding: make(chan struct{}, 1), kinds: map[pin.Kind]*kept{}}
	for _, kind := range pin.Kinds {
		k.kinds[kind] = &kept{withheld: map[string]*withheld{}}
	}
	return k
}

// load returns the pin as it is now, or nil if there is none.
func (k *keeper) load(kind pin.Kind) (*pin.Pin, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.refresh(kind)
}

func (k *keeper) refresh(kind pin.Kind) (*pin.Pin, error) {
	state := k.kinds[kind]
	stat, err := safefs.Lstat(k.store.Path(k.server.ID, kind))
	if err == nil && stat == state.stat || state.unsaved && errors.Is(err, fs.ErrNotExist) {
		return state.pin, nil
	}
	pinned, err := k.store.Load(k.server.ID, kind)
	if unusable, ok := errors.AsType[*pin.UnusableError](err); ok {
		k.store.Ring()
		return nil, fmt.Errorf("%w; the user can %s", err, unusable.Fix())
	}
	state.pin, state.stat, state.unsaved = pinned, stat, false
	return pinned, nil
}

// review judges definitions, and reports those that are withheld. If there is
// no pin yet, they become it.
func (k *keeper) review(kind pin.Kind, definitions []pin.Definition) ([]pin.Standing, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	pinned, err := k.refresh(kind)
	if err == nil && pinned == nil {
		pinned, err = k.pinFirst(kind, definitions)
	}
	if err != nil {
		return nil, err
	}
	standings := make([]pin.Standing, len(definitions))
	for i, definition := range definitions {
		standings[i] = pinned.Judge(definition)
		if standings[i] != pin.Approved && standings[i] != pin.Rejected {
			k.withhold(kind, definition, standings[i])
		}
	}
	return standings, nil
}

func (k *keeper) pinFirst(kind pin.Kind, definitions []pin.Definition) (*pin.Pin, error) {
	state := k.kinds[kind]
	state.pin, state.unsaved = pin.New(k.server, kind, definitions), true
	if err := k.store.Create(state.pin); err != nil {
		k.logf("its %s are pinned for this session only, since the pin cannot be stored: %v", kind, err)
	}
	return k.refresh(kind) // another proxy's pin may have come first
}

func (k *keeper) withhold(kind pin.Kind, definition pin.Definition, standing pin.Standing) {
	all := k.kinds[kind].withheld
	known, seen := all[definition.Name]
	if !seen {
		if len(all) == pin.MaxChanges {
			return
		}
		known = &withheld{reports: rate.NewLimiter(rate.Every(reportEvery), reportBurst)}
		all[definition.Name] = known
		if kind == pin.Instructions {
			k.logf("withheld its instructions (%s); see `trustwatch pending`", standing)
		} else {
			k.logf("withheld the %s %q (%s); see `trustwatch pending`", kind.Noun(), definition.Name, standing)
		}
	}
	known.definition = definition
	select {
	case k.withholding <- struct{}{}:
	default:
	}
	change := pin.Change{Server: k.server, Kind: kind, Definition: definition}
	if k.store.Reported(change) || !known.reports.Allow() {
		return
	}
	if err := k.store.Report(change); err != nil {
		k.logf("the change cannot be reported: %v", err)
	}
}

// released reports whether something withheld may now be shown, and whether more waits for a decision.
func (k *keeper) released(kind pin.Kind) (some, more bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	state := k.kinds[kind]
	if len(state.withheld) == 0 {
		return false, false
	}
	pinned, err := k.refresh(kind)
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
