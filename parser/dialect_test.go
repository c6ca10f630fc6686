package parser_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/parser"
)

var (
	templates = "\xF2" + L(0, 2) + S("age", "email") + "\xF2" + L(300, 1) + "\xC1\xE8\x03"
	plainKey  = record(0, "k", S("v"))
	bloomHead = L(0) + float(2) + float(0.01) + L(0, 3, 100)
)

var dialectLayouts = []layoutCase{
	{"template listpack", redis810, templates + record(30, "k", S(listpack("0", "42", "a@b"))), "hash template-listpack 2 5", "f:age v:42 f:email v:a@b"},
	{"template array", redis810, templates + record(32, "k", L(300), lzfS(strings.Repeat("x", 70))),
		"hash template-array 1 70", "f:1000 v:" + strings.Repeat("x", 70)},
	{"Valkey's hash with TTLs", valkey92, record(22, "k", L(2), S("f", "v"), T(5000), S("g", "w"), T(-1)),
		"hash hashtable 2 1", "f:f v:v expiry:5000 f:g v:w"},
	{"path hash", valkey92, record(23, "k", L(2), S(""), L(1), S("f", "v"), S("a/b"), L(2), S("g", "w", "h"), "\xC0\x05"),
		"pathhash pathhash 2 3", "m: f:f v:v m:a/b f:g v:w f:h v:5"},
	{"slot import", valkey92, "\xF3" + S("job") + L(2, 0, 99, 200, 16383) + plainKey, "string embstr 1 1", "v:v"},
	{"cron job", redis6, record(64, "k", S("return 1"), T(1700000000000), T(60000), L(1), S("a"), L(2), S("b", "c")),
		"cron raw 1 8", "f:script v:return 1 f:start_ms v:1700000000000 f:interval_ms v:60000 f:key1 v:a f:arg1 v:b f:arg2 v:c"},
	{"Redis Enterprise's opcodes", redis7, op(121) + L(16383) + op(107) + L(1<<33) + plainKey, "string embstr 1 1", "v:v"},
	{"Redis Enterprise's opcodes in version 9", redis6, op(121) + L(1) + op(107) + L(2) + plainKey, "string embstr 1 1", "v:v"},

	{"JSON", dragonfly, record(30, "k", S(`{"a":1}`)), "module ReJSON-RL 1 7", `v:{"a":1}`},
	{"JSON by its old number", "REDIS0009" + aux("redis-ver", "999.999.999"), record(20, "k", "\xC0\x05"), "module ReJSON-RL 1 1", "v:5"},
	{"Dragonfly's hash with TTLs", dragonfly, record(31, "k", L(2), S("f", "v"), "\xC0\xFF", S("g", "w"), "\xC2"+u32(100000000)),
		"hash hashtable 2 1", "f:f v:v f:g v:w expiry:1775209600000"},
	{"set with TTLs", dragonfly, record(32, "k", L(2), S("a", "3000000000", "b"), "\xC0\xFF"), "set hashtable 2 1", "m:a expiry:4675209600000 m:b"},
	{"Bloom filter", dragonfly, record(33, "k", bloomHead, L(2, 7), S("bits"), L(8), S("more bits")), "module MBbloom-- 1 9", ""},
	{"chunked Bloom filter", dragonfly, record(34, "k", bloomHead, L(1, 7, 6), S("four", "by")), "module MBbloom-- 1 6", ""},
	{"count-min sketch", dragonfly, record(35, "k", L(3, 2, 99), strings.Repeat(T(1), 6)), "module CMSk-TYPE 1 48", ""},
	{"top-k", dragonfly, record(36, "k", L(0, 1, 2, 1), float(0.9), L(1), S("item"), L(5), S("counters")), "module TopK-TYPE 1 8", ""},
	{"cuckoo filter", dragonfly, record(37, "k", L(2, 20, 1, 2, 1, 0), L(2, 4), S("fing"), L(2), S("e", "r")), "module MBbloomCF 1 4", ""},
	{"key flags", dragonfly, op(220) + u32(1) + op(220) + u32(3) + u32(77) + plainKey, "string embstr 1 1", "v:v"},
	{"marks of replication", dragonfly, plainKey + op(200) + T(0) + op(211) + T(12), "string embstr 1 1", "v:v"},
	{"search indexes", dragonfly, op(223) + L(0) + S("index") + L(1) + S("k") + L(4) +
		op(222) + S("index:vector") + L(0, 1) + u32(0) + T(4) + u32(1) + u32(2) + u32(5) + u32(6) + u32(0) + plainKey, "string embstr 1 1", "v:v"},
}

func TestDialectLayouts(t *testing.T) { testLayouts(t, dialectLayouts) }

func TestDialectFaults(t *testing.T) {
	testFaults(t, []faultCase{
		{"unknown template", redis810, templates + record(30, "k", S(listpack("5", "a"))), "template 5, which is not in the dump"},
		{"too few values", redis810, templates + record(30, "k", S(listpack("0", "a"))), "damaged"},
		{"too many values", redis810, templates + record(30, "k", S(listpack("300", "a", "b"))), "damaged"},
		{"template with no fields", redis810, "\xF2" + L(0, 0), "has no fields"},
		{"template twice", redis810, templates + templates, "is repeated"},
		{"templates over the limit", redis810, "\xF2" + L(0, 1, 1<<30), "over the limit"},
		{"template in the form of DUMP", redis810, record(31, "k"), "31 is a template hash in the form of DUMP"},
		{"roaring bitmap", "REDIS0017", record(33, "k"), "roaring bitmap"},
		{"unknown type in a newer version", "REDIS0017", record(50, "k"), "RDB version 17 is newer"},
		{"Dragonfly's type from Redis 7", redis7, record(30, "k", S("{}")), "unknown type or opcode 30"},
		{"KeyDB's type from Redis 7", redis7, record(64, "k"), "unknown type or opcode 64"},
		{"Redis's type from Valkey", valkey92, record(24, "k"), "unknown type or opcode 24"},
		{"path with no fields", valkey92, record(23, "k", L(1), S("path"), L(0)), "path with no fields"},
		{"write in a forkless sync", valkey92, op(242) + "*1\r\n", "forkless sync"},
		{"Redis Enterprise's opcode", redis7, plainKey + op(101), "opcode 101 is Redis Enterprise's"},
		{"Redis Enterprise's string", redis7, record(0, "k", "\xC4"), "string form 4 is Redis Enterprise's"},
		{"journal", dragonfly, op(210) + L(1) + S("entry"), "Dragonfly's replication"},
		{"expiry that is text", dragonfly, record(32, "k", L(1), S("a", "soon")), "expiry is not a time"},
		{"filter with options", dragonfly, record(33, "k", L(1)), "options 1"},
		{"chunks beyond a filter", dragonfly, record(34, "k", bloomHead, L(1, 7, 3), S("four")), "do not add up"},
		{"sketch that overflows", dragonfly, record(35, "k", L(1<<32, 1<<32, 0)), "impossible"},
	})
}

func TestServersAreRecognised(t *testing.T) {
	usedMemory := aux("used-mem", "5000")
	for start, want := range map[string]string{
		redis6: "redis 6.2.6 0",
		keyDB:  "keydb 6.3.4 0",
		redis6 + "\xFE\x00" + aux("mvcc-tstamp", "1782"): "keydb 6.2.6 0",
		"REDIS0011" + aux("valkey-ver", "8.1.0"):         "valkey 8.1.0 0",
		valkey92:                                         "valkey 9.2.0 0",
		dragonfly + usedMemory:                           "dragonfly 1.40.0 5000",
		dragonfly + usedMemory + aux("shard-id", "1"):    "dragonfly 1.40.0 0",
		dragonfly + usedMemory + aux("shard-count", "4") + aux("shard-id", "0"): "dragonfly 1.40.0 5000",
	} {
		r := open(t, dump(start, plainKey))
		if got := fmt.Sprint(r.Header.Server, " ", r.Header.ServerVersion, " ", r.Header.UsedMemory); got != want {
			t.Errorf("%q: got %s, want %s", start, got, want)
		}
		if r.Model.Checked != (start == redis6) {
			t.Errorf("%q: model %s has Checked %v", start, r.Model.Name, r.Model.Checked)
		}
	}
}

func TestKeyDBMemberExpiriesAreCounted(t *testing.T) {
	const keys = 5000 // several blocks
	set := aux("mvcc-tstamp", "1782") + record(2, "k", L(1), S("a")) + aux("keydb-subexpire-key", "a") + aux("keydb-subexpire-when", "1700000000000")
	if got := open(t, dump(keyDB, strings.Repeat(set, keys))).UnreportedExpiries(); got != keys {
		t.Errorf("got %d, want %d", got, keys)
	}
}

func TestTemplatesAmongKeys(t *testing.T) {
	var records []string
	for id := range uint64(12) {
		hash := record(32, "k", L(id), S(strings.Repeat("v", 1000)))
		records = append(records, "\xF2"+L(id, 1)+S(fmt.Sprint("field", id)), strings.Repeat(hash, 200))
	}
	for i, k := range read(t, dump(redis810, records...)) {
		if want := fmt.Sprint("f:field", i/200); k.parts[0] != want || k.Size < 1000 || k.Size > 1200 {
			t.Fatalf("key %d of %d bytes has %s, want %s", i, k.Size, k.parts[0], want)
		}
	}
}

func TestTemplateNameOverMaxPiece(t *testing.T) {
	name := strings.Repeat("n", parser.MaxPiece+1)
	keys := read(t, dump(redis810, "\xF2"+L(0, 2)+S("", name), record(32, "k", L(0), S("a", "b"))))
	if !slices.Equal(keys[0].parts, []string{"f:", "v:a", "f:" + name, "v:b"}) {
		t.Errorf("exported %.20q", keys[0].parts)
	}
}
