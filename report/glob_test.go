package report

import (
	"path"
	"strings"
	"testing"
)

func TestGlob(t *testing.T) {
	for _, c := range []struct {
		pattern    string
		take, pass []string
	}{
		{"user:*", []string{"user:", "user:1:a/b"}, []string{"user", "xuser:1", "USER:1"}},
		{"*", []string{"", "\xff\n"}, nil},
		{"", []string{""}, []string{"a"}},
		{"a*b*b", []string{"abb", "abxbb"}, []string{"ab", "abbx"}},
		{"h?llo", []string{"hallo", "h\xffllo"}, []string{"hllo", "héllo"}},
		{"[^a-c][z-x]", []string{"dy"}, []string{"by", "da"}},
		{`\*\[`, []string{"*["}, []string{"a["}},
		{`\x00\x2a[\x80-\xff]`, []string{"\x00*\xfe"}, []string{"\x00a\xfe", "\x00*a"}},
		{`\\x41`, []string{`\x41`}, []string{`\A`}},
		{strings.Repeat("*a", 50) + "*b", nil, []string{strings.Repeat("a", 10000)}},
	} {
		for _, key := range c.take {
			if !NewGlob(c.pattern).Match([]byte(key)) {
				t.Errorf("%q does not match %q", c.pattern, key)
			}
		}
		for _, key := range c.pass {
			if NewGlob(c.pattern).Match([]byte(key)) {
				t.Errorf("%q matches %q", c.pattern, key)
			}
		}
	}
}

// FuzzGlob compares with path.Match where the two agree in meaning: on ASCII, without classes, escapes or slashes.
func FuzzGlob(f *testing.F) {
	f.Add("a*?b*", "aXbYb")
	f.Add(`[^a-\]\x4`, "\xff")
	f.Fuzz(func(t *testing.T, pattern, key string) {
		got := NewGlob(pattern).Match([]byte(key))
		if strings.ContainsFunc(pattern+key, func(r rune) bool { return r > '~' || r == '[' || r == '\\' || r == '/' }) {
			return
		}
		if want, _ := path.Match(pattern, key); got != want {
			t.Errorf("%q on %q gives %t", pattern, key, got)
		}
	})
}

func TestRegex(t *testing.T) {
	for _, c := range []struct {
		expression, key string
		want            bool
	}{
		{`^user:\d+$`, "user:12", true},
		{`^user:\d+$`, "user:12\n", false},
		{`er:`, "user:12", true},
		{`^用户:.$`, "用户:一", true},
		{`^a\xff\x00+\n$`, "a\xff\x00\x00\n", true},
		{`\xff`, "ÿ", false},
		{`^\xe4\xb8\xad$`, "中", true},
		{`^\x5cx41$`, `\x41`, true},
		{`^\x3d1\x2b`, "=1+1", true},
		{`\\xff`, "\xff", true},
		{`[^\x00-\x7f]`, "é", true},
		{`\Q\n\E`, `\n`, true},
	} {
		re, err := NewRegex(c.expression)
		if err != nil {
			t.Fatal(err)
		}
		if got := re.Matcher()([]byte(c.key)); got != c.want {
			t.Errorf("%s on %q gives %t", c.expression, c.key, got)
		}
	}
	for _, expression := range []string{`a(?!b)`, `(?<=a)b`, `(a)\1`} {
		if _, err := NewRegex(expression); err == nil || !strings.Contains(err.Error(), "lookaround") {
			t.Errorf("%s gives %v", expression, err)
		}
	}
}
