package display

import (
	"strings"
	"testing"

	"trustwatch/internal/model"
)

func TestAScriptIsDescribedByWhatChanged(t *testing.T) {
	long := strings.Repeat("make lint\n", 400)
	key := "-----BEGIN PRIVATE" + " KEY-----\n"
	for name, test := range map[string]struct{ before, after, want string }{
		"appended":       {long, long + "./new\n", "… ./new"},
		"in the middle":  {"a\r\nb\r\n", "a\n./new\nb", "… ./new …"},
		"only a removal": {"a\nexit\nb\n", "a\nb\n", "a; b"},
		"all new":        {"a\n", "b\nc\n", "b; c"},
		"an old secret":  {"TOKEN=abc\n", "TOKEN=abc\n./new --password xyz", "… ./new --password [redacted]"},
		"a new key":      {key, key + "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n", "… [redacted]"},
	} {
		hook := model.Capability{Kind: model.Run, Path: "/w/hook", Value: test.after}
		detail := model.Detail{
			Item:   model.Item{Location: model.At(hook.Path), Capabilities: []model.Capability{hook}},
			Before: &model.Content{Data: []byte(test.before)},
		}
		find := Lookup(func(model.ItemID) (model.Detail, error) { return detail, nil })
		if got := Gist(find.Changes("1", detail.Capabilities)[0], 60); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
