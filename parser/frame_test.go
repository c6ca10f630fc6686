package parser_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rdblens/rdblens/fixtures"
	"github.com/rdblens/rdblens/parser"
)

const (
	marker   = "0123456789abcdef0123456789abcdef01234567"
	commands = "*2\r\n$3\r\nDEL\r\n$1\r\nk\r\n"
)

func TestFraming(t *testing.T) {
	bare := dump(redis7, plainKey)
	sized := fmt.Sprintf("$%d\r\n", len(bare))
	for _, c := range []struct {
		name, input string
		later       bool
	}{
		{"bare", bare, false},
		{"no checksum", unchecked(redis7, plainKey), false},
		{"before checksums", "REDIS0004" + plainKey + "\xFF", false},
		{"padding", bare + strings.Repeat("\x00", 600<<10), false},
		{"line end", bare + "\r\n", false},
		{"marker", bare + marker, false},
		{"diskless transfer", "$EOF:" + marker + "\r\n" + bare + marker, false},
		{"transfer with its greeting", "\n\n+FULLRESYNC " + marker + " 0\r\n\n" + sized + bare, false},
		{"transfer and later writes", sized + bare + commands, true},
		{"preamble", bare + strings.Repeat(commands, 20000), true},
		{"preamble and a timestamp", bare + "#TS:1700000000\r\n" + commands, true},
		{"base file", dump(redis7, aux("aof-base", "1"), plainKey), true},
	} {
		t.Run(c.name, func(t *testing.T) {
			src := strings.NewReader(c.input)
			r, keys, err := scan(src, parser.Measures, 0)
			if err != nil || len(keys) != 1 {
				t.Fatalf("got %d keys and %v", len(keys), err)
			}
			if r.LacksLaterWrites() != c.later || src.Len() != 0 {
				t.Errorf("LacksLaterWrites is %v, with %d bytes unread", r.LacksLaterWrites(), src.Len())
			}
		})
	}
}

func TestBadFraming(t *testing.T) {
	bare := dump(redis7, plainKey)
	for _, c := range []struct{ input, cause string }{
		{with(bare, len(bare)-10, 'w'), "the checksum is"},
		{bare + bare, "a second dump follows"},
		{bare + "\x00\x00" + dump(valkey92), "a second dump follows"},
		{bare + "junk", "unexpected bytes"},
		{bare + marker[1:], "unexpected bytes"},
		{bare + strings.Repeat("\x00", 600<<10) + "\x01", "unexpected bytes"},
		{"$EOF:" + marker + "\r\n" + bare, "cut short"},
		{"$EOF:" + marker + "\r\n" + bare + strings.Repeat("f", 40), "end marker is wrong"},
		{"$999\r\n" + bare, "not as long as its transfer said"},
	} {
		wantFault(t, measure(c.input), c.cause)
	}
}

func TestFramedByRealServers(t *testing.T) {
	for _, d := range fixtures.Framed() {
		if got, want := len(read(t, string(d.Bytes(t)))), len(d.Rows(t)); got != want {
			t.Errorf("%s: got %d keys, want %d", d.Name, got, want)
		}
	}
}

func TestHeader(t *testing.T) {
	for input, want := range map[string]parser.Header{
		"REDIS0003\xFF": {Version: 3, Server: "redis", Bits: 64, Empty: true},
		dump(redis8, "\xFA"+S("redis-bits")+"\xC0\x20", aux("ctime", "1700000000"), aux("used-mem", "5000000000"),
			"\xFE\x00\xF4"+L(1, 1, 0), "\xF8"+L(0), plainKey, aux("redis-bits", "64"), aux("used-mem", "1")): {
			Version: 14, Server: "redis", ServerVersion: "8.8.0", Bits: 32, Created: time.Unix(1700000000, 0).UTC(),
			UsedMemory: 5000000000, Cluster: true, LRU: true,
		},
		dump(valkey92, "\xFE\x00", aux("slot-info", "1,1,0,0"), "\xF9\x00", plainKey): {
			Version: 81, Server: "valkey", ServerVersion: "9.2.0", Bits: 64, Cluster: true, LFU: true,
		},
		dump("REDIS0011", aux("redis-ver", "\x1b[2J"), aux("ctime", "99999999999999"), aux("used-mem", "-1"), plainKey): {
			Version: 11, Server: "redis", Bits: 64,
		},
	} {
		if got := open(t, input).Header; got != want {
			t.Errorf("%q:\ngot  %+v\nwant %+v", input, got, want)
		}
	}
}
