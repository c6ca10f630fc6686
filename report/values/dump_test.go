package values_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/values"
)

// These spell dumps for what no fixture holds. A dump was saved at savedMs.
const (
	savedMs   = 1_700_000_000_000
	dumpStart = "REDIS0012\xfa\x05ctime\x0a1700000000"
	dumpEnd   = "\xff\x00\x00\x00\x00\x00\x00\x00\x00"
)

func dump(records ...string) []byte { return []byte(dumpStart + strings.Join(records, "") + dumpEnd) }

func length(n int) string { return string(binary.BigEndian.AppendUint64([]byte{0x81}, uint64(n))) }

func word(v uint64) string { return string(binary.LittleEndian.AppendUint64(nil, v)) }

func strs(texts ...string) string {
	var all strings.Builder
	for _, text := range texts {
		all.WriteString(length(len(text)) + text)
	}
	return all.String()
}

func database(n int) string        { return "\xfe" + length(n) }
func expires(unixMs uint64) string { return "\xfc" + word(unixMs) }
func str(key, value string) string { return "\x00" + strs(key, value) }

func list(key string, items ...string) string {
	return "\x01" + strs(key) + length(len(items)) + strs(items...)
}

func set(key string, members ...string) string { return "\x02" + list(key, members...)[1:] }

func hash(key string, pairs ...string) string {
	return "\x04" + strs(key) + length(len(pairs)/2) + strs(pairs...)
}

// sortedSet names its members m0, m1 and so on.
func sortedSet(key string, scores ...float64) string {
	record := "\x05" + strs(key) + length(len(scores))
	for i, score := range scores {
		record += strs("m"+strconv.Itoa(i)) + word(math.Float64bits(score))
	}
	return record
}

func export(x *values.Exporter, src io.Reader, workers int, filter *report.Filter) error {
	r, err := parser.NewReader(src)
	if err != nil {
		return err
	}
	r.Workers = workers
	if err := x.Export(r, filter); err != nil {
		return err
	}
	return x.Close()
}

type newExporter = func(io.Writer, values.Escape) *values.Exporter

func protocol(o values.ProtocolOptions) newExporter {
	return func(w io.Writer, escape values.Escape) *values.Exporter {
		o.Escape = escape
		return values.NewProtocol(w, o)
	}
}

// exported returns a dump's text, which must be the same for any number of workers.
func exported(t *testing.T, format newExporter, escape values.Escape, dump []byte, filter *report.Filter) string {
	t.Helper()
	var outputs [2]strings.Builder
	for i, workers := range []int{1, 4} {
		if err := export(format(&outputs[i], escape), bytes.NewReader(dump), workers, filter); err != nil {
			t.Fatal(err)
		}
	}
	same(t, outputs[1].String(), outputs[0].String())
	return outputs[0].String()
}

func same(t *testing.T, got, want string) {
	t.Helper()
	if got == want {
		return
	}
	i := 0
	for i < min(len(got), len(want)) && got[i] == want[i] {
		i++
	}
	from := max(i-40, 0)
	t.Errorf("differ at byte %d:\n got %.120q\nwant %.120q", i, got[from:], want[from:])
}
