package textfile

import "testing"

func TestTextGoesBackAsItCame(t *testing.T) {
	for data, want := range map[string]string{
		"":                           "",
		"caf\xE9\r\n":                "caf\xE9\r\n",
		"\uFEFFcaf\xE9":              "caf\xE9",
		"\xFF\xFEa\x00=\xD8\x00\xDE": "a😀",
		"\xFE\xFF\x00a\x00\xE9":      "aé",
	} {
		text, encoding := Decode([]byte(data))
		if again := encoding.Encode(text); text != want || string(again) != data {
			t.Errorf("%q reads as %q, and is written as %q", data, text, again)
		}
	}
}

func TestBrokenUTF16IsNotLossless(t *testing.T) {
	for _, data := range []string{"\xFF\xFEa\x00b", "\xFF\xFE=\xD8a\x00"} {
		if text, encoding := Decode([]byte(data)); encoding.Lossless(text, []byte(data)) {
			t.Errorf("%q passes for %q", data, text)
		}
	}
}
