package mcp

import (
	"time"

	"trustwatch/internal/mcp/pin"
	"trustwatch/internal/mcp/rpc"
)

// approvalPoll is how often the pin is looked at while something is withheld.
const approvalPoll = 250 * time.Millisecond

// announceApprovals tells the agent to list again once the user has allowed
// something, since the server has no reason to. Calls do not depend on it.
func (r *relay) announceApprovals() {
	var poll <-chan time.Time
	for {
		select {
		case <-r.ctx.Done():
			return
		case <-r.pinView.withholding:
			if poll == nil {
				poll = time.After(approvalPoll)
			}
		case <-poll:
			poll = nil
			for _, kind := range []pin.Kind{pin.Tools, pin.Prompts} {
				some, more := r.pinView.release(kind)
				if some {
					r.announce(kind)
				}
				if more {
					poll = time.After(approvalPoll)
				}
			}
		}
	}
}

func (r *relay) announce(kind pin.Kind) {
	method := "notifications/" + rpc.Method(kind) + "/list_changed"
	var notices []*rpc.Message
	r.mu.Lock()
	if r.greeted {
		notices = append(notices, rpc.NewRequest(nil, method, nil))
	}
	for _, e := range r.waiting {
		if e.request.Method == rpc.Listen &&
			string(rpc.Lookup(e.request.Params, "notifications", string(kind)+"ListChanged")) == "true" {
			meta := rpc.Object{{Key: rpc.MetaSubscription, Value: e.request.ID}}
			notices = append(notices, rpc.NewRequest(nil, method, rpc.Object{{Key: "_meta", Value: meta.JSON()}}))
		}
	}
	r.mu.Unlock()
	for _, notice := range notices {
		r.toAgent(notice)
	}
}
