package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/rdblens/rdblens/parser"
)

// A Column has the same name and values in every format.
type Column uint8

// The columns, in their default order.
const (
	Database Column = iota
	Type
	Key
	SizeInBytes
	Encoding
	NumElements
	LenLargestElement
	Expiry
	ExpiryMs
	HeapBytes
	SerializedBytes
	IdleSeconds
	LFUCounter
	Slot
	Source
	SnapshotTime
	numColumns
)

// Kind is the type of a column's values.
type Kind uint8

// The kinds.
const (
	Integer Kind = iota
	Text
	Time // Unix milliseconds, from 1970 to 9999
)

var columns = [numColumns]struct {
	name     string
	kind     Kind
	nullable bool
}{
	Database:          {"database", Integer, false},
	Type:              {"type", Text, false},
	Key:               {"key", Text, false},
	SizeInBytes:       {"size_in_bytes", Integer, false},
	Encoding:          {"encoding", Text, false},
	NumElements:       {"num_elements", Integer, false},
	LenLargestElement: {"len_largest_element", Integer, false},
	Expiry:            {"expiry", Time, true},
	ExpiryMs:          {"expiry_ms", Integer, true},
	HeapBytes:         {"heap_bytes", Integer, false},
	SerializedBytes:   {"serialized_bytes", Integer, false},
	IdleSeconds:       {"idle_seconds", Integer, true},
	LFUCounter:        {"lfu_counter", Integer, true},
	Slot:              {"slot", Integer, false},
	Source:            {"source", Text, false},
	SnapshotTime:      {"snapshot_time", Time, true},
}

// Name is the column's name in every format.
func (c Column) Name() string { return columns[c].name }

// Kind is the type of the column's values.
func (c Column) Kind() Kind { return columns[c].kind }

// Nullable reports whether a row can lack the column.
func (c Column) Nullable() bool { return columns[c].nullable }

// Columns returns all the columns, or all but Source and SnapshotTime.
func Columns(withSource bool) []Column {
	var all []Column
	for c := range numColumns {
		if withSource || c < Source {
			all = append(all, c)
		}
	}
	return all
}

// ParseColumn finds a column by its name in any letter case.
func ParseColumn(name string) (Column, error) {
	var names []string
	for c := range numColumns {
		if strings.EqualFold(strings.TrimSpace(name), c.Name()) {
			return c, nil
		}
		names = append(names, c.Name())
	}
	return 0, fmt.Errorf("unknown column %q: choose from %s", name, strings.Join(names, ", "))
}

// Null stands in a Row for what the dump does not hold.
const Null = math.MinInt64

// latestTime is 9999-12-31T00:00:00Z, which every warehouse can hold in every time zone.
const latestTime = 253402214400000

// A Row holds a key's Integer and Time values, by column. Its text is the
// entry's Type, AppendKey of its Key, its EncodingName and AppendKey of the dump's Name.
type Row [numColumns]int64

// NewRow returns a row that has the values which all of d's keys share.
func NewRow(d Dump) (r Row) {
	r[SnapshotTime] = Null
	if created := d.Header.Created; !created.IsZero() {
		r[SnapshotTime] = created.UnixMilli()
	}
	return r
}

// Set fills in e's values. The slot is the only one that takes work, so it is optional.
func (r *Row) Set(e *parser.Entry, withSlot bool) {
	r[Database], r[SizeInBytes], r[NumElements], r[LenLargestElement] = e.Database, e.Size, e.Elements, e.Largest
	r[HeapBytes], r[SerializedBytes] = e.Heap, e.Serialized
	r[Expiry], r[ExpiryMs], r[IdleSeconds], r[LFUCounter] = Null, Null, Null, Null
	if e.Expires {
		r[Expiry], r[ExpiryMs] = min(max(e.ExpiryMs, 0), latestTime), max(e.ExpiryMs, Null+1)
	}
	if e.Idle >= 0 {
		r[IdleSeconds] = e.Idle
	}
	if e.LFU >= 0 {
		r[LFUCounter] = e.LFU
	}
	if withSlot {
		r[Slot] = int64(parser.Slot(e.Key))
	}
}
