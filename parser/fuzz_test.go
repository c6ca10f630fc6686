package parser_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/fixtures"
	"github.com/rdblens/rdblens/parser"
)

// FuzzDecoder ends each input with a checksum of zero, so that none hides a fault.
func FuzzDecoder(f *testing.F) {
	for _, c := range slices.Concat(layouts, dialectLayouts) {
		f.Add([]byte(c.start + c.records))
	}
	f.Add([]byte(dragonfly + foldedRecords))
	f.Add([]byte(dragonfly + chunk(1, firstHalf) + plainKey + chunk(2, firstHalf) + chunk(1, secondHalf) + chunk(2, secondHalf)))
	f.Add([]byte(redis7 + plainKey + "\xF5" + S("code") + streamWith(L(0, 0))))
	for server, start := range map[string]string{"redis-6.2.6": redis6, "redis-8.8.0": redis8, "valkey-9.1.0": valkey92} {
		keys, err := decode(string(fixtures.Of(server, "types").Bytes(f)), parser.Bytes)
		if err != nil {
			f.Fatal(err)
		}
		seeded := map[string]bool{}
		for _, k := range keys {
			if kind := op(k.RDBType) + k.EncodingName(); len(k.raw) < 1000 && (!seeded[kind] || k.Type == parser.Stream) {
				seeded[kind] = true
				f.Add([]byte(start + record(k.RDBType, "k", k.raw)))
			}
		}
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		dump := unchecked(string(body))
		keys, err := decode(dump, parser.Elements)
		if fault, located := errors.AsType[*parser.Error](err); err != nil &&
			(!located || fault.Offset > int64(len(dump)) || strings.Contains(err.Error(), "\n")) {
			t.Fatalf("a dump of %d bytes gave %q", len(dump), err)
		}
		if err := walksAgree(dump, keys, err); err != nil {
			t.Fatal(err)
		}
	})
}
