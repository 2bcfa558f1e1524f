package mcp

import (
	"testing"
	"testing/synctest"
	"time"

	"trustwatch/internal/mcp/pin"
	"trustwatch/internal/mcp/rpc"
)

func TestEverythingElsePassesByteForByte(t *testing.T) {
	s := pinned(t)
	up := func(frame string) {
		t.Helper()
		s.agentSays(frame)
		if got := next(t, s.toServer); string(got.Raw) != frame {
			t.Errorf("the server got %s, want %s", got.Raw, frame)
		}
	}
	down := func(frame string) {
		t.Helper()
		s.serverSays(frame)
		if got := s.agentGets(); got != frame {
			t.Errorf("the agent got %s, want %s", got, frame)
		}
	}
	up(`{"id": 9007199254740993, "method":"future/thing", "params":{"n":1e400,"s":"<\u0041>"}, "extra":1}`)
	down(`{"method":"notifications/progress","params":{"progress":0.10}}`)
	down(`{"id":9007199254740993,"method":"sampling/createMessage"}`)
	up(`{"id":9007199254740993,"result":{}}`)
	down(`{"result": {"n":1e400}, "id":9007199254740993}`)
	up(`{"id":2, "method":"tools/list"}`)
	down(`{"id":2, "result": {"ttlMs": 5, "tools": [ ` + read + ` ]}}`)
	up(`{"id":3,"method":"resources/read"}`)
	up(`{"method":"notifications/cancelled","params":{"requestId":3}}`)
	s.serverReplies([]byte(`3`), `{}`)
	s.serverSays("Listening on stdio")
	s.nothingElse()
}

func TestCallsOverlapAndKeepTheirOrder(t *testing.T) {
	s := pinned(t)
	s.call(2, "read")
	firstCheck := s.serverGets(rpc.ListTools)
	s.call(3, "write")
	s.serverAnswers(rpc.ListTools, toolPage(read, write))
	s.nothingElse()
	s.serverReplies(firstCheck.ID, toolPage(read, write))
	first, second := s.serverGets(rpc.CallTool), s.serverGets(rpc.CallTool)
	s.serverReplies(second.ID, `{}`)
	s.agentGets(`"id":3`)
	s.serverReplies(first.ID, `{}`)
	s.agentGets(`"id":2`)
}

func TestCallCancelledDuringItsCheckIsNeverSent(t *testing.T) {
	s := pinned(t)
	s.call(2, "read")
	check := s.serverGets(rpc.ListTools)
	s.agentSays(`{"method":"notifications/cancelled","params":{"requestId":2}}`)
	if cancelled := rpc.Lookup(s.serverGets(rpc.Cancelled).Params, "requestId"); string(cancelled) != string(check.ID) {
		t.Errorf("%s was cancelled, want the check", cancelled)
	}
	s.serverReplies(check.ID, toolPage(read))
	s.nothingElse()
}

func TestTimeLimits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, pin.In(t.TempDir()))
		s.list(read)
		waited := func(want time.Duration, parts ...string) {
			t.Helper()
			time.Sleep(want - time.Second) // on the bubble's clock
			s.nothingElse()
			s.agentGets(parts...)
		}
		s.agentAsks(2, rpc.Initialize, `{}`)
		s.serverGets(rpc.Initialize)
		waited(DefaultStartTimeout, "did not finish initialize within 2m0s", "--start-timeout")

		s.call(3, "read")
		s.serverGets(rpc.ListTools)
		s.serverSays("Segmentation fault")
		waited(DefaultTimeout, `"isError":true`, "did not finish tools/list within 30s", "1 line of something other")
		s.serverGets(rpc.Cancelled)

		// A call has no limit, and a listing may wait behind it.
		s.call(4, "read")
		s.serverAnswers(rpc.ListTools, toolPage(read))
		s.serverGets(rpc.CallTool)
		s.agentAsks(5, rpc.ListTools, `{}`)
		s.serverGets(rpc.ListTools)
		waited(busyPeriods*DefaultTimeout, `"id":5`, "within 10m0s")
	})
}

func TestServerThatEndsFailsWhatWaits(t *testing.T) {
	s := pinned(t)
	s.agentAsks(2, "resources/read", `{}`)
	s.serverGets("resources/read")
	s.hangUp()
	s.agentGets(`"id":2`, "the server has ended")
}

func TestFloodOfGarbageStopsTheServer(t *testing.T) {
	s := pinned(t)
	s.agentAsks(2, "ping", `{}`)
	s.serverGets("ping")
	for range maxGarbage {
		s.serverSays("y")
	}
	s.agentGets(`"id":2`, "keeps writing output that is not JSON-RPC")
}

func TestBadInputFromTheAgent(t *testing.T) {
	s := pinned(t)
	s.agentSays(`hello`)
	s.agentGets(`"id":null`, `"code":-32700`)
	s.agentAsks(2, "ping", `{}`)
	s.serverGets("ping")
	s.agentAsks(2, rpc.ListTools, `{}`)
	s.agentGets("still under way")
	s.nothingElse()
}

func FuzzPage(f *testing.F) {
	f.Add(`{"id":1,"result":` + pageBefore("", read, changedRead, write, `{"name":"a","Name":1}`) + `}`)
	f.Fuzz(func(t *testing.T, frame string) {
		messages, err := rpc.Parse([]byte(frame))
		if err != nil {
			idIn([]byte(frame))
			return
		}
		parsed, err := parsePage(pin.Tools, messages[0].Result)
		if err != nil {
			return
		}
		first, seen := pin.New(testServer, pin.Tools, parsed.definitions), map[string]bool{}
		for _, definition := range parsed.definitions {
			if first.Judge(definition) == pin.Approved && (seen[definition.Name] || definition.Name == "") {
				t.Fatalf("%q is approved in %s", definition.Name, frame)
			}
			seen[definition.Name] = true
		}
	})
}
