//go:build integration

package schema_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rdblens/rdblens/fixtures"
	"github.com/rdblens/rdblens/fixtures/server"
)

// snapshot has a server store strings of these lengths, with a TTL if the name ends in "ttl", and
// writes its dump as if taken at a given time. It returns what the server says about each key.
func (s *shell) snapshot(path, taken string, lengths map[string]int) map[string]fixtures.Row {
	const version = "redis-7.2.11"
	redis := server.New(s.T, version, server.Options{})
	for key, n := range lengths {
		redis.Queue("SET", key, strings.Repeat("v", n))
		if strings.HasSuffix(key, "ttl") {
			redis.Queue("EXPIRE", key, 86400)
		}
	}
	s.run(`mkdir -p "$(dirname "$1")"`, path)
	path = filepath.Join(s.dir, path)
	if err := redis.Save(path); err != nil {
		s.Fatal(err)
	}
	dump := must(os.ReadFile(path))
	_, ctime, _ := bytes.Cut(dump, []byte("ctime\xc2"))
	binary.LittleEndian.PutUint32(ctime, uint32(must(time.Parse(time.DateTime, taken)).Unix()))
	clear(dump[len(dump)-8:]) // no checksum
	if err := os.WriteFile(path, dump, 0o600); err != nil {
		s.Fatal(err)
	}
	rows := map[string]fixtures.Row{}
	for _, r := range must(server.Truth(version, server.Options{Dump: path})) {
		rows[r.Key] = r
	}
	return rows
}

func line(values ...any) string {
	return strings.ReplaceAll(fmt.Sprintln(values...), " ", "\t")
}

func TestQueriesOnTheTable(t *testing.T) {
	t.Parallel()
	files := newShell(t)
	rows := files.snapshot("dump.rdb", "2026-03-01 02:00:00", map[string]int{
		"page:ttl": 90000, "{cart}:a": 9000, "{cart}:b": 5000, "session:1:ttl": 2000, "session:2": 900, "sessions": 300, "Session:3": 10,
	})
	size := func(keys ...string) (sum int64) {
		for _, key := range keys {
			sum += rows[key].Size
		}
		return sum
	}
	bySize := []string{"page:ttl", "{cart}:a", "{cart}:b", "session:1:ttl", "session:2", "sessions", "Session:3"}
	answers := map[string]string{
		"A prefix's total": line(2, size("session:1:ttl", "session:2")),
		"No TTL": line("{cart}", 2, size("{cart}:a", "{cart}:b")) + line("session", 1, size("session:2")) +
			line("sessions", 1, size("sessions")) + line("Session", 1, size("Session:3")),
	}
	for _, key := range bySize {
		answers["Biggest keys"] += line(key, "string", size(key), rows[key].Elements)
	}
	for _, keys := range [][]string{bySize[:1], bySize[1:3], bySize[3:4], bySize[4:5], bySize[5:6], bySize[6:]} {
		percent := 100 * float64(size(keys...)) / float64(size(bySize...))
		answers["Slot skew"] += line(rows[keys[0]].Slot, len(keys), size(keys...), fmt.Sprintf("%.1f", percent))
	}
	for _, d := range []database{newDuckDB(t), newPostgreSQL(t)} {
		d.run(`rdblens keys "$1"/dump.rdb -o keys.$2`, files.dir, d.format)
		d.mustLoad()
		for heading, want := range answers {
			d.expect(documented(heading, "sql"), want)
		}
	}
}

func TestGrowthQuery(t *testing.T) {
	t.Parallel()
	d := newDuckDB(t)
	night := func(instance, taken string, lengths map[string]int) map[string]fixtures.Row {
		rows := d.snapshot(instance+"/dump.rdb", taken, lengths)
		d.run(`rdblens batch "$1" --instance "$1" -o lake`, instance)
		return rows
	}
	night("eu", "2026-02-28 02:00:00", map[string]int{"grew": 70000})
	night("eu", "2026-03-01 01:00:00", map[string]int{"grew": 30000, "new": 9})
	before := night("eu", "2026-03-01 23:00:00", map[string]int{"grew": 100, "shrank": 900, "same": 50, "gone": 50})
	after := night("eu", "2026-03-02 23:00:00", map[string]int{"grew": 9000, "shrank": 100, "same": 50, "new": 2000})
	night("eu", "2026-03-02 01:00:00", map[string]int{"grew": 50000, "passing": 50000})
	usBefore := night("us", "2026-03-01 02:00:00", map[string]int{"grew": 100})
	usAfter := night("us", "2026-03-02 02:00:00", map[string]int{"grew": 400})
	night("missed-a-night", "2026-03-02 02:00:00", map[string]int{"big": 80000})

	grew := func(instance, key string, before, after map[string]fixtures.Row) string {
		return line(instance, 0, key, before[key].Size, after[key].Size, after[key].Size-before[key].Size)
	}
	d.expect(documented("Growth per key between two nights", "sql"),
		grew("eu", "grew", before, after)+grew("eu", "new", before, after)+grew("us", "grew", usBefore, usAfter))
}
