package parquet

import (
	"sort"
	"sync"

	pq "github.com/parquet-go/parquet-go"

	"github.com/rdblens/rdblens/report"
)

const (
	numColumns = len(report.Row{})
	rowSize    = 32 // about what a row takes once encoded, besides its key
)

// rows holds rows by column. Columns that are not written stay empty.
type rows struct {
	numbers [numColumns][]int64
	labels  [numColumns][]*pq.Value // text that repeats
	keys    []byte
	keyEnds []int // one for every row
}

// spare holds the rows of closed writers. A program that writes many small files
// would otherwise spend much of its time growing new ones.
var spare = sync.Pool{New: func() any { return new(rows) }}

func (r *rows) len() int  { return len(r.keyEnds) }
func (r *rows) size() int { return r.len()*rowSize + len(r.keys) }

func (r *rows) keyStart(row int) int {
	if row == 0 {
		return 0
	}
	return r.keyEnds[row-1]
}

func (r *rows) reset() {
	for c := range numColumns {
		r.numbers[c], r.labels[c] = r.numbers[c][:0], r.labels[c][:0]
	}
	r.keys, r.keyEnds = r.keys[:0], r.keyEnds[:0]
}

// fill appends src's rows, from the given one until r makes a chunk, and returns the next.
func (r *rows) fill(src *rows, from int, columns []report.Column) (to int) {
	start, room := src.keyStart(from), chunkSize-r.size()
	to = from + sort.Search(src.len()-from, func(n int) bool { return n*rowSize+src.keyStart(from+n)-start >= room })
	for _, c := range columns {
		if c.Kind() != report.Text {
			r.numbers[c] = append(r.numbers[c], src.numbers[c][from:to]...)
		} else if c != report.Key {
			r.labels[c] = append(r.labels[c], src.labels[c][from:to]...)
		}
	}
	shift := len(r.keys) - start
	for _, end := range src.keyEnds[from:to] {
		r.keyEnds = append(r.keyEnds, end+shift)
	}
	r.keys = append(r.keys, src.keys[start:src.keyStart(to)]...)
	return to
}
