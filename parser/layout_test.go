package parser_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/parser"
)

// streamNode has a live entry with the shared field, a deleted one, and a live one with a field of its own.
var streamNode = S(streamID(100, 5), listpack(
	"2", "1", "1", "shared", "0",
	"2", "0", "0", "a", "4",
	"3", "1", "0", "deleted and longest", "4",
	"0", "2", "-5", "1", "own", "12", "6",
))

const streamParts = "id:100-5 f:shared v:a id:102-0 f:own v:12"

var (
	streamTotals = L(2, 102, 0)
	pendingEntry = streamID(100, 5) + T(1) + L(1)
	moduleID     = L(0x45E25238DF912C03) // ReJSON-RL, version 3
)

// streamWith is a stream of type 15 with a group whose pending list and consumers are given.
func streamWith(group ...string) string {
	return record(15, "k", L(1), streamNode, streamTotals, L(1), S("g"), L(100, 5), strings.Join(group, ""))
}

var layouts = []layoutCase{
	{"empty string", redis7, record(0, "", S("")), "string embstr 0 0", "v:"},
	{"8-bit integer", redis7, record(0, "k", "\xC0\x80"), "string int 4 4", "v:-128"},
	{"16-bit integer", redis7, record(0, "k", "\xC1\x39\x30"), "string int 5 5", "v:12345"},
	{"32-bit integer", redis7, record(0, "k", "\xC2\x00\x00\x00\x80"), "string int 11 11", "v:-2147483648"},
	{"least integer", redis7, record(0, "k", S("-9223372036854775808")), "string int 20 20", "v:-9223372036854775808"},
	{"too great an integer", redis7, record(0, "k", S("9223372036854775808")), "string embstr 19 19", "v:9223372036854775808"},
	{"padded digits", redis7, record(0, "k", S("007")), "string embstr 3 3", "v:007"},
	{"lengths longer than they need be", redis7, "\x00\x80\x00\x00\x00\x01k\x81\x00\x00\x00\x00\x00\x00\x00\x02hi", "string embstr 2 2", "v:hi"},
	{"LZF", redis7, record(0, "k", "\xC3\x06\x32\x01ab\xE0\x27\x01"), "string raw 50 50", "v:" + strings.Repeat("ab", 25)},
	{"linked list", redis6, record(1, "k", L(2), S("one"), "\xC0\x07"), "list linkedlist 2 3", "v:one v:7"},
	{"set", redis7, record(2, "k", L(2), S("a", "bc")), "set hashtable 2 2", "m:a m:bc"},
	{"scores as text", redis6, record(3, "k", L(3), S("a"), "\x042.25", S("b"), "\xFE", S("c"), "\xFF"),
		"sortedset skiplist 3 1", "m:a score:2.25 m:b score:+Inf m:c score:-Inf"},
	{"hash", redis7, record(4, "k", L(1), S("f", "value")), "hash hashtable 1 5", "f:f v:value"},
	{"scores as floats", redis7, record(5, "k", L(1), S("a"), float(-0.1)), "sortedset skiplist 1 1", "m:a score:-0.1"},
	{"module", redis7, record(7, "k", moduleID, L(1, 9, 2, 9, 3), "f32.", L(4), float(1), L(5), S("text"), L(0)), "module ReJSON-RL 1 4", ""},
	{"zipmap", redis6, record(9, "k", S("\x02\x01a\x02\x01bc?\x01d\x00\x00\xFF")), "hash zipmap 2 2", "f:a v:bc f:d v:"},
	{"zipmap with a long value", redis6, record(9, "k", S(zipmap("f", strings.Repeat("x", 254)))),
		"hash zipmap 1 254", "f:f v:" + strings.Repeat("x", 254)},
	{"ziplist of each integer width", redis6, record(10, "k", S("\x2C\x00\x00\x00\x21\x00\x00\x00\x07\x00"+"\x00\x01a"+"\x03\xFD"+"\x02\xFE\xFF"+"\x03\xC0\x00\x80"+"\x04\xF0\x00\x00\x80"+
		"\x05\xD0\x00\x00\x00\x01"+"\x06\xE0\x00\x00\x00\x00\x01\x00\x00\x00"+"\xFF")),
		"list ziplist 7 10", "v:a v:12 v:-1 v:-32768 v:-8388608 v:16777216 v:4294967296"},
	{"ziplist with a needlessly long prefix", redis6, record(10, "k", S("\x13\x00\x00\x00\x0C\x00\x00\x00\x02\x00\x00\xF1\xFE\x02\x00\x00\x00\xF2\xFF")),
		"list ziplist 2 1", "v:0 v:1"},
	{"intset", redis7, record(11, "k", S(intset(8, math.MinInt64, 5))), "set intset 2 20", "m:-9223372036854775808 m:5"},
	{"sorted set in a ziplist", redis6, record(12, "k", S(ziplist("a", "1.5e10", "b", "123456"))),
		"sortedset ziplist 2 1", "m:a score:1.5e+10 m:b score:123456"},
	{"hash in a ziplist", redis6, record(13, "k", S(ziplist("f", "-300"))), "hash ziplist 1 4", "f:f v:-300"},
	{"quicklist of ziplists, one empty", redis6, record(14, "k", L(3), S(ziplist("a"), ziplist(), ziplist("b"))), "list quicklist 2 1", "v:a v:b"},
	{"first stream layout", redis6, streamWith(L(1), pendingEntry, L(1), S("c"), T(1), L(1), streamID(100, 5)),
		"stream stream 2 6", streamParts + " group:g/1 consumer:c/1"},
	{"early stream that miscounts", redis6, record(15, "k", L(1), streamNode, L(3, 102, 0, 0)), "stream stream 3 6", streamParts},
	{"hash in a listpack", redis7, record(16, "k", S("\x0D\x00\x00\x00\x02\x00\x81f\x02\xDF\xFF\x02\xFF")), "hash listpack 1 2", "f:f v:-1"},
	{"sorted set in a listpack", redis7, record(17, "k", S(listpack("a", "-inf", "b", "7"))), "sortedset listpack 2 1", "m:a score:-Inf m:b score:7"},
	{"list with a plain node", redis7, record(18, "k", L(2, 1), S("plain"), L(2), S(listpack("a"))), "list quicklist 2 5", "v:plain v:a"},
	{"set in a listpack", redis7, record(20, "k", S(listpack("a", "4096"))), "set listpack 2 4", "m:a m:4096"},
	{"release candidate's table with TTLs", redis8, record(22, "k", L(2, 5000), S("f", "v"), L(0), S("g", "w")),
		"hash hashtable 2 1", "f:f v:v expiry:5000 f:g v:w"},
	{"release candidate's listpack with TTLs", redis8, record(23, "k", S(listpack("f", "v", "5000", "g", "w", "0"))),
		"hash listpackex 2 1", "f:f v:v expiry:5000 f:g v:w"},
	{"table with TTLs", redis8, record(24, "k", T(5000), L(2, 1), S("f", "v"), L(0), S("g", "w")), "hash hashtable 2 1", "f:f v:v expiry:5000 f:g v:w"},
	{"listpack with a stale hint", redis8, record(25, "k", T(9), S(listpack("f", "v", "0"))), "hash listpackex 1 1", "f:f v:v"},
	{"last stream layout", redis8, record(27, "k", L(1), streamNode, streamTotals, L(100, 5, 101, 5, 3),
		L(1), S("g"), L(100, 5, math.MaxUint64), L(1), pendingEntry, L(1), S("c"), T(1), T(-1), L(0), L(1), streamID(100, 5),
		L(100, 100, 1), S("producer"), L(1), S("message"), L(100, 5), L(1, 0)),
		"stream stream 2 6", streamParts + " group:g/1 consumer:c/0"},
	{"array", redis8, record(28, "k", L(4, 1, 2), L(0, 0), S("a long one"), L(1, 1), T(-5), L(2, 2), float(1), L(1<<40, 3), S("abc")),
		"array sliced-array 4 10", "insert:2 index:0 v:a long one index:1 v:-5 index:2 v:1.0 index:1099511627776 v:abc"},
}

func TestLayouts(t *testing.T) { testLayouts(t, layouts) }

func TestOpcodesApplyToTheNextKeyAlone(t *testing.T) {
	plain := record(0, "k", S("v"))
	keys := read(t, dump(redis8,
		"\xFE"+L(70000), "\xFB"+L(1<<50, 0), "\xFC"+T(1605343243000000), "\xF8"+L(300), plain, plain,
		"\xFD"+u32(1700000000), "\xF9\xFF", aux("lua", "return 1"), "\xF3"+L(1)+u32(7)+L(5)+S("meta")+L(0), plain,
		"\xFE"+L(0), "\xF4"+L(1, 2, 3), "\xF7"+moduleID+L(2, 2, 0), "\xFC"+T(0), plain,
	))
	var got []string
	for _, k := range keys {
		got = append(got, fmt.Sprint(k.Database, k.Expires, k.ExpiryMs, k.Idle, k.LFU, k.Serialized))
	}
	want := []string{"70000 true 1605343243000000 300 -1 2", "70000 false 0 -1 -1 2", "70000 true 1700000000000 -1 255 2", "0 true 0 -1 -1 2"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFunctions(t *testing.T) {
	r := open(t, dump(redis7,
		"\xF5"+lzfS(strings.Repeat("first", 9)), record(0, "k", S("v")),
		"\xF6"+S("name", "LUA")+L(1)+S("description", "second"), "\xF6"+S("name", "LUA")+L(0)+S("third"),
	))
	if got, want := fmt.Sprintf("%s", r.Functions()), "["+strings.Repeat("first", 9)+" second third]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCountsThatSaturate(t *testing.T) {
	for _, n := range []int{65534, 65535, 65536} {
		items := slices.Repeat([]string{"7"}, n)
		pairs := items[:(n-65281)*2] // 253 to 255 of them
		keys, err := decode(dump(redis7, record(18, "k", L(1, 2), S(listpack(items...))), record(10, "k", S(ziplist(items...))),
			record(9, "k", S(zipmap(pairs...)))), parser.Measures)
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range []int{n, n, len(pairs) / 2} {
			if keys[i].Elements != int64(want) {
				t.Errorf("type %d has %d elements, want %d", keys[i].RDBType, keys[i].Elements, want)
			}
		}
	}
}

func TestBackLengthsOfBothWidths(t *testing.T) {
	for _, c := range []struct {
		length int
		back   string
		valid  bool
	}{
		{16382, "\x7F\xFE", true},
		{16383, "\x7F\xFF", true},
		{16383, "\x00\xFF\xFF", true},
		{16384, "\x01\x80\x80", true},
		{2097151, "\x7F\xFF\xFF", true},
		{2097151, "\x00\xFF\xFF\xFF", true},
		{16382, "\x00\xFF\xFE", false},
		{16383, "\x7F\x7F", false},
	} {
		item := listpackItem(strings.Repeat("x", c.length-5))
		keys, err := decode(dump(redis7, record(20, "k", S(listpackOf(2, item+c.back+"\x01\x01")))), parser.Measures)
		if !c.valid {
			wantFault(t, err, "two lengths differ")
		} else if err != nil || keys[0].Elements != 2 || keys[0].Largest != int64(c.length-5) {
			t.Errorf("length %d as %q: got %v, %v", c.length, c.back, keys, err)
		}
	}
}

// prose is text that LZF shortens by about half.
func prose(random *rand.Rand, size int) string {
	text := make([]byte, 0, size+40)
	for len(text) < size {
		if from := len(text) - 1 - random.IntN(8000); from > 0 && random.IntN(3) == 0 {
			text = append(text, text[from:min(from+30, len(text))]...)
		}
		text = fmt.Appendf(text, "%x", random.Uint32())
	}
	return string(text[:size])
}

func TestStringsAndPacksOverMaxPiece(t *testing.T) {
	text := prose(rand.New(rand.NewPCG(1, 1)), 2*parser.MaxPiece+77)
	whole, over := text[:parser.MaxPiece], text[:parser.MaxPiece+1]
	for name, store := range map[string]func(string) string{"plain": func(s string) string { return S(s) }, "LZF": lzfS} {
		testLayouts(t, []layoutCase{
			{name + " string of a piece", redis7, record(0, "k", store(whole)), "string raw 1048576 1048576", "v:" + whole},
			{name + " string", redis7, record(0, "k", store(text)), "string raw 2097229 2097229", "v:" + text},
			{name + " name", redis7, "\x00" + store(over) + S("v"), "string embstr 1 1", "v:v"},
			{name + " listpack", redis7, record(16, "k", store(listpack("f", over, "g", "-70000"))), "hash listpack 2 1048577", "f:f v:" + over + " f:g v:-70000"},
			{name + " ziplist", redis6, record(10, "k", store(ziplist(over, "1"))), "list ziplist 2 1048577", "v:" + over + " v:1"},
			{name + " shared field", redis7, record(15, "k", L(1), S(streamID(1, 0)), store(listpack("1", "0", "1", over, "0", "2", "0", "0", "a", "4")), L(1, 1, 0, 0)),
				"stream stream 1 1048577", "id:1-0 f:" + over + " v:a"},
		})
	}
}
