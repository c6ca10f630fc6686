//go:build integration

package parser_test

import (
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/fixtures"
	"github.com/rdblens/rdblens/fixtures/server"
	"github.com/rdblens/rdblens/parser"
)

var mutations = flag.Int("mutations", 400, "how many changed dumps each redis-check-rdb is given")

// uncheckedComplaints are those that docs/formats.md lists, with the types that they may concern.
var uncheckedComplaints = map[string][]byte{
	"Invalid LZF":              {7},
	"Hash listpack integrity":  {23, 25}, // the order and range of expiries
	"invalid minExpire":        {24},
	"invalid expireAt":         {22, 24},
	"IDMP":                     {26, 27},
	"inconsistent with live":   {15, 19, 21, 26},
	"Invalid object type: 107": {107},
	"Invalid object type: 121": {121},
}

// excused reports whether a complaint is one of those, or the keys are empty or repeat a name.
func excused(keys []key, changed, complaint string) bool {
	for known, types := range uncheckedComplaints {
		if strings.Contains(complaint, known) && slices.Contains(types, changed[0]) {
			return true
		}
	}
	return slices.ContainsFunc(keys, func(k key) bool {
		if k.Type == parser.String || k.Type == parser.Stream {
			return false
		}
		names := slices.DeleteFunc(slices.Sorted(slices.Values(k.parts)), func(p string) bool { return p[0] != 'f' && p[0] != 'm' })
		return k.Elements == 0 || len(slices.Compact(slices.Clone(names))) < len(names)
	})
}

func TestRejectsWhatRedisCheckRDBRejects(t *testing.T) {
	for checker, start := range map[string]string{"redis-7.2.11": redis7, "redis-8.8.0": redis8} {
		t.Run(checker, func(t *testing.T) {
			byType := map[byte][]string{}
			for _, writer := range []string{"redis-6.2.6", checker} {
				keys, err := decode(string(fixtures.Of(writer, "types").Bytes(t)), parser.Bytes)
				if err != nil {
					t.Fatal(err)
				}
				for _, k := range keys {
					if len(k.raw) < 1500 {
						byType[k.RDBType] = append(byType[k.RDBType], record(k.RDBType, "k", k.raw))
					}
				}
			}
			types := slices.Sorted(maps.Keys(byType))
			program, path := server.Program(checker, "check-rdb"), filepath.Join(t.TempDir(), "changed.rdb")
			random := rand.New(rand.NewPCG(1, 1))
			var rejected, measuring, exporting int
			for range *mutations {
				records := byType[types[random.IntN(len(types))]]
				r := records[random.IntN(len(records))]
				i := random.IntN(len(r))
				r = with(r, i, []byte{r[i] + 1, r[i] - 1, r[i] ^ 1<<random.IntN(8), byte(random.Uint32()), 0}[random.IntN(5)])
				changed := unchecked(start, r, record(0, "next", S("v")))
				if err := os.WriteFile(path, []byte(changed), 0o600); err != nil {
					t.Fatal(err)
				}
				complaint, err := exec.Command(program, path).CombinedOutput()
				if err == nil {
					continue
				} else if len(complaint) == 0 {
					t.Fatal(err)
				}
				rejected++
				if measure(changed) != nil {
					measuring++
				} else if keys, err := decode(changed, parser.Elements); err != nil {
					exporting++
				} else if !excused(keys, r, string(complaint)) {
					t.Errorf("accepted %q, of which redis-check-rdb said:\n%s", r, complaint)
				}
			}
			t.Logf("it rejected %d of %d; measuring rejected %d of those, and exporting %d more", rejected, *mutations, measuring, exporting)
			if rejected == 0 || rejected == *mutations {
				t.Error("it does not tell one dump from another")
			}
		})
	}
}
